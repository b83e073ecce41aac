package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func (s *site) setBit(t *testing.T, key string, offset int64) {
	t.Helper()
	must(t, s.redis.Client.SetBit(t.Context(), key, offset, 1).Err())
}

func TestAttachedKeysPage(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.setBit(t, "sign:2037-12-09", 90)
	s.setBit(t, "<b>town:北京", 90)
	s.setBit(t, "<b>town:上海", 91)
	post := func(target, form string, status int, want shown) {
		t.Helper()
		r := request(t, http.MethodPost, target, strings.NewReader(form))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		answer := s.send(r)
		page, err := goquery.NewDocumentFromReader(answer.Body)
		if must(t, err); answer.Code != status {
			t.Fatalf("POST %s %s: status %d, want %d", target, form, answer.Code, status)
		}
		for selector, text := range want {
			if got := words(page.Find(selector)); !strings.Contains(got, text) {
				t.Errorf("POST %s: %s shows %q, want %q in it", form, selector, got, text)
			}
		}
	}
	s.play(t, []scenario{{"proposals", "/attached/discover", 200, shown{
		"#found h2": "2 families of bitmaps in 3 keys", "#found legend": "Can a user be in more than one of these keys?", "#found b": "",
	}}})

	post("/attached", "name=x&pattern=sign:<yyyyMMdd>", 400, shown{"#pattern-mistake": "the nearest are sign:2037-12-09", "#pattern": "sign:<yyyyMMdd>"})
	post("/attached", "name=x&pattern=a:<segment>&segment_size=many", 400, shown{"#segment_size-mistake": "not a whole number"})
	post("/attached", "name=&choice=0+0+sign:<yyyy-MM-dd>", 400, shown{"#name-mistake": "name", "#pattern": "sign:<yyyy-MM-dd>"})
	post("/attached/discover", "", 200, shown{".done": "Made 1 attachment."})
	post("/attached", "name=town&choice="+url.QueryEscape("0 0 <x3C>b<x3E>town:<value>"), 303, nil)
	post("/attached/archive?name=town", "", 400, nil)

	const count = "/audience?q=town+%3D+北京"
	saved := s.toShare(t, "Beijing", "count", "q=town+%3D+北京")
	s.play(t, []scenario{
		{"that of a report", "/reports/" + saved.ID, 200, shown{".freshness time": "12:00:00"}},
		{"that of a dashboard", "/dashboards/" + s.boardToShare(t, saved).ID, 200, shown{".freshness time": "12:00:00"}},
		{"attached", "/attached", 200, shown{"#attachments h3": "sign | town"}},
		{"the time of reading", count, 200, shown{".freshness time": "12:00:00", ".aside .stat-value": "1"}},
		{"asks first", "/attached/detach?name=sign", 200, shown{"#confirm h2": "Detach sign?"}},
	})
	s.setBit(t, "<b>town:北京", 92)
	post("/attached/refresh?back="+url.QueryEscape(count), "", 303, nil)
	for _, elsewhere := range []string{"//example.com", "http://example.com/", "/%2Fexample.com", ""} {
		post("/attached/refresh?back="+url.QueryEscape(elsewhere), "", 400, nil)
	}
	post("/attached/detach?name=sign", "", 303, nil)
	s.play(t, []scenario{
		{"refreshed", count, 200, shown{".aside .stat-value": "2"}},
		{"detached", "/attached", 200, shown{"#attachments h3": "town"}},
	})
}
