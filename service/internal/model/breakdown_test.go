package model_test

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkBreakdown) }

func (w *world) checkBreakdown(t *rapid.T) {
	by := pick(t, "by", []string{"city"}, []string{"city", "plan"}, []string{"name"}, []string{"plan", "name"}, []string{"name", "city"})
	q, s := w.query(t, min(2, w.depth())), w.scope(t, period.Daily, 10)
	// parts holds the query of each name that is ranked, or else the whole one.
	parts := map[string]query.Expr{"": q}
	if slices.Contains(by, "name") {
		family := query.Family{Prefix: "page:"}
		if rarely(t, "first", 4) { // a function is refused for a family's tag
			family.Prefix = "page:f"
			q = query.First{X: family, Unit: period.Daily}
		} else {
			q = query.Join(pick(t, "operator", query.And, query.Or), family, withName(q, "signin"))
		}
		parts = map[string]query.Expr{}
		for _, name := range slices.Concat(events, tags) {
			if strings.HasPrefix(name, family.Prefix) {
				parts[name] = withName(q, name)
			}
		}
	}
	var (
		compare string
		earlier period.Range
		chosen  []string
	)
	if rarely(t, "compare", 2) {
		text, days := drawComparison(t, s.days, period.Daily)
		compare, earlier = text, period.Range{From: days[0].From, To: days[len(days)-1].To}
	}
	if by[0] == "city" {
		chosen = w.drawChosen(t)
	}
	want, before := map[string]number{}, map[string]number{}
	rows := map[string]func(period.Range) number{}
	for name, part := range parts {
		meaning := w.Mean(part)
		key := func(user string) string {
			values := make([]string, len(by))
			for i, dimension := range by {
				if values[i] = w.Value(dimension, user); dimension == "name" {
					values[i] = name
				}
			}
			return strings.Join(values, "|")
		}
		for _, user := range w.Users(func(string) bool { return true }) {
			if chosen != nil && !slices.Contains(chosen, w.Value("city", user)) {
				continue
			}
			within := s
			within.where.Holds = func(other string, f model.Frame) bool { return key(other) == key(user) && s.where.Holds(other, f) }
			rows[key(user)] = func(days period.Range) number { return w.over(meaning, within, model.Days(days)) }
			want[key(user)] = w.over(meaning, within, model.Days(s.days))
			if compare != "" {
				before[key(user)] = w.over(meaning, within, model.Days(earlier))
			}
		}
	}
	users := w.over(w.Mean(q), s, model.Days(s.days))
	request := service.BreakdownRequest{Query: q.String(), By: by, Only: spellChosen(chosen), Compare: compare, Scope: s.Scope}
	got, err := w.service.Breakdown(t.Context(), request)
	if answered(t, request, err, users) {
		users.compareNumber(t, "the users", got.Users)
		if compare != "" {
			compareEarlier(t, got.Compared, []period.Range{earlier})
			w.over(w.Mean(q), s, model.Days(earlier)).compareNumber(t, "the users before", *got.Previous)
			w.compareHeadline(t, *got.Headline, w.Mean(q), s)
			for _, row := range got.Rows {
				if over := rows[rowKey(row)]; over != nil && row.Finished != nil {
					over(got.Headline.Current.Days).compareNumber(t, "a row's finished days", *row.Finished)
					over(got.Headline.Comparable.Days).compareNumber(t, "a row's comparable days", *row.Comparable)
				}
			}
		}
		compareChosen(t, got, chosen)
		compareRows(t, got, want, before)
		w.conclude(t, got, s)
	}
}

// withName puts a name in the place of a query's families.
func withName(q query.Expr, name string) query.Expr {
	return query.Replace(q, func(e query.Expr) query.Expr {
		if _, ok := e.(query.Family); ok {
			return query.Name{Name: name}
		}
		return e
	})
}

func rowKey(row service.BreakdownRow) string {
	var values []string
	for _, value := range row.Values {
		values = append(values, orZero(value))
	}
	return strings.Join(values, "|")
}

func compareRows(t *rapid.T, got *service.BreakdownResult, want, before map[string]number) {
	var sizes []int64
	for _, row := range got.Rows {
		key := rowKey(row)
		if expected, ok := want[key]; ok {
			expected.compareNumber(t, key, row.Number)
		} else if row.State != service.Missing && (!got.Limited || orZero(row.Count) > 0) {
			t.Fatalf("the row %s is there twice, or has no users", key)
		}
		if expected, ok := before[key]; ok {
			expected.compareNumber(t, key+" before", *row.Previous)
		}
		compareRate(t, key, row.Share, row.Count, got.Users.Count)
		sizes = append(sizes, orZero(row.Count))
		delete(want, key)
	}
	for key, left := range want {
		if (left.shown() || before[key].shown()) && got.Users.Count != nil {
			t.Fatalf("there is no row for the %d users of %s", left.count, key)
		}
	}
	compareOrder(t, "rows", sizes)
}
