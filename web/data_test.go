package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
)

// step posts a form, if it has one, and otherwise opens the target.
type step struct {
	target, form string
	status       int
	want         shown
}

// walk follows each redirect with its cookie, as a browser does.
func (s *site) walk(t *testing.T, steps []step) {
	t.Helper()
	for _, st := range steps {
		r := request(t, http.MethodGet, st.target, nil)
		if st.form != "" {
			r = request(t, http.MethodPost, st.target, strings.NewReader(st.form))
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		answer := s.send(r)
		if answer.Code != st.status {
			t.Errorf("%s with %.40s answers %d, want %d", st.target, st.form, answer.Code, st.status)
		}
		if answer.Code == http.StatusSeeOther {
			r = request(t, http.MethodGet, answer.Header().Get("Location"), nil)
			cookie, _, _ := strings.Cut(answer.Header().Get("Set-Cookie"), ";")
			r.Header.Set("Cookie", cookie)
			answer = s.send(r)
		}
		page, err := goquery.NewDocumentFromReader(answer.Body)
		must(t, err)
		for selector, want := range st.want {
			if got := words(page.Find(selector)); got != want {
				t.Errorf("after %s with %.40s, %s shows %q, want %q", st.target, st.form, selector, got, want)
			}
		}
	}
}

func TestDataList(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.play(t, []scenario{
		{"all", "/data", 200, shown{"#names .name": "city | register | signin | vip", "#names .users > a": "4 | 2 | 1 | 2"}},
		{"search", "/data?match=SIG", 200, shown{"#names .name": "signin", "#names td.detail:has(small)": "4 days 7 – 10 Dec 2037 | 400 days"}},
		{"kind", "/data?kind=tag", 200, shown{"#names .name": "vip"}},
		{"no match", "/data?match=zz", 200, shown{".blank h2": "No name matches"}},
		{"no such kind", "/data?kind=zz", 400, shown{"#kind[aria-invalid] [selected]": "zz"}},
		{"no such name", "/data/name?name=zz", 404, nil},
		{"all is no name", "/data/name?name=all", 404, nil},
	})
	for _, link := range s.page(t, "/data", 200).Find("#names .users > a").EachIter() {
		if href := link.AttrOr("href", ""); words(s.page(t, href, 200).Find("#answer .stat-value")) != words(link) {
			t.Errorf("%s does not count %s", href, words(link))
		}
	}
	emptySite(t).play(t, []scenario{{"empty", "/data", 200, shown{".blank h2": "Nothing is stored yet"}}})
}

func TestDataPagesReachEveryName(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for i := range 120 {
		s.record(t, fmt.Sprintf("<b>p&%03d", i), "", "1")
	}
	seen := 0
	for next := "/data?match=p%26"; next != ""; {
		page := s.page(t, next, 200)
		for _, link := range page.Find("#names .name a").EachIter() {
			if want := fmt.Sprintf("<b>p&%03d", seen); words(link) != want {
				t.Fatalf("name %d is %q, want %q", seen, words(link), want)
			}
			seen++
		}
		first := page.Find("#names .name a").First()
		if got := words(s.page(t, first.AttrOr("href", ""), 200).Find(".named h2")); got != words(first) {
			t.Errorf("the link of %q leads to %q", words(first), got)
		}
		next = page.Find("[rel=next]").AttrOr("href", "")
	}
	if seen != 120 {
		t.Errorf("the pages list %d names, want 120", seen)
	}
}

func TestNameSettingsForm(t *testing.T) {
	t.Parallel()
	const signin = "/data/name?name=signin"
	s := shop(t)
	// A day is kept from its first write at the earliest, so these must have been written earlier.
	earlier, err := service.Open(t.Context(), service.Config{Redis: s.redis.URL, Now: func() time.Time { return now.AddDate(0, 0, -5) }})
	must(t, err)
	t.Cleanup(func() { _ = earlier.Close() })
	_, err = earlier.Record(t.Context(), service.Event{Event: "signin", User: "1"})
	must(t, err)
	s.walk(t, []step{
		{signin, "description=Opened+it&keep=90d&hourly=true", 303, shown{"#description, #keep": "Opened it | 90d", "[name=hourly][checked]": "true"}},
		{signin, "description=Typed&keep=soon", 400, shown{"#description, [aria-invalid]": "Typed | soon"}},
		{signin, "description=Short&keep=2d", 409, shown{"#confirm input:not([name=form-key], [name^=opened])": "Short | 2d | false | false | true"}},
		{signin, "", 200, shown{"#description, #keep": "Opened it | 90d", ".stat:nth-child(2) .stat-value": "5 days"}},
		{signin, "description=Short&keep=2d&hourly=false&confirm=true", 303, shown{".stat:nth-child(2) .stat-value": "4 days", "[checked]": ""}},
		{"/data/name?name=city", "description=Home", 303, shown{"#description": "Home", "#keep": ""}},
		{"/data/name?name=vip", "keep=12h", 303, shown{".stat:last-child p": "until 11 Dec 2037 00:00"}},
	})
}

func TestTagForms(t *testing.T) {
	t.Parallel()
	const vip, users = "/data/name/ids?name=vip", ".stat:first-child .stat-value"
	var long strings.Builder
	for id := range 60_000 {
		fmt.Fprint(&long, id, "+")
	}
	shop(t).walk(t, []step{
		{vip, "ids=" + url.QueryEscape("\uFEFF1,2\r\n007 张三，2　\"9\""), 303, shown{".done": "Added 4 users to vip; 1 already had it.", users: "6"}},
		{vip, "ids=7+007&remove=true", 303, shown{".done": "Removed 1 user from vip; 1 did not have it.", users: "5"}},
		{vip, "ids=" + long.String() + strings.Repeat("x", 257), 400, shown{users: "5"}},
		{vip, "ids=8+1.23457E%2B17", 400, shown{"[aria-invalid]": "8 1.23457E+17", users: "5"}},
		{vip, "ids=+,", 400, shown{"#ids-mistake": "User ids: there are no ids; give at least one"}},
		{"/data/new-tag", "tag=vip&ids=8", 409, shown{"[aria-invalid], #ids": "vip | 8"}},
		{"/data/new-tag", "tag=many&keep=x&ids=8", 400, shown{"[aria-invalid]": "x"}},
		{"/data/new-tag", "tag=+many&keep=7d&ids=" + long.String(), 303, shown{".done": "Added 60,000 users to many.", "#keep": "7d"}},
		{"/data/save-tag?q=signin&to=2037-12-08&where=city+%3D+北京", "tag=early", 303, shown{".done": "Saved 3 users as this tag.", users: "3"}},
		{"/data/save-tag?q=signin", "tag=early", 409, shown{"[aria-invalid]": "early"}},
	})
}

func TestDeletingAsksFirst(t *testing.T) {
	t.Parallel()
	const yes, lost = "yes", "/data/save-tag?q=signin&from=2037-12-07"
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "local", Query: "has(city)"}))
	const days = "/data/delete-days?name=signin&from=2037-11&to=today-2d"
	if got, want := s.page(t, days, 200).Find("#confirm").AttrOr("action", ""), "/data/delete-days?from=2037-12-07&name=signin&to=2037-12-08"; got != want {
		t.Errorf("the confirmation posts to %s, want %s", got, want)
	}
	s.walk(t, []step{
		{days, "", 200, shown{"#confirm h2": "Delete 2 days (2037-12-07 to 2037-12-08) of signin?"}},
		{"/data/delete-days?name=signin&from=&to=", yes, 400, shown{"#from-mistake": "First day: give the first day to delete"}},
		{days, yes, 303, shown{".stat:nth-child(2) p": "9 – 10 Dec 2037"}},
		{days, "", 400, shown{"#from-mistake": "First day: those days have already expired or been deleted"}},
		{lost, "tag=rest", 409, shown{"[name=partial]": "true"}},
		{lost, "tag=rest&partial=true", 303, shown{".done": "Saved 2 users as this tag."}},
		{"/data/delete?name=city", "", 409, shown{"#confirm button": "", "#dependents a": "local"}},
		{"/data/delete?name=vip", "", 200, shown{"#confirm h2": "Delete the tag vip with its 2 users?"}},
		{"/data/delete?name=vip", yes, 303, shown{"#names .name": "city | register | rest | signin"}},
		{"/data/erase?id=5", "", 200, shown{"#held a": "2 events, 1 tag and 1 dimension"}},
		{"/user?id=5", "", 200, shown{"[href='/data/erase?id=5']": "Erase this user…"}},
		{"/data/erase?id=5", yes, 303, shown{".done": "Erased the user 5. " + service.EraseLimits, "#names .users > a": "3 | 1 | 1 | 1"}},
		{"/user?id=5", "", 404, nil},
	})
}

func TestAttachedNamesCannotBeEdited(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.redis.Client.SetBit(t.Context(), "gold_users", 7, 1).Err())
	_, err := s.service.Attach(t.Context(), service.Attachment{Name: "gold", Pattern: "gold_users"})
	must(t, err)
	s.walk(t, []step{
		{"/data?match=gold", "", 200, shown{"#names code": "gold_users", "#names .users > a": "1"}},
		{"/data/name?name=gold", "", 200, shown{"#attached code": "gold_users", "main form, #deletion": ""}},
		{"/data/name/ids?name=gold", "ids=1", 409, shown{".stat:first-child .stat-value": "1"}},
		{"/data/delete?name=gold", "yes", 409, nil},
	})
}

func TestTheCSVOfNamesHasEveryPage(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	events := make([]service.Event, 1001)
	for i := range events {
		events[i] = service.Event{Event: fmt.Sprintf("e%04d", i), User: "1"}
	}
	_, err := s.service.Record(t.Context(), events...)
	must(t, err)
	if lines := s.csvLines(t, "/data?after=e0049"); len(lines) != 1+len(events) || !strings.HasPrefix(lines[1001], "e1000,event,1,") {
		t.Errorf("the CSV has %d lines, and ends with %s", len(lines), lines[len(lines)-1])
	}
}
