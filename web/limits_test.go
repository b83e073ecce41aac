package web_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestABodyMayReachItsLimitAndNotPassIt(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for path, limit := range map[string]int{
		"/api/v1/events": 16_000, "/api/v1/attachments": 16_000, "/api/v1/tags": 16_000_000, "/api/v1/audiences": 256_000,
		"/api/v1/reports": 512_000, "/api/v1/reports/x/links": 4_000, "/audiences/new": 256_000, "/data/new-tag": 5_000_000,
	} {
		for _, size := range []int{limit, limit + 1} {
			r := request(t, http.MethodPost, path, strings.NewReader(strings.Repeat(" ", size)))
			if !strings.HasPrefix(path, "/api") {
				r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			}
			if status := s.send(r).Code; (status == http.StatusRequestEntityTooLarge) != (size > limit) {
				t.Errorf("%d bytes to %s: status %d", size, path, status)
			}
		}
	}
}
