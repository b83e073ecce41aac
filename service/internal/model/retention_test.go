package model_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkRetention) }

// span is the offsets of a column, both included.
type span struct{ first, last int }

// retention is what a request means.
type retention struct {
	unit        period.Unit
	mode        service.RetentionMode
	columns     []span
	start, back model.Meaning
}

func (w *world) drawRetention(t *rapid.T) (retention, service.RetentionRequest) {
	modes := []service.RetentionMode{service.ReturnOn, service.ReturnOn, service.ReturnOnOrAfter, service.ReturnWithin, service.ReturnStreak}
	r, last := retention{unit: pick(t, "unit", units...), mode: modes[evenly(t, "mode", len(modes))]}, evenly(t, "periods", 5)
	request := service.RetentionRequest{Unit: string(r.unit), Mode: string(r.mode), Periods: fmt.Sprint(last)}
	switch {
	case r.mode == service.ReturnOn && rapid.Bool().Draw(t, "brackets"):
		for range 1 + last {
			first := evenly(t, "offset", 4)
			column := span{first, first + evenly(t, "width", 3)}
			r.columns, request.Brackets = append(r.columns, column), request.Brackets+fmt.Sprintf("%d-%d,", column.first, column.last)
		}
		request.Show = pick(t, "show", "", "lines")
	case r.unit == period.Daily && rarely(t, "lines", 4):
		request.Show, r.columns = "lines", []span{{1, 1}, {7, 7}, {30, 30}}
	default:
		for offset := range last + 1 {
			r.columns = append(r.columns, span{offset, offset})
		}
	}
	start, back := w.dated(t, min(2, w.depth())), w.dated(t, 1)
	if request.Return = back.String(); rarely(t, "default return", 4) {
		back = query.Name{Name: pick(t, "event", events...)}
		start, request.Return = pick[query.Expr](t, "start", query.First{X: back, Unit: period.Daily}, back), ""
	}
	request.Start, r.start, r.back = start.String(), w.Mean(start), w.Mean(back)
	return r, request
}

func (w *world) checkRetention(t *rapid.T) {
	r, request := w.drawRetention(t)
	s := w.scope(t, r.unit, reach[r.unit])
	if request.Scope = s.Scope; rarely(t, "by", 4) {
		request.By = "city"
	}
	cohorts := r.unit.Split(s.days)
	sizes, cells := w.cohorts(r, s)
	got, err := w.service.Retention(t.Context(), request)
	if !answered(t, request, err, slices.Concat(cells...)...) {
		return
	}
	compareCohorts(t, got.RetentionTable, r, cohorts, sizes, cells)
	for _, city := range w.values() {
		if request.By == "" {
			break
		}
		sizes, cells := w.cohorts(r, w.among(s, city))
		if i := slices.IndexFunc(got.Groups, func(g service.RetentionGroup) bool { return orZero(g.Value) == city }); i >= 0 {
			compareCohorts(t, got.Groups[i].RetentionTable, r, cohorts, sizes, cells)
		} else if slices.ContainsFunc(sizes, number.shown) {
			t.Fatalf("there is no group for %q", city)
		}
	}
	w.conclude(t, got, s)
}

func (w *world) cohorts(r retention, s scope) (sizes []number, cells [][]number) {
	for _, days := range r.unit.Split(s.days) {
		var row []number
		for _, column := range r.columns {
			row = append(row, w.cell(r, s, days, column))
		}
		sizes, cells = append(sizes, w.over(r.start, s, model.Days(days))), append(cells, row)
	}
	return sizes, cells
}

func (w *world) cell(r retention, s scope, days period.Range, column span) number {
	cohort := model.Days(days)
	at := func(offset int) model.Frame { return model.Days(r.unit.Of(r.unit.Add(days.From, offset))) }
	var (
		frames []model.Frame
		own    model.Basis
	)
	for offset := column.first; offset <= column.last; offset++ {
		frames, own = append(frames, at(offset)), own.With(r.back.Rests(at(offset)))
	}
	switch {
	case column.first == 0 || r.mode == service.ReturnOn:
	case r.mode == service.ReturnOnOrAfter:
		for offset := column.first + 1; at(offset).From <= w.Today(); offset++ {
			frames = append(frames, at(offset).Aside())
		}
	default:
		for offset := 1; offset < column.first; offset++ {
			frames = append(frames, at(offset))
		}
	}
	basis := r.start.Rests(cohort).With(s.where.Rests(cohort))
	for _, f := range frames {
		basis = basis.With(r.back.Rests(f))
	}
	count := w.Count(func(user string) bool {
		if !r.start.Holds(user, cohort) || !s.where.Holds(user, cohort) {
			return false
		}
		if r.mode == service.ReturnStreak {
			return !slices.ContainsFunc(frames, func(f model.Frame) bool { return !r.back.Holds(user, f) })
		}
		return slices.ContainsFunc(frames, func(f model.Frame) bool { return r.back.Holds(user, f) })
	})
	return number{count, basis.Allowed(own, r.start.Rests(cohort)), basis.Refused || !r.back.Framed()}
}

func compareCohorts(t *rapid.T, got service.RetentionTable, r retention, cohorts []period.Range, sizes []number, cells [][]number) {
	compareLength(t, "cohorts", len(got.Cohorts), len(cohorts))
	compareLength(t, "means", len(got.Mean), len(cells[0]))
	returned, of := make([]int64, len(got.Mean)), make([]int64, len(got.Mean))
	for i, cohort := range got.Cohorts {
		size := service.Point{Period: cohort.Period, Number: service.Number{Count: cohort.Size, State: cohort.State}}
		sizes[i].comparePoint(t, r.unit.Label(cohorts[i].From), size)
		compareLength(t, "cells", len(cohort.Cells), len(cells[i]))
		for j, cell := range cohort.Cells {
			what := fmt.Sprint(cohort.Period, " at ", cell.Offset)
			if (span{cell.Offset, max(cell.Offset, cell.Through)}) != r.columns[j] {
				t.Fatalf("%s goes through %d, want the offsets %v", what, cell.Through, r.columns[j])
			}
			cells[i][j].compare(t, what, cell.Count, cell.State)
			compareRate(t, what, cell.Rate, cell.Count, cohort.Size)
			if cell.State == service.Complete {
				returned[j], of[j] = returned[j]+cells[i][j].count, of[j]+sizes[i].count
			}
		}
	}
	for j, mean := range got.Mean {
		compareRate(t, fmt.Sprint("the mean at ", mean.Offset), mean.Rate, &returned[j], &of[j])
	}
}
