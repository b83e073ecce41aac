package web_test

import (
	"net/http"
	"strings"
	"testing"

	"rollcall/service/fault"
)

// A body of spaces that reaches the limit is read to its end, and so is refused for what it lacks.
func TestABodyMayReachItsLimitAndNotPassIt(t *testing.T) {
	t.Parallel()
	s := shop(t)
	spaces := func(n int) string { return strings.Repeat(" ", n) }
	tooLarge := func(limit string) string { return "is larger than " + limit + ", the most that" }
	for _, route := range []struct {
		path  string
		bytes int
		shown string
	}{
		{"/events", 64_000, "64 kB"}, {"/attachments", 16_000, "16 kB"}, {"/tags", 16_000_000, "16 MB"},
		{"/audiences", 256_000, "256 kB"}, {"/reports", 512_000, "512 kB"}, {"/reports/x/links", 4_000, "4.0 kB"},
	} {
		got := failure(t, s.call(t, "POST "+route.path, spaces(route.bytes)), http.StatusBadRequest)
		if got.Code != fault.InvalidInput || !strings.Contains(got.Message, "the body is empty") {
			t.Errorf("%s at its limit says %s: %s", route.path, got.Code, got.Message)
		}
		got = failure(t, s.call(t, "POST "+route.path, spaces(route.bytes+1)), http.StatusRequestEntityTooLarge)
		if got.Code != fault.TooLarge || !strings.Contains(got.Message, tooLarge(route.shown)) {
			t.Errorf("%s past its limit says %s: %s", route.path, got.Code, got.Message)
		}
	}
	for _, form := range []struct {
		path, nameField string
		bytes           int
		shown           string
	}{
		{"/audiences/new", "name", 256_000, "256 kB"}, {"/data/new-tag", "tag", 5_000_000, "5.0 MB"},
	} {
		wantShown(t, s.press(t, form.path, spaces(form.bytes)), http.StatusBadRequest, "#"+form.nameField+"-mistake", "empty")
		wantShown(t, s.press(t, form.path, spaces(form.bytes+1)), http.StatusRequestEntityTooLarge, "[role=alert]", tooLarge(form.shown))
	}
}
