package web_test

import (
	"net/http"
	"testing"
)

func TestMembersPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "read", "2037-12-09", "<b>&ann")
	s.play(t, []scenario{
		{"opens on everyone", "/members", 200, shown{".stat-value": "7", ".members a": "1 | 2 | 3 | 4 | 5 | 6 | <b>&ann"}},
		{"numeric ids fit every format", "/members?q=signin&to=2037-12-08&where=vip", 200, shown{
			".stat-value": "2", ".members a": "1 | 3", "[rel=next]": "", ".downloads a": "Excel (xlsx) | Text (txt) | CSV | Redis bitmap | Java BitSet | Roaring bitmap",
		}},
		{"text ids fit no bitmap", "/members?q=read[ever]", 200, shown{".downloads a": "Excel (xlsx) | Text (txt) | CSV"}},
		{"nobody", "/members?q=vip+and+not+vip", 200, shown{".stat-value": "0", ".downloads": ""}},
		{"a mistake", "/members?q=vip+and+sigin", 400, shown{"#q": "vip and sigin", "#q-mistake mark": "sigin", ".members": ""}},
	})
	user := s.page(t, s.page(t, "/members?q=read[ever]", 200).Find(".members a").AttrOr("href", ""), 200)
	if got := words(user.Find(".answer strong").First()); got != "<b>&ann" {
		t.Errorf("the id leads to the user %q", got)
	}
}

func TestMembersPageGoesOnAndDownloadsTheWholeSet(t *testing.T) {
	t.Parallel()
	s := shop(t)
	second := s.page(t, s.page(t, "/members?q=all&limit=4", 200).Find("[rel=next]").AttrOr("href", ""), 200)
	if got := words(second.Find(".stat-value, .members a, [rel=first], [rel=next]")); got != "6 | 5 | 6 | First page" {
		t.Errorf("the second page shows %q", got)
	}
	if got := s.get(t, second.Find(".downloads a:contains(Text)").AttrOr("href", "")).Body.String(); got != "1\n2\n3\n4\n5\n6\n" {
		t.Errorf("the download has %q", got)
	}
}

func TestMembersPageAsksBeforeListingOverLostDays(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.evict(t, "*:day:2037-12-08:signin")
	refusal := s.page(t, "/members?q=signin[last+3d]", http.StatusConflict)
	if got := words(refusal.Find(".members, .downloads")); got != "" {
		t.Errorf("the refusal shows %q", got)
	}
	list := s.page(t, refusal.Find("#refusal a").AttrOr("href", ""), 200)
	if got := words(list.Find(".badge, .members a")); got != "Partial | 1 | 5" {
		t.Errorf("going on shows %q", got)
	}
	if got := s.get(t, list.Find(".downloads a:contains(Text)").AttrOr("href", "")).Body.String(); got != "1\n5\n" {
		t.Errorf("the download has %q", got)
	}
}
