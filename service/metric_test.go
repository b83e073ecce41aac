package service_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
)

// workweek is Monday to Thursday, the last finished days.
const workweek = "&from=2026-12-21&to=2026-12-24"

// newMarket has sign-ins and orders, each as a day of December, a user, a platform and an order's revenue.
func newMarket(t *testing.T) *fixture {
	f := newFixture(t)
	f.trade("signin", "17 1 ios", "21 1 ios", "21 2 android", "21 3 web", "21 4 ios", "22 1 android", "22 2 android", "22 5 -",
		"23 1 ios", "23 3 web", "24 1 ios", "24 2 android", "24 3 web")
	f.trade("order", "17 1 ios 10", "21 1 ios 19.90", "21 1 android 0.10", "21 2 android 0.2", "22 2 ios 5", "22 5 - 7",
		"23 4 ios 100", "23 4 ios -100", "23 1 ios 30", "24 1 ios 15.5", "24 6 android 4.5", "25 2 android 1")
	f.move("北京", "1", "3")
	f.move("上海", "2")
	f.move("广州", "4")
	f.tag("vip", "", "1")
	f.must(f.save("buyers", "order and id in 1..2"))
	return f
}

func (f *fixture) trade(event string, rows ...string) {
	f.t.Helper()
	var events []service.Event
	for _, row := range rows {
		cells := strings.Fields(row)
		e := service.Event{Event: event, Time: "2026-12-" + cells[0], User: service.UserID(cells[1])}
		if cells[2] != "-" {
			e.Properties = &service.Properties{"platform": cells[2]}
		}
		if len(cells) > 3 {
			revenue, err := amount.Parse(cells[3])
			f.must(err)
			e.Amounts = &service.Amounts{"revenue": revenue}
		}
		events = append(events, e)
	}
	_, err := f.Record(f.t.Context(), events...)
	f.must(err)
}

// requestFor reads a question as answerTo does, but takes its parameters as they stand, so + is a plus.
func (f *fixture) requestFor(question string) service.Request {
	f.t.Helper()
	name, text, _ := strings.Cut(question, "?")
	params, err := url.ParseQuery(strings.ReplaceAll(text, "+", "%2B"))
	f.must(err)
	all := service.Analyses()
	request := all[slices.IndexFunc(all, func(a service.Analysis) bool { return a.Name == name })].New()
	f.must(service.Bind(request, params))
	return request
}

// expectTables compares the rows of each question's CSV, less the month and the state complete. It also holds each result to
// its JSON, and each of its counts to the users that its Who finds.
func (f *fixture) expectTables(cases map[string]string) {
	f.t.Helper()
	for question, want := range cases {
		result, err := f.Run(f.t.Context(), f.requestFor(question))
		if err != nil {
			f.t.Errorf("%s: %v", question, err)
			continue
		}
		if got := f.rowsOf(result); got != want {
			f.t.Errorf("%s\ngot  %s\nwant %s", question, got, want)
		}
		text, err := json.Marshal(result)
		f.must(err)
		thawed := reflect.New(reflect.TypeOf(result).Elem()).Interface().(service.Result)
		f.must(json.Unmarshal(text, thawed))
		if again, _ := json.Marshal(thawed); string(again) != string(text) || f.rowsOf(thawed) != f.rowsOf(result) {
			f.t.Errorf("%s changes in JSON:\nfrom %s\nto   %s", question, text, again)
		}
		f.followEachWho(question, reflect.ValueOf(result))
	}
}

func (f *fixture) rowsOf(result service.Result) string {
	var csv strings.Builder
	f.must(result.Table().WriteCSV(&csv))
	_, rows, _ := strings.Cut(strings.TrimSpace(csv.String()), "\n")
	return strings.NewReplacer("\n", " | ", "2026-12-", "", ",complete", "").Replace(rows)
}

func (f *fixture) followEachWho(question string, v reflect.Value) {
	f.t.Helper()
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			f.followEachWho(question, v.Index(i))
		}
	case reflect.Struct:
		if n, ok := v.Interface().(service.Number); ok && n.Who.Query != "" {
			if found, err := f.Count(f.t.Context(), n.Who); err != nil {
				f.t.Errorf("%s leads to %s: %v", question, n.Who.Query, err)
			} else if n.Count != nil && orNull(found.Count) != orNull(n.Count) {
				f.t.Errorf("%s counts %d, and leads to the %s of %+v", question, *n.Count, orNull(found.Count), n.Who)
			}
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				f.followEachWho(question, value)
			}
		}
	}
}

// expectRefusals takes, for each question, the field that is blamed and some words of the message.
func (f *fixture) expectRefusals(cases map[string]string) {
	f.t.Helper()
	for question, want := range cases {
		field, words, _ := strings.Cut(want, ": ")
		_, err := f.Run(f.t.Context(), f.requestFor(question))
		if err == nil || !fault.From(err).Code.BadInput() || fault.From(err).Field != field || !strings.Contains(err.Error(), words) {
			f.t.Errorf("%.100s is refused with %v, want %s", question, err, want)
		}
	}
}

func (f *fixture) metricOf(params string) *service.MetricResult {
	f.t.Helper()
	result, err := f.Run(f.t.Context(), f.requestFor("metric?m="+params))
	f.must(err)
	return result.(*service.MetricResult)
}

func TestAMetricIsExact(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.trade("big", "24 1 - 999999999999999.999999", "24 2 - 999999999999999.999999")
	for params, want := range map[string]string{
		"sum(order, revenue)" + workweek:                                       "82.2 complete amount",
		"times(order)" + workweek:                                              "10 complete count",
		"sum(order, revenue) / users(signin)" + workweek:                       "16.44 complete amount",
		"sum(order, revenue) / users(signin)&where=city = 北京" + workweek:       "32.75 complete amount",
		"users(order) / users(signin)&to=2026-12-22":                           "0.66666666666666666667 complete share",
		"times(order) / users(order)" + workweek:                               "2 complete ratio",
		"-sum(order{platform = android}, revenue) * (1 + 1) - 0.4" + workweek:  "-10 complete amount",
		"sum(order[2026-12-17], revenue) + sum(order, revenue)&to=2026-12-24":  "30 complete amount",
		"users(sum(order, revenue) > 5) + users(vip)" + workweek:               "4 complete count",
		"sum(big, revenue)&to=yesterday":                                       "1999999999999999.999998 complete amount",
		"sum(big, revenue) / 7&to=yesterday":                                   "285714285714285.714285 complete amount",
		"1 / 3 * 3":                                                            "1 complete ratio",
		"sum(order, revenue)":                                                  "1 partial amount",
		"sum(order, revenue)&to=2026-12-01":                                    "0 complete amount",
		"sum(order, revenue) / users(signin)&to=2026-12-01":                    "null complete amount",
		"sum(order, revenue) + users(vip)&to=2026-12-26":                       "null future amount",
		"sum(order, revenue)&where=signin[2026-12-21]&from=2027-01&to=2027-01": "null future amount",
	} {
		result := f.metricOf(params)
		value, err := json.Marshal(result.Value)
		f.must(err)
		if got := fmt.Sprint(string(value), " ", result.State, " ", result.Form); got != want {
			t.Errorf("%s is %s, want %s", params, got, want)
		}
	}
	if who := f.metricOf("sum(order, revenue) / users(signin)&where=vip").Who; who.Query != "order and vip" {
		t.Errorf("revenue per user leads to %q", who.Query)
	}
	f.expectRefusals(map[string]string{
		"metric?m=":                   "m: m is needed",
		"metric?m=order":              "m: write users(order)",
		"metric?m=city":               "m: write users(has(city))",
		"metric?m=arpu":               "m: no saved formula named arpu",
		"metric?m=1 + users(ordr)":    "m: did you mean order?",
		"metric?m=sum(order, revenu)": "m: did you mean revenue?",
		"metric?m=times(signin)":      "m: does not count times",
		"metric?m=1" + strings.Repeat(" + (1 + 1 + 1)", 34): "m: more than 100 terms",
	})
	_, err := f.Metric(service.WithoutIDs(t.Context()), service.MetricRequest{Metric: "users(order and id = 1)"})
	f.expectFault(err, fault.Forbidden, "particular users")
}

func TestAMetricIsSetAgainstLikeDays(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	for params, want := range map[string]string{
		"sum(order, revenue)&to=yesterday":                   "day 20 30 -0.3333333333333333; week 20 10 1",
		"-sum(order, revenue)&to=yesterday":                  "day -20 -30 0.3333333333333333; week -20 -10 -1",
		"sum(order, revenue)&to=2026-12-21":                  "day 20.2 0 null; week 20.2 0 nullbefore-data",
		"sum(order, revenue)":                                "day 1 20 nullunfinished; week 1 0 nullunfinished",
		"sum(order, revenue)&from=2026-12-24":                "day 20 12 0.6666666666666666",
		"times(order)&from=2026-12-23&to=2026-12-24":         "day 5 5 0",
		"sum(order, revenue)&to=yesterday&compare=none":      "",
		"sum(order[last 7d], revenue) + users(vip)&to=today": "",
	} {
		var changes []string
		for _, h := range f.metricOf(params).Changes {
			changes = append(changes, fmt.Sprintf("%s %s %s %s%s", h.Unit, h.Current.Value, h.Comparable.Value, orNull(h.Change), h.Unlike))
		}
		if got := strings.Join(changes, "; "); got != want {
			t.Errorf("%s has the changes %q, want %q", params, got, want)
		}
	}
}

func TestDaysWithoutAnAmountAreNeverShownAsWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("order", "2026-12-21", "1", "2")
	f.record("order", "2026-12-22", "1")
	f.trade("order", "22 2 ios 5", "23 1 ios 7", "24 1 ios 1")
	f.move("北京", "1", "2")
	const sum = "sum(order, revenue)"
	f.expectTables(map[string]string{
		"trend?metric=" + sum + workweek:                                              "21,,missing | 22,5,partial | 23,7 | 24,1",
		"trend?metric=users(order) + " + sum + "&where=order" + workweek:              "21,,missing | 22,7,partial | 23,8 | 24,2",
		"metric?compare=none&m=" + sum + workweek:                                     "21,24,13,partial",
		"metric?to=2026-12-23&m=" + sum:                                               "23,23,7 | 22,22,5,partial | 16,16,0",
		"breakdown?by=city&metric=" + sum + workweek:                                  "北京,13,2,1,partial",
		"breakdown?by=city&to=2026-12-21&metric=" + sum:                               "",
		"breakdown?by={platform}&to=2026-12-21&q=order":                               "",
		"retention?start=order&periods=2&from=2026-12-21&to=2026-12-21&metric=" + sum: `21,2,,2,1,,5,7,,2.5,6,"day 1, day 2" | mean,,,,,,,,,,,`,
	})
	for _, question := range []string{"breakdown?by=city&metric=" + sum, "breakdown?by={platform}&q=order", "distribution?from=2026-12-21&where=order&m=" + sum, "metric?m=" + sum} {
		if outcome := f.answerTo(question + "&to=2026-12-21").Summary(); outcome.State != service.Missing || len(outcome.Notes) == 0 {
			t.Errorf("%s is %s, with the notes %q", question, outcome.State, outcome.Notes)
		}
	}
	if h := f.metricOf(sum + "&to=2026-12-23").Changes[0]; h.Change != nil || h.Unlike != service.UnlikeIncomplete {
		t.Errorf("against a partial day the change is %s, and unlike %q", orNull(h.Change), h.Unlike)
	}
}

func TestTrendOfMetrics(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	const sum, lastTwo = "trend?metric=sum(order, revenue)", "&from=2026-12-23&to=2026-12-24"
	f.expectTables(map[string]string{
		sum + "&from=2026-12-23&to=2026-12-26":                      "23,30 | 24,20 | 25,1,partial | 26,,future",
		sum + "&metric=25&q=signin" + lastTwo:                       "23,2,30,25 | 24,3,20,25",
		sum + "&unit=week&from=2026-W51":                            "2026-W51,10 | 2026-W52,83.2,partial",
		sum + "&measure=rolling-7" + lastTwo:                        "23,72.2 | 24,82.2",
		sum + "&compare=previous" + lastTwo:                         "23,30,20.2 | 24,20,12",
		sum + "&where=signin" + lastTwo:                             "23,30 | 24,15.5",
		sum + "&by=city" + workweek:                                 "21,20,0,0.2 | 22,0,7,5 | 23,30,0,0 | 24,15.5,4.5,0",
		sum + "&by=city&top=2" + workweek:                           "21,20,0 | 22,0,7 | 23,30,0 | 24,15.5,4.5",
		sum + " / users(signin)&by=city&top=1" + lastTwo:            "23,15 | 24,7.75",
		sum + "&by={platform}" + workweek:                           "21,19.9,0,0.3 | 22,5,7,0 | 23,30,0,0 | 24,15.5,0,4.5",
		sum + "&by={platform}&top=1&where=vip and signin" + lastTwo: "23,30 | 24,15.5",
	})
	result := f.answerTo(sum + "&q=signin&compare=previous&from=2026-12-24").(*service.TrendResult)
	if s := result.Series[1]; s.Latest != "2026-12-24" || orNull(s.Headline.Change) != "0.6666666666666666" || s.Form != service.AmountForm {
		t.Errorf("revenue leads with %s and the change %s, as %s", s.Latest, orNull(s.Headline.Change), s.Form)
	}
	if text, _ := json.Marshal(f.answerTo("trend?q=signin&compare=previous").(*service.TrendResult).Series[0].Points); strings.Contains(string(text), "value") {
		t.Errorf("without a metric the points are %s", text)
	}
	f.expectRefusals(map[string]string{
		sum + "&unit=hour":        "metric: no meaning for one hour",
		sum + "&measure=dau/mau":  "measure: is a rate of users",
		"trend?metric=users(vip)": "metric: has no event in it",
		"trend?metric=5&by=city":  "by: cannot be split",
		"trend?metric=":           "q: q is needed",
	})
}

func TestBreakdownOfAMetric(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.record("page:a", "2026-12-24", "1", "6")
	f.record("page:b", "2026-12-24", "6")
	const sum, thursday = "breakdown?metric=sum(order, revenue)", "&to=2026-12-24"
	f.expectTables(map[string]string{
		sum + "&by=city" + thursday:                                      "北京,15.5,1,0.775 | (no value),4.5,1,0.225",
		sum + "&by=city&to=2026-12-23":                                   "北京,30,1,1 | 广州,0,1,0",
		sum + "&by=city&q=signin" + thursday:                             "北京,15.5,2,1 | 上海,0,1,0",
		sum + " / users(signin)&by=city" + thursday:                      "北京,7.75,1, | 上海,0,0, | (no value),,1,",
		sum + " - 10 * times(order)&by=city&from=2026-12-22" + thursday:  "北京,25.5,1, | 上海,-5,1, | (no value),-8.5,2, | 广州,-20,1,",
		sum + "&by=city&compare=previous" + thursday:                     "北京,15.5,1,0.775,30 | (no value),4.5,1,0.225,0 | 广州,0,0,0,0",
		sum + "&by=name&q=page:*" + thursday:                             "page:a,20,2, | page:b,4.5,1,",
		"breakdown?metric=users(page:*) * 2&by=name" + thursday:          "page:a,4,2, | page:b,2,1,",
		sum + "&by={platform}" + thursday:                                "ios,15.5,1,0.775 | android,4.5,1,0.225",
		sum + " / users(signin)&by={platform}" + thursday:                "ios,15.5,1, | android,4.5,1, | web,0,0,",
		"breakdown?metric=times(order)&by=city,{platform}&to=2026-12-22": "上海,ios,1,1,0.5 | (no value),(no value),1,1,0.5",
	})
	result := f.answerTo(sum + "&by=city&compare=previous" + thursday).(*service.BreakdownResult)
	if got := fmt.Sprint(result.Users.Value, " ", orNull(result.Headline.Change), " ", orNull(result.Rows[0].Change)); got != "20 -0.3333333333333333 -0.48333333333333334" {
		t.Errorf("the whole, its change and that of 北京 are %s", got)
	}
	for i := range 100 {
		f.move(fmt.Sprint("town", i), service.UserID(fmt.Sprint(100+i)))
	}
	f.expectTables(map[string]string{
		sum + "&by=city&compare=previous" + thursday:              "北京,15.5,,0.775,30 | (no value),4.5,,0.225,0",
		sum + " / users(signin)&by=city&where=not vip" + thursday: "上海,0,, | 北京,0,, | (no value),,,",
		sum + "&by=city&q=order&to=2026-12-23":                    "北京,30,1,1 | 广州,0,1,0",
	})
	f.expectRefusals(map[string]string{"breakdown?metric=5&by=city": "metric: cannot be split", "breakdown?by=city": "q: q is needed"})
}

func TestAUserHasTimesAndSums(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.expectTables(map[string]string{
		"user?id=1&containing=order" + workweek: `order,event,3,2,2,21 23..24 | times(order),total,,,,4 | "sum(order, revenue)",total,,,,65.5`,
		"user?id=2&containing=order":            `order,event,3,1,2,21..22 25 | times(order),total (partial),,,,3 | "sum(order, revenue)",total (partial),,,,6.2`,
		"user?id=5&containing=signin":           "signin,event,1,0,1,22",
	})
	for query, want := range map[string]bool{"sum(order, revenue) > 65": true, "times(order{platform = android}) > 1": false} {
		result, err := f.Contains(t.Context(), service.ContainsRequest{Query: query, User: "1", Scope: service.Scope{From: "2026-12-21"}})
		if f.must(err); *result.Contains != want {
			t.Errorf("%s contains user 1: %t", query, *result.Contains)
		}
	}
}

func TestASavedFormulaStandsWhereverAMetricDoes(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.must(f.saveFormula("income", "sum(order, revenue)"))
	f.must(f.saveFormula("per-buyer", "income / users(buyers)"))
	f.expectTables(map[string]string{
		`breakdown?metric="per-buyer"&by={platform}&to=2026-12-21`:                     "ios,19.9,1, | android,0.15,2,",
		`trend?metric="per-buyer"&by={platform}&top=1&from=2026-12-21&to=2026-12-22`:   "21,19.9 | 22,5",
		"retention?start=signin&metric=income&periods=0&from=2026-12-21&to=2026-12-21": "21,4,2,20.2,5.05, | mean,,0.5,,5.05,",
	})
	// Ids are refused only where a viewer typed them.
	f.must(f.saveFormula("early", "users(order and id in 1..2)"))
	_, err := f.Run(service.WithoutIDs(t.Context()), f.requestFor("trend?metric=early&by={platform}&top=1"))
	f.must(err)

	f.must(f.saveFormula("x8", "income * income * income * income * income * income * income * income"))
	f.must(f.saveFormula("x64", "x8 * x8 * x8 * x8 * x8 * x8 * x8 * x8"))
	f.expectRefusals(map[string]string{"metric?m=x64 * x64": "m: more than 100 terms", "metric?m=incom": "m: did you mean income?"})
}

func TestAUsersTotalIsPartialOverDaysThatAreGone(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "order", From: "2026-12-17", To: "2026-12-17"}))
	for from, want := range map[string]service.State{"2026-12-17": service.Partial, "2026-12-21": service.Complete} {
		user, err := f.User(t.Context(), service.UserRequest{ID: "1", Containing: "order", From: from, To: "2026-12-24"})
		f.must(err)
		metric, err := f.Metric(t.Context(), service.MetricRequest{Metric: "sum(order, revenue)", Scope: service.Scope{From: from, To: "2026-12-24"}})
		f.must(err)
		if sum := user.Events[0].Sums[0]; sum.State != want || metric.State != want || sum.Value.String() != "65.5" {
			t.Errorf("from %s the user has %+v and the metric is %s; want %s", from, sum, metric.State, want)
		}
	}
}
