package web_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

// till is the shop with orders that have a revenue and a platform. One of them is a refund.
func till(t *testing.T) *site {
	t.Helper()
	s := shop(t)
	for _, order := range []string{"02 1 1000 ios", "08 1 19.90 ios", "08 2 5 android", "09 1 1200.50 ios", "09 1 30 android", "09 5 -20 web", "09 3 0.10 ios"} {
		cells := strings.Fields(order)
		s.recordAmount(t, "order", "2037-12-"+cells[0], cells[1], "revenue", cells[2], fmt.Sprintf(`{"platform":%q}`, cells[3]))
	}
	return s
}

// recordAmount records one occurrence with an amount. Its properties are a JSON object.
func (s *site) recordAmount(t *testing.T, event, day, user, amount, value, properties string) {
	t.Helper()
	occurrence := service.Event{Event: event, User: service.UserID(user), Time: day}
	must(t, json.Unmarshal(fmt.Appendf(nil, `{"amounts":{%q:%s},"properties":%s}`, amount, value, properties), &occurrence))
	_, err := s.service.Record(t.Context(), occurrence)
	must(t, err)
}

const (
	revenue       = "sum(order,+revenue)"
	yesterdayOnly = "&from=yesterday&to=yesterday"
	lastTwoDays   = "&from=2037-12-08&to=2037-12-09"
)

func TestMetricPages(t *testing.T) {
	t.Parallel()
	till(t).play(t, []scenario{
		{"the first question is yesterday's revenue", "/metric", 200, shown{
			".stat-label": "Sum of revenue of order", ".stat-value": "1,210.60",
			".stat p": "+4761.8% against the day before: 24.90 | +21.1% against a week before: 1,000.00",
		}},
		{"users over users", "/metric?m=users(signin)/users(all)" + yesterdayOnly, 200, shown{".stat-value": "33.3%"}},
		{"division by zero", "/metric?m=1/users(register)&compare=none" + yesterdayOnly, 200, shown{".stat-value": "–", ".stat p": "There is no value, since the metric divides by zero."}},
		{"a mistake stays in its field", "/metric?m=sum(order,+cost)", 400, shown{"[aria-invalid]": "sum(order, cost)"}},
		{"only what an event keeps is offered", "/metric?m=users(signin)", 200, shown{
			"[name='m.0.of'] [label=Sums] option, [name='m.0.of'] [label=Times] option": "sum of revenue of order | times of order", "[name='m.0.of-only']": "",
		}},
		{"a trend has a chart for each unit", "/trend?q=signin&metric=times(order)&metric=" + revenue + "/users(signin)" + lastTwoDays, 200, shown{
			".stat-value": "2 | 4 | 605.30", "#points tbody .count": "2 | 4 | 605.30 | 5 | 2 | 4.98",
			".card:has(.chart) h2": "Users and times of order, by day | Sum of revenue of order ÷ users of signin, by day",
		}},
		{"a trend by a property", "/trend?metric=" + revenue + "&by={platform}" + yesterdayOnly, 200, shown{
			"#points tbody .count": "1,200.60 | 30.00 | −20.00", "#by [selected]": "platform (property)", ".current-values": "",
			".several-values": "Split by the platform of each occurrence, so one user can be counted under several values.",
		}},
		{"two metrics by a property", "/trend?metric=times(order)&metric=" + revenue + "&by={platform}&top=1" + yesterdayOnly, 200, shown{
			".stat-label": "Times of order: ios | Sum of revenue of order: ios",
		}},
		{"a property that one event lacks is not offered", "/trend?q=signin&q=order", 200, shown{"#by option": "nothing | city"}},
		{"a breakdown of a sum", "/breakdown?by=city&metric=" + revenue + yesterdayOnly, 200, shown{
			".answer":           "In all, the sum of revenue of order on 9 Dec 2037 is 1,210.60. The largest part is from city = 北京, with 1,210.50 or >99.9%.",
			"#breakdown .value": "1,210.50 | 0.10", "#breakdown .count": "2 | 1",
		}},
		{"its changes", "/breakdown?by={platform}&compare=previous&metric=" + revenue + yesterdayOnly, 200, shown{"#changes .change": "+1,180.70 | +25.00 | −20.00"}},
		{"users under several values have no total", "/breakdown?q=order&by=city&by={platform}" + yesterdayOnly, 200, shown{
			"thead th:contains(Total)": "", "tfoot td > span > span": "2 | 1 | 1",
		}},
		{"lifetime value", "/retention?start=register&periods=2&from=2037-12-07&to=2037-12-08&metric=" + revenue, 200, shown{
			"h1": "Lifetime value", "#cohorts .mean td": "0.00 | 0.82 | 313.88", "[data-period='2037-12-07'] .value": "0.00 | 24.90 | 1,230.60",
			".answer": "For each user who did register, the sum of revenue of order comes to 0.82 by the end of day 1 and 313.88 by the end of day 2.",
		}},
		{"a curve for each value", "/lifetime-value?start=register&periods=2&from=2037-12-07&to=2037-12-07&by=city", 200, shown{
			"#curves .legend li:first-child": "北京", "#group-1 td": "0.00 | 12.45 | 627.70",
		}},
		{"a distribution", "/distribution", 200, shown{"#percentiles td": "−20.00 | −20.00 | 0.10 | 5.00 | 2,250.40 | 2,250.40 | 2,250.40"}},
		{"one user's totals", "/user?id=1" + lastTwoDays, 200, shown{".user-total dt": "Times | revenue", ".user-total dd": "3 | 1,250.40"}},
	})
}

func TestTheNumbersOfMetricsOpenTheirUsers(t *testing.T) {
	t.Parallel()
	s := till(t)
	for _, link := range s.page(t, "/distribution", 200).Find("a.mark").EachIter() {
		want := strings.Fields(strings.Split(link.Find("title").Text(), "\n")[1])[0]
		s.play(t, []scenario{{"a bar", link.AttrOr("href", ""), 200, shown{"#answer .stat-value": want}}})
	}
	s.play(t, []scenario{
		{"the median", s.onward(t, "/distribution", "#percentiles tr:nth-child(3) a"), 200, shown{"#answer .stat-value": "3"}},
		{"a sum", s.onward(t, "/metric", ".stat-value a"), 200, shown{"#answer .stat-value": "3"}},
		{"a value of a property", s.onward(t, "/lifetime-value?start=order&by={platform}"+lastTwoDays, "#group-1 a"), 200, shown{".asked [data-term=start] dd": "order{platform = ios}"}},
	})
}

func TestAMetricIsBuiltWithoutScripts(t *testing.T) {
	t.Parallel()
	s, target := till(t), "/trend?q=signin"+yesterdayOnly
	for _, step := range []struct {
		button  string
		changes url.Values
		want    string
	}{
		{".primary", url.Values{"metric": {"sum(order, revenue)"}}, "2 | 1,210.60"},
		{".primary", url.Values{"metric.0.of-only": {"platform = ios"}}, "2 | 1,200.60"},
		{"[aria-label='Remove series 1']", url.Values{"metric.0.per": {"users(signin)"}}, "600.30"},
		{".primary", url.Values{"metric": {"times(order) * 2", "users(order)"}}, "8 | 3"},
		{"[aria-label='Remove metric 1']", url.Values{"metric.1.of": {"times(order)"}}, "4"},
	} {
		target = s.ask(t, s.page(t, target, 200), step.button, step.changes)
		if got := words(s.page(t, target, 200).Find(".stat-value")); got != step.want || strings.Contains(target, "metric.") {
			t.Errorf("%v leads to %s, which shows %q, want %q", step.changes, target, got, step.want)
		}
	}
}

func TestPagesSayHowToGetAmountsIn(t *testing.T) {
	t.Parallel()
	advice := shown{".card h2": "No amounts yet", "form#question": ""}
	shop(t).play(t, []scenario{
		{"distribution", "/distribution", 200, advice},
		{"lifetime value", "/lifetime-value", 200, advice},
		{"a metric needs none", "/metric", 200, shown{".stat-label": "Users of signin", ".stat-value": "2"}},
	})
}

func TestAPageThatKnowsOnlySomeEventsDoesNotSayThatNoneHasAmounts(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.crowd(t, 0, 110)
	search := shown{".card h2": "Search above for what to add up"}
	s.play(t, []scenario{{"distribution", "/distribution", 200, search}, {"lifetime value", "/lifetime-value", 200, search}})
}

func TestASumOverDaysWithoutAmountsIsNotShownAsWhole(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordAmount(t, "signin", "2037-12-10", "1", "points", "5", "{}")
	s.play(t, []scenario{
		{"missing", "/metric?compare=none&m=sum(signin,points)" + yesterdayOnly, 200, shown{".stat-value": "–", ".stat .badge": "Missing"}},
		{"in a trend", "/trend?metric=sum(signin,points)&from=yesterday", 200, shown{"#points td": "Partial5 | Missing–"}},
	})
}

func TestTheMenusOfAMetricAreSearchedAmongManyNames(t *testing.T) {
	t.Parallel()
	s := till(t)
	s.crowd(t, 0, 110)
	for menu, want := range map[string][]string{
		"menu=metric&text=order":                {"sum(order, revenue)", "times(order)", "users(order)"},
		"menu=occurrence&event=order&text=andr": {"platform = android"},
	} {
		params, err := url.ParseQuery(menu)
		must(t, err)
		if _, got := s.search(t, params); !slices.Equal(got, want) {
			t.Errorf("%s finds %q, want %q", menu, got, want)
		}
	}
	s.play(t, []scenario{{"the page", "/metric", 200, shown{".picker [name='m.0.of']": "sum(order, revenue)"}}})
}

func TestALifetimeValueIsSavedAndSharedAsOne(t *testing.T) {
	t.Parallel()
	s := till(t)
	subject := s.toShare(t, "LTV", "retention", "start=register&periods=2&from=2037-12-07&to=2037-12-08&metric="+revenue)
	if href := s.onward(t, "/reports/"+subject.ID, "#reopen"); !strings.HasPrefix(href, "/lifetime-value?") {
		t.Errorf("the report is reopened at %s", href)
	}
	board := s.boardToShare(t, subject, s.toShare(t, "Revenue", "metric", "m="+revenue+yesterdayOnly))
	for _, sharing := range []string{`{}`, `{"frozen":true}`} {
		s.play(t, []scenario{{sharing, s.link(t, board, sharing).path(), 200, shown{
			".answer .rate": "0.82 | 313.88", ".stat-value": "1,210.60", ".stat .up": "+4761.8% | +21.1%", ".tile a[href]:not([download])": "",
			"[data-term=m] dd, [data-term=metric] dd": "sum(order, revenue) | sum(order, revenue)",
		}}})
	}
}
