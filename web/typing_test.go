package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// typingShop has too many events for a menu, and some whose names read as queries or need quotes.
func typingShop(t *testing.T) *site {
	t.Helper()
	s := shop(t)
	s.crowd(t, 0, 300)
	for _, event := range []string{"refund", "order", "order_refund", "Sign Up"} {
		s.record(t, event, "2037-12-09", "1")
	}
	return s
}

func TestEnterInAPickerTakesWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := typingShop(t)
	const asQuery = "Enter runs this as a query."
	for _, c := range []struct {
		menu, text, best string
		exact            bool
		status           string
	}{
		{"event", "order or refund", "", false, asQuery},
		{"event", "page:*", "", false, asQuery},
		{"filter", "not vip", "", false, asQuery},
		{"addition", "city = 北京", "", false, asQuery},
		{"event", "nosuch", "", false, "Nothing matches. Enter takes the text as it is."},
		{"event", "order_r", "order_refund", false, "1 choice."},
		{"event-name", "order or refund", "order_refund", false, "1 choice."},
		{"filter", "city = 北", "city = 北京", false, "1 choice."},
		{"filter", "city=北京", "city = 北京", true, "1 choice."},
		{"start", "Sign Up", `"Sign Up"`, true, "2 choices."},
	} {
		if got, _ := s.search(t, url.Values{"menu": {c.menu}, "text": {c.text}}); got.Best != c.best || got.Exact != c.exact || got.Status != c.status {
			t.Errorf("searching %s for %q finds %+v, want %+v", c.menu, c.text, got, c)
		}
	}
}

func TestANameIsUnderstoodWithOrWithoutQuotes(t *testing.T) {
	t.Parallel()
	s := typingShop(t)
	trend, audience := s.page(t, "/trend?q=signin", http.StatusOK), s.page(t, "/audience?q=signin", http.StatusOK)
	if got := s.ask(t, trend, "#question .primary", url.Values{"q": {"Sign Up ", "signin"}}); !strings.Contains(got, "q=%22Sign+Up%22&q=signin") {
		t.Errorf("a series without quotes leads to %s", got)
	}
	for _, c := range []struct{ field, text, want string }{
		{"row1.name", `"Sign Up"`, `"Sign Up"`},
		{"row1.name", "page:*", "page:*"},
		{"q", "Sign Up", `"Sign Up"`},
		{"row.add", `"Sign Up"`, `signin and "Sign Up"`},
		{"row.add", "page:*", "signin and page:*[last 7d]"},
		{"row.add", "Every user", "signin and all"},
	} {
		got := s.ask(t, audience, "#conditions .primary", url.Values{c.field: {c.text}})
		if !strings.HasPrefix(got, "/audience?q="+url.QueryEscape(c.want)) {
			t.Errorf("%s in %s leads to %s, want the query %s", c.text, c.field, got, c.want)
		}
	}
	if got := audience.Find("[id='row.add-values'] option"); got.Length() == 0 || got.Is("[value^='name:'], [value^='family:'], [value=any]") {
		t.Errorf("without scripts, Add a condition has %d suggestions, and they must read as their labels", got.Length())
	}
}

func TestAMistakeInAConditionStandsBesideItsField(t *testing.T) {
	t.Parallel()
	s := typingShop(t)
	page := s.page(t, "/audience?q=signin", http.StatusOK)
	for _, c := range []struct{ field, text, blamed, want string }{
		{"row1.name", "", "row1.name", "choose a name"},
		{"row1.name", "nosuch", "row1.name", "named nosuch"},
		{"row1.name", "ordre", "row1.name", "did you mean order?"},
		{"row.add", "zzzz", "row2.text", "named zzzz"},
		{"row.add", "city = 北京 or \"New York\"", "row2.text", `write city in (北京, "new york")`},
		{"q", " ", "q", "type a query"},
	} {
		got := s.page(t, s.ask(t, page, "#conditions .primary", url.Values{c.field: {c.text}}), http.StatusBadRequest)
		if blamed, said := got.Find("[aria-invalid]").AttrOr("name", ""), words(got.Find(".mistake")); blamed != c.blamed || !strings.Contains(strings.ToLower(said), c.want) {
			t.Errorf("%q in %s blames %s with %q", c.text, c.field, blamed, said)
		}
	}
}

func TestTheEmptyNameIsUnknownAfterADeletion(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "gone", "2037-12-09", "1")
	must(t, s.service.Delete(t.Context(), "gone"))
	if got := s.get(t, "/api/v1/count?q=%22%22"); got.Code == http.StatusOK || !strings.Contains(got.Body.String(), `named \"\"`) {
		t.Errorf("counting the empty name gives %d: %s", got.Code, got.Body)
	}
}

func TestAudienceAsksUntilAButtonChoosesTheMenusOrTheText(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const enter = "#conditions .unseen"
	page := s.page(t, "/audience?q=signin", http.StatusOK)
	for _, changes := range []url.Values{{"q": {"register"}, "row.add": {"any"}}, {"q": {"vip"}}, {"row1.verb": {"did-not"}}} {
		page = s.page(t, s.ask(t, page, enter, changes), http.StatusBadRequest)
		if got := words(page.Find("#q-mistake")); !strings.Contains(got, "both changed") {
			t.Errorf("after %v the page says %q", changes, got)
		}
	}
	for button, want := range map[string]string{"#conditions .primary": "not signin", "[name=run-text]": "vip"} {
		if got := words(s.page(t, s.ask(t, page, button, nil), http.StatusOK).Find("#q")); got != want {
			t.Errorf("%s counts %q, want %q", button, got, want)
		}
	}
}

func TestAPageReadsAFamilyOnlyToAnswerAboutIt(t *testing.T) {
	t.Parallel()
	s := typingShop(t)
	for target, like := range map[string]string{
		"/trend?q=signin&x=page:*":       "/trend?q=signin",
		"/user?id=1&containing=page:*":   "/user?id=1&containing=page:none",
		"/audience?q=page:*":             "/api/v1/count?q=page:*",
		"/audience?q=page:*[2037-10-01]": "/api/v1/count?q=page:*[2037-10-01]",
	} {
		// The family has 300 members.
		if got, other := s.cost(t, target).commands, s.cost(t, like).commands; got > other+150 {
			t.Errorf("%s takes %d commands, and %s takes %d", target, got, like, other)
		}
	}
}
