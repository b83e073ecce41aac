package web_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"rollcall/service"
)

// pageAfter sends a form, or none, and returns the page that answers with a status.
func (s *site) pageAfter(t *testing.T, target string, form url.Values, status int) *goquery.Document {
	t.Helper()
	r := request(t, http.MethodGet, target, nil)
	if form != nil {
		r = request(t, http.MethodPost, target, strings.NewReader(form.Encode()))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	answer := s.send(r)
	page, err := goquery.NewDocumentFromReader(answer.Body)
	if must(t, err); answer.Code != status {
		t.Fatalf("%s %v: status %d, want %d: %s", target, form, answer.Code, status, words(page.Find("[role=alert]")))
	}
	return page
}

// sentBy is the inputs that a browser would send of a form.
func sentBy(form *goquery.Selection) url.Values {
	values := url.Values{}
	for _, input := range form.Find("input:not([type=checkbox], [type=radio]), input[checked]").EachIter() {
		values.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return values
}

func (s *site) wantAttached(t *testing.T, want ...service.Attachment) {
	t.Helper()
	got, err := s.service.Attachments(t.Context())
	if must(t, err); cmp.Diff(want, got) != "" {
		t.Error(cmp.Diff(want, got))
	}
}

func TestClearProposalsAreAttachedAsTheirRowsSay(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		s.setBit(t, name+":20371209", 90)
	}
	must(t, s.redis.Client.Expire(t.Context(), "b:20371209", time.Hour).Err())
	form := s.pageAfter(t, "/attached/discover", nil, 200).Find("#found form:has(.primary)")
	sent := sentBy(form)
	control := func(row int, selector string) string {
		return form.Find(".families > li").Eq(row).Find(selector).AttrOr("name", "")
	}
	sent.Set(control(0, "[type=text]"), "first")
	sent.Set(control(0, "[type=checkbox]"), "true")
	sent.Del(control(1, "[type=checkbox]"))
	sent.Set(control(2, "[type=text]"), "first")
	sent.Set(control(3, "[type=text]"), "alone")

	s.pageAfter(t, form.Find("li button").Last().AttrOr("formaction", ""), sent, 303)
	s.pageAfter(t, "/attached?row=4", sent, 400)
	s.setBit(t, "unseen:20371209", 90)
	for range 2 {
		if notes := words(s.pageAfter(t, "/attached/discover", sent, 200).Find("#found .notes")); !strings.Contains(notes, "the name first is in use") {
			t.Errorf("the notes are %q", notes)
		}
		s.wantAttached(t, service.Attachment{Name: "alone", Pattern: "d:<yyyyMMdd>"}, service.Attachment{Name: "b", Pattern: "b:<yyyyMMdd>"},
			service.Attachment{Name: "first", Pattern: "a:<yyyyMMdd>", Archive: true})
	}
}

func TestThePageAsksBeforeItAttachesUnderANameInUse(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.setBit(t, "a:20371209:1", 90)
	asked := func(form url.Values, want string) url.Values {
		t.Helper()
		question := s.pageAfter(t, "/attached", form, 200).Find("#confirm")
		if !strings.Contains(words(question), want) {
			t.Errorf("the page asks %q, want %q in it", words(question), want)
		}
		return sentBy(question)
	}
	form := url.Values{"name": {"a"}, "pattern": {"a:<yyyyMMdd>:<segment>"}, "archive": {"true"}}
	s.pageAfter(t, "/attached", form, 303)
	s.pageAfter(t, "/attached", form, 303)

	form.Set("first_segment", "1")
	form.Set("id_base", "1,000")
	yes := asked(form, "is rebuilt from the keys: 1 day")
	want := service.Attachment{Name: "a", Pattern: "a:<yyyyMMdd>:<segment>", SegmentSize: 1_000_000, Archive: true}
	s.wantAttached(t, want)
	s.pageAfter(t, "/attached", yes, 303)
	want.FirstSegment, want.IDBase = 1, 1000
	s.wantAttached(t, want)

	s.setBit(t, "b:7", 3)
	yes = asked(url.Values{"name": {"a"}, "choice": {"0,0,0 0 b:<user>"}, "first_day": {"2037-12-01"}}, "are added to it")
	yes.Set("afresh", "true")
	yes = asked(yes, "discarded for good")
	yes.Set("discard", "true")
	s.pageAfter(t, "/attached", yes, 303)
	s.play(t, []scenario{
		{"replaced", "/audience?q=a[2037-12]", 200, shown{".aside .stat-value": "1"}},
		{"its mapping", "/attached", 200, shown{"#attachments p": "b:<user> · 2037-12-01 at bit 0"}},
	})
}

// question attaches a:<yyyyMMdd> with an archive, and returns what is asked about a form that is sent next.
func (s *site) question(t *testing.T, form url.Values) *goquery.Selection {
	t.Helper()
	s.setBit(t, "a:20371209", 90)
	s.setBit(t, "b:20371209", 91)
	s.pageAfter(t, "/attached", url.Values{"name": {"a"}, "pattern": {"a:<yyyyMMdd>"}, "archive": {"true"}}, 303)
	return s.pageAfter(t, "/attached", form, 200).Find("#confirm")
}

func TestDiscardingAnArchiveNeedsATick(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	question := s.question(t, url.Values{"name": {"a"}, "pattern": {"b:<yyyyMMdd>"}, "replace": {"true"}})
	if got := words(question.Find(".danger")); got != "Discard and attach" {
		t.Errorf("the button says %q", got)
	}
	yes := sentBy(question)
	s.pageAfter(t, "/attached", yes, 200)
	s.wantAttached(t, service.Attachment{Name: "a", Pattern: "a:<yyyyMMdd>", Archive: true})
	yes.Set(question.Find("[type=checkbox][required]").AttrOr("name", ""), "true")
	s.pageAfter(t, "/attached", yes, 303)
	s.wantAttached(t, service.Attachment{Name: "a", Pattern: "b:<yyyyMMdd>"})
}

func TestAConfirmationHoldsOnlyForThePlanThatWasShown(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	yes := sentBy(s.question(t, url.Values{"name": {"a"}, "pattern": {"a:<yyyyMMdd>"}, "id_base": {"5"}}))
	yes.Del("form-key") // with it, a repeat would only get the first answer
	for range 2 {
		s.pageAfter(t, "/attached", yes, 303)
		s.wantAttached(t, service.Attachment{Name: "a", Pattern: "a:<yyyyMMdd>", IDBase: 5, Archive: true})
	}
	other := service.Attachment{Name: "a", Pattern: "b:<yyyyMMdd>", Archive: true}
	_, err := s.service.AttachNow(t.Context(), other, nil)
	must(t, err)
	again := s.pageAfter(t, "/attached", yes, 200).Find("#confirm")
	if got := words(again); !strings.Contains(got, "has changed since") || !strings.Contains(got, "no longer archived") {
		t.Errorf("the page asks %q", got)
	}
	s.wantAttached(t, other)
	s.pageAfter(t, "/attached", sentBy(again), 303)
}

func TestCancellingTheQuestionKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	typed := url.Values{"name": {"a"}, "pattern": {"b:<yyyyMMdd>"}, "id_base": {"1,000"}, "archive": {"true"}}
	back, _, _ := strings.Cut(s.question(t, typed).Find(".card-foot a").AttrOr("href", ""), "#")
	kept := sentBy(s.pageAfter(t, back, nil, 200).Find("#typed"))
	maps.DeleteFunc(kept, func(name string, values []string) bool { return values[0] == "" || name == "form-key" })
	if diff := cmp.Diff(typed, kept); diff != "" {
		t.Error(diff)
	}
}

func TestAMistakeInAnAttachmentTakesTheFocus(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for field, form := range map[string]url.Values{
		"first_day": {"name": {"life"}, "pattern": {"life:<user>"}, "first_day": {"1/1/2026"}},
		"archive":   {"name": {"vip"}, "pattern": {"vip_users"}, "archive": {"true"}},
	} {
		focused := s.pageAfter(t, "/attached", form, 400).Find("[autofocus]")
		if got := focused.AttrOr("name", ""); got != field || focused.Length() != 1 {
			t.Errorf("the focus is on %q of %d controls, want %q alone", got, focused.Length(), field)
		}
	}
}
