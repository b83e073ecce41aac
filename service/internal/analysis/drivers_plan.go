package analysis

import (
	"context"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/query"
)

// driversPlan is the cohort in one plan, and the candidates that the plan tries on it.
type driversPlan struct {
	*drivers
	cohort          Retained
	users, retained compile.Set
	// byCohort has each cohort's users with their window, and byPeriod each period with the users in whose window it lies.
	byCohort, byPeriod []compile.Entry
	// joined, returned and gaps are the terms of the queries behind the numbers.
	joined, returned query.Expr
	gaps             []query.Expr
	tried            []*triedDriver
}

// triedDriver is a driver whose counts are still to come.
type triedDriver struct {
	Driver
	expr query.Expr
	// own rests on the candidate's own days alone, and did on the cohort's too.
	own, did compile.Set
}

// candidatesPerLookup is how many candidates have their records read together.
const candidatesPerLookup = 100

// count fills in the result's cohort and outcome, and returns every candidate with its counts. It takes as many plans as they need.
func (d *drivers) count(ctx context.Context, result *DriversResult) (tried []Driver, err error) {
	var state State
	for len(d.cohorts) > 0 {
		p := d.askCohort()
		if err := p.askCandidates(ctx, d.candidates[len(tried):]); err != nil {
			return nil, err
		}
		answer, err := d.run(ctx)
		if err != nil {
			return nil, err
		}
		// Some losses show only when the data is read, so the cohorts are judged afterwards.
		if judge := d.Judge(answer); d.dropUnsound(judge) {
			tried, state = nil, ""
		} else {
			d.fill(answer)
			p.cohort.Rate = Ratio(p.cohort.Retained.Count, p.cohort.Users.Count)
			result.Cohort, state = p.cohort, state.with(p.cohort.Retained.State)
			for _, t := range p.tried {
				if tried = append(tried, p.settleDriver(t, judge)); t.With.Retained.State.known() {
					state = state.with(t.With.Retained.State)
				}
			}
			if len(tried) == len(d.candidates) {
				break
			}
		}
		if err := d.beginAnotherPlan(ctx); err != nil {
			return nil, err
		}
	}
	if len(d.cohorts) == 0 {
		if state = Future; d.unsound > 0 {
			state = Missing
		}
		result.Cohort = unknownUsers(state)
	}
	d.asked = nil // each plan has filled in its own numbers
	result.Outcome = d.settle(nil)
	result.State = state
	d.describeCohorts(&result.Outcome)
	return tried, d.failure()
}

func unknownUsers(state State) Retained {
	return Retained{Users: Number{State: state}, Retained: Number{State: state}}
}

// beginAnotherPlan binds the queries anew, since they remember their sets in the last plan.
func (d *drivers) beginAnotherPlan(ctx context.Context) (err error) {
	d.asked = nil
	d.NextPlan()
	if d.joining, err = d.Bind(ctx, "start", d.joining.Expr); err != nil {
		return err
	}
	d.back, err = d.Bind(ctx, "return", d.back.Expr)
	return err
}

// askCohort begins a plan. Each has the cohort's counts, so that the two sides of a driver are of one reading.
func (d *drivers) askCohort() *driversPlan {
	p := &driversPlan{drivers: d, joined: inAny(d.joining, d.unit), returned: d.after(d.back.Expr, d.offset, d.offset), gaps: d.outsideGaps()}
	began := map[period.Day]compile.Set{}
	for _, entry := range d.Firsts(d.joining, compile.Days(d.span()), d.unit) {
		began[entry.Days.From] = entry.Users
	}
	for _, days := range d.cohorts {
		users := began[days.From]
		p.users = d.Or(p.users, users)
		p.byCohort = append(p.byCohort, compile.Entry{Days: d.window(days), Users: users})
		p.retained = d.Or(p.retained, d.And(users, d.Over(d.back, compile.Days(d.measured(days)))))
	}
	p.byPeriod = d.inWindow(p.byCohort, d.unit, d.offset)
	p.cohort.Users.Who, p.cohort.Retained.Who = p.whoAmong(p.joined), p.whoAmong(p.returned)
	d.ask(&p.cohort.Users, p.users)
	d.ask(&p.cohort.Retained, p.retained)
	return p
}

// reach is the days on which the candidates are looked for.
func (d *drivers) reach() period.Range {
	return period.Range{From: d.cohorts[0].From, To: d.window(d.cohorts[len(d.cohorts)-1]).To}
}

func (p *driversPlan) whoAmong(terms ...query.Expr) CountRequest {
	return p.who(p.span(), append(terms, p.gaps...)...)
}

// askCandidates asks for the first of some candidates, and for more while the plan is less than half full.
func (p *driversPlan) askCandidates(ctx context.Context, candidates []query.Expr) error {
	for i, expr := range candidates {
		if size := p.Plan().Size(); i > 0 && (size.Inputs > compile.MaxInputs/2 || size.Sets > compile.MaxSets/2 || size.Steps > compile.MaxSteps/4) {
			break
		}
		if i%candidatesPerLookup == 0 {
			if _, err := p.Bind(ctx, "event", query.Join(query.Or, firstFew(candidates[i:], candidatesPerLookup)...)); err != nil {
				return err
			}
		}
		candidate, err := p.Bind(ctx, "event", expr)
		if err != nil {
			return err
		}
		t := &triedDriver{Driver: Driver{Event: expr.String(), IsReturn: p.isReturn(expr)}, expr: expr}
		windows, frame := p.byPeriod, compile.Days
		if !candidate.Unions() { // such as days(read) >= 3, which is about all of a cohort's window at once
			if windows = p.byCohort; p.unit == period.Daily && p.offset > 1 {
				frame = compile.Sliding
			}
		}
		for _, window := range windows {
			done := p.Over(candidate, frame(window.Days))
			t.own, t.did = p.Or(t.own, done), p.Or(t.did, p.And(window.Users, done))
		}
		p.ask(&t.With.Users, t.did)
		p.ask(&t.With.Retained, p.And(t.did, p.retained))
		p.tried = append(p.tried, t)
	}
	return nil
}

// isReturn reports whether a candidate is the return, or an event that the return names by itself or by its family.
func (d *drivers) isReturn(candidate query.Expr) bool {
	name, named := candidate.(query.Name)
	found := candidate.String() == d.back.Expr.String()
	query.Walk(d.back.Expr, func(x query.Expr) bool {
		switch x := x.(type) {
		case query.Name:
			found = found || named && x.Name == name.Name
		case query.Filtered:
			found = found || named && x.Event == name.Name
		case query.Family:
			found = found || named && strings.HasPrefix(name.Name, x.Prefix)
		}
		return !found
	})
	return found
}

// settleDriver works out the other side of a driver from its counts and the cohort's. With any of its days unknown, so are both sides.
func (p *driversPlan) settleDriver(t *triedDriver, judge *compile.Judge) Driver {
	switch verdict := judge.Verdict(t.own); {
	case verdict.Lost():
		t.With, t.Without = unknownUsers(Missing), unknownUsers(Missing)
	case verdict.Unimported():
		t.With, t.Without = unknownUsers(Future), unknownUsers(Future)
	default:
		did := p.after(t.expr, 0, p.offset-1)
		rest := func(all, with Number, terms query.Expr) Number {
			return Number{Count: Difference(all.Count, with.Count), State: with.State, Who: p.whoAmong(terms, query.Not{X: did})}
		}
		t.With.Users.Who, t.With.Retained.Who = p.whoAmong(did), p.whoAmong(p.returned, did)
		t.Without = Retained{Users: rest(p.cohort.Users, t.With.Users, p.joined), Retained: rest(p.cohort.Retained, t.With.Retained, p.returned)}
		t.With.Rate, t.Without.Rate = Ratio(t.With.Retained.Count, t.With.Users.Count), Ratio(t.Without.Retained.Count, t.Without.Users.Count)
	}
	return t.Driver
}
