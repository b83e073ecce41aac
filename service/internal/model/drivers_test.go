package model_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() {
	analyses = append(analyses, (*world).checkDrivers)
	linkQuestions["drivers"] = []string{
		"start=signin&offset=3", "start=first(order)&return=signin and not order&offset=2&event=page:*&event=order and not register&event=days(signin) > 1&from=today-20d",
		"start=order and not register&return=active&unit=week",
	}
}

// drivers is what a request means.
type drivers struct {
	scope
	unit        period.Unit
	offset      int
	start, back model.Meaning
}

func (d drivers) later(cohort period.Range, offset int) model.Frame {
	return model.Days(d.unit.Of(d.unit.Add(cohort.From, offset)))
}

// window is a cohort's periods before the measured one.
func (d drivers) window(cohort period.Range) model.Frame {
	return model.Days(period.Range{From: cohort.From, To: d.later(cohort, d.offset).From - 1})
}

// rests is the basis of a cohort's start and return.
func (d drivers) rests(cohort period.Range) model.Basis {
	return d.start.Rests(model.Days(cohort)).With(d.where.Rests(model.Days(cohort))).With(d.back.Rests(d.later(cohort, d.offset)))
}

func (w *world) checkDrivers(t *rapid.T) {
	d := drivers{unit: pick(t, "unit", period.Daily, period.Daily, period.Weekly, period.Monthly), offset: 1}
	if d.scope = w.scope(t, d.unit, reach[d.unit]); d.unit == period.Daily {
		d.offset += evenly(t, "offset", 3)
	}
	start, back := w.dated(t, 1), w.dated(t, 1)
	d.start, d.back = w.Mean(start), w.Mean(back)
	request := service.DriversRequest{Start: start.String(), Return: back.String(), Unit: string(d.unit), Offset: fmt.Sprint(d.offset), Scope: d.Scope}
	refused, doubtful := !d.start.Framed() && !d.where.Framed() || !d.back.Framed(), d.rests(d.unit.Of(d.days.From)).Refused
	for range evenly(t, "candidates", 3) {
		candidate := w.dated(t, 1)
		if w.mayLookAhead(candidate) {
			continue
		}
		request.Events = append(request.Events, candidate.String())
		refused, doubtful = refused || !w.Mean(candidate).Framed(), doubtful || w.Mean(candidate).Rests(d.window(d.days)).Refused
	}
	got, err := w.service.Drivers(t.Context(), request)
	// A query that makes no sense in one period is refused only if there is a cohort to ask it of.
	if doubtful && err != nil && fault.From(err).Code == fault.InvalidQuery || !answered(t, request, err, number{refused: refused}) {
		return
	}
	if cohorts, sure := w.cohortsOfDrivers(t, d, got); sure && len(cohorts) > 0 {
		w.compareDrivers(t, d, got, cohorts)
		w.conclude(t, got, d.scope)
	}
}

// mayLookAhead reports whether a query has a function that a candidate may not have, or an audience that could hold one.
func (w *world) mayLookAhead(x query.Expr) (found bool) {
	query.Walk(x, func(x query.Expr) bool {
		switch x := x.(type) {
		case query.Funnel, query.After:
			found = true
		case query.Name:
			found = found || slices.Contains(w.audiences, x.Name)
		}
		return !found
	})
	return found
}

// cohortsOfDrivers lists the periods that count, unless the model cannot tell. Every one that is complete must be among them.
func (w *world) cohortsOfDrivers(t *rapid.T, d drivers, got *service.DriversResult) (cohorts []period.Range, sure bool) {
	counted := d.days
	if len(got.Counted) > 0 {
		counted = got.Counted[0]
	}
	sure = true
	for _, cohort := range d.unit.Split(d.days) {
		over, inside := d.later(cohort, d.offset).To < w.Today(), got.Cohort.Users.Count != nil && counted.Contains(cohort.From)
		surely, perhaps := d.rests(cohort).Lost()
		switch allowed := d.rests(cohort).Allowed(); {
		case inside && (!over || d.back.Rests(d.later(cohort, d.offset)).Allowed() == model.Future):
			t.Fatalf("%s counts before it can be measured", cohort)
		case !inside && over && allowed == model.Complete:
			t.Fatalf("%s is complete, and does not count", cohort)
		case inside && !surely:
			cohorts, sure = append(cohorts, cohort), sure && !perhaps
		}
	}
	if sure && got.Cohort.Users.Count != nil && (len(cohorts) == 0 || cohorts[0].From != counted.From || cohorts[len(cohorts)-1].To != counted.To) {
		t.Fatalf("%s is said to be counted, want the ends of %v", counted, cohorts)
	}
	return cohorts, sure
}

func (w *world) compareDrivers(t *rapid.T, d drivers, got *service.DriversResult, cohorts []period.Range) {
	periods := d.unit.Split(period.Range{From: cohorts[0].From, To: cohorts[len(cohorts)-1].To})
	compare := func(what string, side service.Retained, holds func(user string, cohort period.Range) bool) {
		count := func(retained bool) number {
			return number{states: model.Known, count: w.Count(func(user string) bool {
				first := slices.IndexFunc(periods, func(days period.Range) bool {
					return d.start.Holds(user, model.Days(days)) && d.where.Holds(user, model.Days(days))
				})
				return first >= 0 && slices.Contains(cohorts, periods[first]) && holds(user, periods[first]) &&
					(!retained || d.back.Holds(user, d.later(periods[first], d.offset)))
			})}
		}
		count(false).compareNumber(t, what, side.Users)
		count(true).compareNumber(t, "the retained of "+what, side.Retained)
		compareRate(t, what, side.Rate, side.Retained.Count, side.Users.Count)
	}
	compare("the cohort", got.Cohort, func(string, period.Range) bool { return true })
	for _, driver := range slices.Concat(got.Drivers, got.LeftOut) {
		expr, err := query.Parse(driver.Event)
		must(t, err)
		var (
			event = w.Mean(expr)
			basis model.Basis
		)
		for _, cohort := range cohorts {
			basis = basis.With(event.Rests(d.window(cohort)))
		}
		if lost, _ := basis.Lost(); driver.Verdict != service.DriverUnknown && lost || driver.Verdict == service.DriverUnknown && basis.Allowed() == model.Complete {
			t.Fatalf("%s is %s, and rests on %+v", driver.Event, driver.Verdict, basis)
		} else if driver.Verdict == service.DriverUnknown {
			continue
		}
		did := func(user string, cohort period.Range) bool { return event.Holds(user, d.window(cohort)) }
		compare("those with "+driver.Event, driver.With, did)
		compare("those without "+driver.Event, driver.Without, func(user string, cohort period.Range) bool { return !did(user, cohort) })
	}
}
