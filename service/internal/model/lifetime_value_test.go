package model_test

import (
	"fmt"
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { metrics = append(metrics, (*shop).checkLifetimeValue) }

// lifetimeValue is what a retention with a metric means.
type lifetimeValue struct {
	retention
	measure model.Measure
}

func (w *shop) checkLifetimeValue(t *rapid.T) {
	event, first := pick(t, "event", w.counting()...), pick(t, "first event", w.keeping()...)
	measure, unit := w.measure(t, event), pick(t, "unit", period.Daily, period.Daily, period.Weekly)
	start := pick(t, "start", w.ofOneEvent(t, first), query.Expr(query.First{X: query.Name{Name: first}, Unit: period.Daily}))
	s := w.scope(t, unit, 4)
	request := service.RetentionRequest{Start: start.String(), Metric: measure.String(), Unit: string(unit), Periods: "2", Scope: s.Scope}
	r := lifetimeValue{retention{unit, service.ReturnOn, []span{{0, 0}, {1, 1}, {2, 2}}, w.Mean(start), w.Mean(measure.X)}, w.Measure(measure)}
	request.Return = measure.X.String()
	if rarely(t, "brackets", 3) {
		request.Periods, request.Brackets, r.columns = "", "1,2-3", []span{{1, 1}, {2, 3}}
	}
	if rarely(t, "by", 2) {
		request.By = w.by(t, first)
	}
	_, cells := w.cohorts(r.retention, s)
	got, err := w.service.Retention(t.Context(), request)
	if !answered(t, request, err, slices.Concat(cells...)...) {
		return
	}
	w.compareLifetimeValues(t, got.RetentionTable, r, s)
	groups := w.groups(request.By, s)
	for _, table := range got.Groups { // a property filters only the start
		g := groups[orZero(table.Value)]
		r.start = w.Mean(g.query(start))
		t.Logf("the group %q", orZero(table.Value))
		w.compareLifetimeValues(t, table.RetentionTable, r, g.scope)
	}
	w.conclude(t, got, s)
}

func (w *shop) compareLifetimeValues(t *rapid.T, got service.RetentionTable, r lifetimeValue, s scope) {
	cohorts := r.unit.Split(s.days)
	compareLength(t, "cohorts", len(got.Cohorts), len(cohorts))
	for j, column := range r.columns {
		pooled, pooledSize := new(big.Rat), int64(0)
		for i, days := range cohorts {
			cohort, cell := model.Days(days), got.Cohorts[i].Cells[j]
			member := func(user string) bool { return r.start.Holds(user, cohort) && s.where.Holds(user, cohort) }
			offsets := func(first int) model.Frame {
				return model.Days(period.Range{From: r.unit.Add(days.From, first), To: r.unit.Of(r.unit.Add(days.From, column.last)).To})
			}
			basis := r.start.Rests(cohort).With(s.where.Rests(cohort)).With(r.measure.Rests(offsets(0)))
			own := figure{value: w.Sum(r.measure, offsets(column.first), member), states: basis.Allowed(r.measure.Rests(offsets(column.first)), r.start.Rests(cohort))}
			what := fmt.Sprint(got.Cohorts[i].Period, " at ", cell.Offset)
			own.compare(t, what, cell.Value, cell.State)
			running, size := w.Sum(r.measure, offsets(0), member), w.Count(member)
			figure{value: quotient(running, size), states: own.states}.compare(t, what+" per user", cell.PerUser, cell.State)
			if cell.Count != nil {
				number{count: w.cell(r.retention, s, days, column).count, states: model.Known}.compareCount(t, what+" in users", cell.Count)
			}
			if cell.State == service.Complete {
				pooled, pooledSize = pooled.Add(pooled, running), pooledSize+size
			}
		}
		compareValue(t, fmt.Sprint("the mean per user at ", column.first), got.Mean[j].PerUser, quotient(pooled, pooledSize))
	}
}
