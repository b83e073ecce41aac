package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"rollcall/service"
)

// pad surrounds a text with what copying picks up.
func pad(text string) string { return "\uFEFF\u3000 " + text + "\u00A0\t\u200B" }

func TestAPastedPatternLosesItsSpacesUnlessAKeyHasThem(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, key := range []string{"dau:20371209", "flag"} {
		must(t, s.redis.Client.SetBit(t.Context(), key, 1, 1).Err())
	}
	must(t, s.redis.Client.SetBit(t.Context(), "flag ", 2, 1).Err())
	attach := func(name, pattern string) step {
		return step{"/attached", url.Values{"name": {name}, "pattern": {pattern}}.Encode(), 303, nil}
	}
	s.walk(t, []step{attach(pad("dau"), pad("dau:<yyyyMMdd>")), attach("spaced", "flag "), attach("bare", " flag")})
	attached, err := s.service.Attachments(t.Context())
	must(t, err)
	var got []string
	for _, a := range attached {
		got = append(got, a.Name+"="+a.Pattern)
	}
	if want := []string{"bare=flag", "dau=dau:<yyyyMMdd>", "spaced=flag "}; !slices.Equal(got, want) {
		t.Errorf("the attachments are %q, want %q", got, want)
	}
	expectAnswer(t, s.call(t, "DELETE /attachments?name=+bare+", ""), "")

	copied, err := s.service.CopyTags(t.Context(), pad("copy"), pad("flag"))
	must(t, err)
	compared, err := s.service.CompareKeys(t.Context(), pad("copy"), pad("flag"))
	must(t, err)
	if copied.Tags[0] != (service.CopiedTag{Name: "copy", Users: 1}) || compared.Sets[0].Verdict != service.Agrees {
		t.Errorf("copied %v, and compared %v", copied.Tags, compared.Sets)
	}
	match := "/memory?match=" + url.QueryEscape(pad("dau:*"))
	wantShown(t, s.get(t, match), http.StatusOK, "#groups", "dau")
	if audit := decode[struct{ Keys int }](t, s.get(t, "/api/v1"+match), http.StatusOK); audit.Keys != 1 {
		t.Errorf("the audit found %d keys, want 1", audit.Keys)
	}
}

func TestAPastedIDOrNameNeverMeansAnother(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "read ", "2037-12-09", "ann", "ann ", "bo b")
	wantShown(t, s.get(t, "/data/erase?id=ann++"), http.StatusBadRequest, "#id-mistake", `could mean the user "ann " or "ann"`)
	s.walk(t, []step{
		{"/data/erase?id=" + url.QueryEscape(pad("5")), "", 200, shown{"#confirm[action='/data/erase?id=5'] h2": "Erase the user 5?"}},
		{"/data/erase?id=ann++", "yes", 400, nil},
		{"/data/new-tag", url.Values{"tag": {"\u3000mine "}, "ids": {pad("1") + "\n\"ann \"，'bo b';o'neil"}}.Encode(), 303, shown{".done": "Added 4 users to mine."}},
	})
	for id, want := range map[string]bool{"1": true, "ann ": true, "ann": false, "bo b": true, "o'neil": true} {
		if got := decode[struct{ Contains bool }](t, s.call(t, "GET /contains?q=mine&user="+url.QueryEscape(id), ""), http.StatusOK); got.Contains != want {
			t.Errorf("the tag has %q: %v", id, got.Contains)
		}
	}
	for typed, want := range map[string]string{pad("signin"): "signin", "read ": "read ", " new": "new"} {
		if got, err := s.service.TypedName(t.Context(), typed); got != want || err != nil {
			t.Errorf("%q is the name %q (%v), want %q", typed, got, err, want)
		}
	}
}
