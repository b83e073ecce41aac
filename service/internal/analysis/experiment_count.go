package analysis

import (
	"context"

	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/stats"
	"rollcall/service/period"
	"rollcall/service/query"
)

// experiment is one on its way to an answer. Of goal, measure and exposure, those that were not asked are nil.
type experiment struct {
	*Question
	result *ExperimentResult
	arms   []*arm
	// control is nil until the arms are arranged, unless the request names it.
	control *arm
	// byValue says that the arms are the values of a dimension.
	byValue        bool
	goal, exposure *compile.Query
	measure        *compile.Measure
}

// arm is an Arm with what it is worked out from.
type arm struct {
	Arm
	query *compile.Query
	// optional marks a value that nobody has asked for by name, and holders counts those who have it and match where.
	optional bool
	holders  int64

	users, converted, total Number
	holderCounter           engine.Counter
	moments                 engine.Moments
	// mean is set if the metric is known and the arm has users.
	mean *stats.Mean
}

// observation is whom an experiment counts, whatever their arm, and what they did while they counted.
type observation struct {
	// counted and pending are nil without an exposure: everyone then counts, for the whole range.
	counted, pending *compile.Set
	converted        compile.Set
	// goalDays and metricDays are what the goal and the pooled totals rest on.
	goalDays, metricDays compile.Set
	// countedTerms and pendingTerms narrow a query to those sets, and during is a query for those who matched another while they counted.
	countedTerms, pendingTerms []query.Expr
	during                     func(query.Expr) query.Expr
}

func (e *experiment) observeRange() observation {
	o, frame := observation{during: func(x query.Expr) query.Expr { return x }}, compile.Days(e.days)
	if e.goal != nil {
		o.converted = e.Over(e.goal, frame)
		o.goalDays = o.converted
	}
	if e.measure != nil {
		o.metricDays = e.Pool(e.measure, frame, nil)
	}
	return o
}

// observeWindows follows each user for the window from their first day of exposure.
func (e *experiment) observeWindows() observation {
	e.endByToday()
	var outcomes []*compile.Query
	if e.goal != nil {
		outcomes = append(outcomes, e.goal)
	}
	if e.measure != nil {
		outcomes = append(outcomes, e.measure.Doers)
	}
	rest := period.Day(e.result.Window - 1)
	ended := period.Range{From: e.days.From, To: min(e.days.To, e.Logged(outcomes...).To-rest)}
	o := observation{counted: new(compile.Set), pending: new(compile.Set)}
	// cohorts has, for each day of ended, the users who were first exposed on it.
	var cohorts []compile.Entry
	for _, entry := range e.Firsts(e.exposure, compile.Days(e.days), period.Daily) {
		if entry.Days.From > ended.To {
			*o.pending = e.Or(*o.pending, entry.Users)
			continue
		}
		*o.counted = e.Or(*o.counted, entry.Users)
		if cohorts = append(cohorts, entry); e.goal != nil {
			goal := e.Over(e.goal, compile.Sliding(period.Range{From: entry.Days.From, To: entry.Days.From + rest}))
			o.converted, o.goalDays = e.Or(o.converted, e.And(entry.Users, goal)), e.Or(o.goalDays, goal)
		}
	}
	if e.measure != nil && len(cohorts) > 0 {
		o.metricDays = e.poolWindows(cohorts)
	}
	if len(cohorts) == 0 { // nobody counts, as far as the days of the exposure are known
		*o.counted = e.AndNot(*o.pending, *o.pending)
	}
	exposed, countedTerm := inAny(e.exposure, period.Daily), query.Expr(query.Not{X: query.All{}})
	o.during = func(query.Expr) query.Expr { return countedTerm }
	if len(cohorts) > 0 {
		countedTerm = during(exposed, compile.Days(ended))
		o.during = func(x query.Expr) query.Expr {
			return during(query.After{Start: e.exposure.Expr, X: x, To: int(rest), Unit: period.Daily}, compile.Days(ended))
		}
	}
	o.countedTerms, o.pendingTerms = []query.Expr{countedTerm}, []query.Expr{exposed, query.Not{X: countedTerm}}
	return o
}

// poolWindows goes through each day's totals once, for the users whose window holds that day.
func (e *experiment) poolWindows(cohorts []compile.Entry) (days compile.Set) {
	if !e.measure.Doers.Framed() {
		return e.Pool(e.measure, compile.Days(e.days), nil)
	}
	for _, day := range e.inWindow(cohorts, period.Daily, e.result.Window) {
		days = e.Or(days, e.Pool(e.measure, compile.Days(day.Days), &day.Users))
	}
	return days
}

// count gives the arms their counts and sums, and the result its outcome.
func (e *experiment) count(ctx context.Context) error {
	observe := e.observeRange
	if e.exposure != nil {
		observe = e.observeWindows
	}
	o, frame := observe(), compile.Days(e.days)
	var (
		once, twice compile.Set
		// earlier has the arms so far, and overlaps where each meets those before it.
		earlier, overlaps []query.Expr
	)
	for _, a := range e.arms {
		holders := e.Over(a.query, frame)
		members := e.applyWhere(holders, frame)
		a.holderCounter = e.Plan().Count(members.Node)
		e.askArm(a, e.narrow(o.counted, members), holders, o)
		if len(earlier) > 0 {
			overlaps = append(overlaps, allOf(a.query.Expr, query.Join(query.Or, earlier...)))
		}
		once, twice, earlier = e.Or(once, members), e.Or(twice, e.And(once, members)), append(earlier, a.query.Expr)
	}
	r, everyone := e.result, e.narrow(o.counted, once)
	r.Overlap.Who = e.whoAmong(query.Join(query.Or, overlaps...), o.countedTerms...)
	e.ask(&r.Overlap, e.narrow(o.counted, twice))
	// The pending users are counted aside, since their days, which are not over, are no part of the answer's state.
	var pending engine.Counter
	if o.pending != nil {
		pending = e.Plan().Count(e.And(once, *o.pending).Node)
		r.Pending = &Number{State: Partial, Who: e.whoAmong(query.Join(query.Or, earlier...), o.pendingTerms...)}
	}
	answer, err := e.run(ctx)
	if err != nil {
		return err
	}
	if r.Outcome = e.settle(answer); r.Pending != nil {
		r.Pending.Count = new(answer.Count(pending))
	}
	judge := e.Judge(answer)
	lost := func(days compile.Set) bool { return judge.Verdict(everyone).Lost() || judge.Verdict(days).Lost() }
	r.GoalLost, r.MetricLost = e.goal != nil && lost(o.goalDays), e.measure != nil && lost(o.metricDays)
	for _, a := range e.arms {
		a.fill(answer)
	}
	return nil
}

func (e *experiment) whoAmong(users query.Expr, terms ...query.Expr) CountRequest {
	return e.who(e.days, append([]query.Expr{e.withWhere(users)}, terms...)...)
}

func (e *experiment) askArm(a *arm, users, holders compile.Set, o observation) {
	e.ask(&a.users, users, holders)
	a.Who.Users = e.whoAmong(a.query.Expr, o.countedTerms...)
	doing := func(x query.Expr) CountRequest { return e.whoAmong(a.query.Expr, o.during(x)) }
	if e.goal != nil {
		e.ask(&a.converted, e.And(users, o.converted), holders, users, o.goalDays)
		a.Who.Converted = doing(e.goal.Expr)
	}
	if e.measure != nil {
		e.ask(&a.total, e.And(users, o.metricDays), holders, users, o.metricDays)
		a.moments, a.Who.Doers = e.Plan().Moments(users.Node), doing(e.measure.Doers.Expr)
	}
}

func (a *arm) fill(answer *engine.Answer) {
	a.holders, a.Users, a.State = answer.Count(a.holderCounter), a.users.Count, a.users.State.with(a.converted.State).with(a.total.State)
	a.Converted, a.Rate, a.Mean = a.converted.Count, Ratio(a.converted.Count, a.Users), null
	if a.total.State == "" {
		return
	}
	if a.Sum = null; !a.total.State.known() || a.Users == nil {
		return
	}
	doers, sum, squares := answer.Moments(a.moments)
	if a.Doers, a.Sum = &doers, ValueOf(sum); *a.Users > 0 {
		a.Mean, a.mean = perUser(sum, *a.Users), new(stats.MeanOf(*a.Users, sum, squares))
	}
}
