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

func (w *world) checkRetention(t *rapid.T) {
	unit, last := pick(t, "unit", units...), evenly(t, "periods", 5)
	s := w.scope(t, unit, reach[unit])
	request := service.RetentionRequest{Unit: string(unit), Periods: fmt.Sprint(last), Scope: s.Scope}
	startQuery, backQuery := w.dated(t, min(2, w.depth())), w.dated(t, 1)
	if request.Return = backQuery.String(); rarely(t, "default return", 4) {
		backQuery = query.Name{Name: pick(t, "event", events...)}
		startQuery, request.Return = pick[query.Expr](t, "start", query.First{X: backQuery, Unit: period.Daily}, backQuery), ""
	}
	request.Start = startQuery.String()
	start, back := w.Mean(startQuery), w.Mean(backQuery)

	cohorts := unit.Split(s.days)
	sizes, cells := make([]number, len(cohorts)), make([][]number, len(cohorts))
	for i, days := range cohorts {
		own := model.Days(days)
		sizes[i] = w.over(start, s, own)
		for offset := range last + 1 {
			later := model.Days(unit.Of(unit.Add(days.From, offset)))
			basis := start.Rests(own).With(s.where.Rests(own)).With(back.Rests(later))
			count := w.Count(func(user string) bool {
				return start.Holds(user, own) && s.where.Holds(user, own) && back.Holds(user, later)
			})
			cells[i] = append(cells[i], number{count, basis.Allowed(back.Rests(later), start.Rests(own)), basis.Refused || !back.Framed()})
		}
	}
	got, err := w.service.Retention(t.Context(), request)
	if answered(t, request, err, slices.Concat(cells...)...) {
		compareCohorts(t, got.RetentionTable, unit, cohorts, sizes, cells)
		compareOutcome(t, got.Outcome, s)
	}
}

func compareCohorts(t *rapid.T, got service.RetentionTable, unit period.Unit, cohorts []period.Range, sizes []number, cells [][]number) {
	compareLength(t, "cohorts", len(got.Cohorts), len(cohorts))
	compareLength(t, "means", len(got.Mean), len(cells[0]))
	returned, of := make([]int64, len(got.Mean)), make([]int64, len(got.Mean))
	for i, cohort := range got.Cohorts {
		size := service.Point{Period: cohort.Period, Number: service.Number{Count: cohort.Size, State: cohort.State}}
		sizes[i].comparePoint(t, unit.Label(cohorts[i].From), size)
		compareLength(t, "cells", len(cohort.Cells), len(cells[i]))
		for j, cell := range cohort.Cells {
			what := fmt.Sprint(cohort.Period, " at ", cell.Offset)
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
