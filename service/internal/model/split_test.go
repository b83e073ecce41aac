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

func init() {
	metrics = append(metrics, (*shop).checkMetricTrend, (*shop).checkMetricBreakdown)
}

// group is one row or series of a split: the users of a city, or the occurrences of a property's value.
type group struct {
	scope
	condition query.Expr
}

// groups splits by nothing, by city, or by a property in braces. The key is empty for no value.
func (w *shop) groups(by string, s scope) map[string]group {
	groups := map[string]group{"": {scope: s}}
	if property := strings.Trim(by, "{}"); property != by {
		groups[""] = group{s, query.Not{X: query.Has{Dimension: property}}}
		for _, value := range propertyValues {
			groups[value] = group{s, query.Match{Dimension: property, Values: []query.Value{{Text: value}}}}
		}
	} else if by != "" {
		for _, city := range w.values() {
			groups[city] = group{scope: w.among(s, city)}
		}
	}
	return groups
}

// query filters every event of a query.
func (g group) query(q query.Expr) query.Expr {
	if g.condition == nil {
		return q
	}
	if first, ok := q.(query.First); ok { // those whose first day had the value
		return query.Tally{X: query.Join(query.And, first, g.query(first.X)), Unit: period.Daily, Test: query.Test{Comparison: query.AtLeast, N: 1}}
	}
	return query.Replace(q, func(e query.Expr) query.Expr {
		switch e := e.(type) {
		case query.Name:
			if slices.Contains(events, e.Name) {
				return query.Filtered{Event: e.Name, Condition: g.condition}
			}
		case query.Filtered:
			return query.Filtered{Event: e.Event, Condition: query.Join(query.And, e.Condition, g.condition)}
		}
		return e
	})
}

func (g group) metric(metric query.Metric) query.Metric {
	switch e := metric.(type) {
	case query.Users:
		return query.Users{X: g.query(e.X)}
	case query.Measure:
		return query.Measure{X: g.query(e.X), Amount: e.Amount}
	case query.Negative:
		return query.Negative{X: g.metric(e.X)}
	case query.Arithmetic:
		return query.Arithmetic{Operation: e.Operation, Left: g.metric(e.Left), Right: g.metric(e.Right)}
	}
	return metric
}

// by draws a dimension, or one of an event's properties.
func (w *shop) by(t *rapid.T, event string) string {
	if properties := w.Keeps(event).Properties; len(properties) > 0 && !rarely(t, "by city", 3) {
		return "{" + pick(t, "property", properties...) + "}"
	}
	return "city"
}

// ofOneEvent draws a query that a property of the event can split.
func (w *shop) ofOneEvent(t *rapid.T, event string) query.Expr {
	name := query.Name{Name: event}
	return pick[query.Expr](t, "query", name, w.ofOccurrences(t, event), query.Join(query.And, name, query.Not{X: query.Name{Name: "vip"}}))
}

func (w *shop) metricOfOneEvent(t *rapid.T) (query.Metric, string) {
	event := pick(t, "event", w.counting()...)
	return w.metric(t, 1, event, func() query.Expr { return w.ofOneEvent(t, event) }), event
}

func (w *shop) checkMetricTrend(t *rapid.T) {
	metric, event := w.metricOfOneEvent(t)
	unit := pick(t, "unit", period.Daily, period.Daily, period.Weekly, period.Monthly, period.Hourly)
	w.compareMetricTrend(t, metric, w.scope(t, unit, min(4, reach[unit])), unit, pick(t, "by", "", w.by(t, event)))
}

func (w *shop) compareMetricTrend(t *rapid.T, metric query.Metric, s scope, unit period.Unit, by string) {
	labels, frames := w.frames(s.days, unit)
	want, refused := map[string][]figure{}, false
	for value, g := range w.groups(by, s) {
		for _, f := range frames {
			point := w.figure(g.metric(metric), g.scope, f)
			want[value], refused = append(want[value], point), refused || point.refused
		}
	}
	request := service.TrendRequest{Metrics: []string{metric.String()}, Unit: string(unit), Scope: s.Scope}
	request.By = by
	got, err := w.service.Trend(t.Context(), request)
	if !answered(t, request, err, number{refused: refused}) {
		return
	}
	for _, series := range got.Series {
		value := orZero(series.Value)
		compareLength(t, "points of "+value, len(series.Points), len(want[value]))
		for i, p := range series.Points {
			want[value][i].compare(t, value+" in "+labels[i], p.Value, p.State)
		}
		delete(want, value)
	}
	for value, points := range want {
		if by == "" || isMeasure(metric) && slices.ContainsFunc(points, figure.shown) {
			t.Fatalf("there is no series for %q", value)
		}
	}
	compareOutcome(t, got.Outcome, s)
}

// isMeasure is false for a metric that may be other than 0 where nobody did anything.
func isMeasure(metric query.Metric) bool {
	_, is := metric.(query.Measure)
	return is
}

func (w *shop) checkMetricBreakdown(t *rapid.T) {
	metric, event := w.metricOfOneEvent(t)
	s, by := w.scope(t, period.Daily, 5), w.by(t, event)
	frame, want := model.Days(s.days), map[string]figure{}
	for value, g := range w.groups(by, s) {
		want[value] = w.figure(g.metric(metric), g.scope, frame)
	}
	whole := w.figure(metric, s, frame)
	request := service.BreakdownRequest{Metric: metric.String(), By: []string{by}, Scope: s.Scope}
	got, err := w.service.Breakdown(t.Context(), request)
	if !answered(t, request, err, number{refused: want[""].refused}) {
		return
	}
	whole.compare(t, "the whole", got.Users.Value, got.Users.State)
	for _, row := range got.Rows {
		want[rowKey(row)].compare(t, "the row "+rowKey(row), row.Value, row.State)
		delete(want, rowKey(row))
	}
	for value, left := range want {
		if isMeasure(metric) && left.shown() {
			t.Fatalf("there is no row for the %s of %q", left.value.FloatString(6), value)
		}
	}
	w.conclude(t, got, s)
}

// checkQueryByProperty splits users, of whom one can be in several rows.
func (w *shop) checkQueryByProperty(t *rapid.T) {
	event := pick(t, "event", w.keeping()...)
	q, by, s := w.ofOneEvent(t, event), w.by(t, event), w.scope(t, period.Daily, 5)
	want := map[string]number{}
	for value, g := range w.groups(by, s) {
		want[value] = w.over(w.Mean(g.query(q)), g.scope, model.Days(s.days))
	}
	request := service.BreakdownRequest{Query: q.String(), By: []string{by}, Scope: s.Scope}
	got, err := w.service.Breakdown(t.Context(), request)
	if !answered(t, request, err, want[""]) {
		return
	}
	w.over(w.Mean(q), s, model.Days(s.days)).compareNumber(t, "the users", got.Users)
	for _, row := range got.Rows {
		want[rowKey(row)].compareNumber(t, "the row "+rowKey(row), row.Number)
		delete(want, rowKey(row))
	}
	for value, left := range want {
		if _, threshold := q.(query.Threshold); !threshold && left.shown() { // those who did nothing pass some thresholds
			t.Fatalf("there is no row for the %d users of %q", left.count, value)
		}
	}
	w.conclude(t, got, s)
}
