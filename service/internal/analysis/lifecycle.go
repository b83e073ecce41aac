package analysis

import (
	"context"
	"slices"

	"rollcall/service/internal/compile"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// LifecycleRequest asks where each period's users came from, and how many left.
type LifecycleRequest struct {
	Query string `form:"q,omitempty" arg:"" name:"q" help:"What counts as active."`
	Unit  string `form:"unit,omitempty" placeholder:"UNIT" help:"day (default), week or month."`
	Scope
}

// LifecycleResult is a point for each period, oldest first.
type LifecycleResult struct {
	Unit   period.Unit      `json:"unit"`
	Points []LifecyclePoint `json:"points"`
	// Latest is the Period of the point to lead with: the last finished one, or else the one under way.
	Latest string `json:"latest,omitempty"`
	Outcome
}

// LifecyclePoint is the users of one period by their stage.
type LifecyclePoint struct {
	Period string `json:"period"`
	// Days is the days that the period covers.
	Days period.Range `json:"days"`
	// New were never active before, Returning were in the period before too, and
	// Resurrected earlier but not then. Dormant were active then, and are not now.
	New         *int64 `json:"new"`
	Returning   *int64 `json:"returning"`
	Resurrected *int64 `json:"resurrected"`
	Dormant     *int64 `json:"dormant"`
	State       State  `json:"state"`
	// Unlike says why the period cannot be set against the one before, if it cannot.
	Unlike Unlike `json:"unlike,omitempty"`
	// Who asks for the users of each stage.
	Who struct{ New, Returning, Resurrected, Dormant CountRequest } `json:"-"`
}

func (r LifecycleRequest) value() Request { return r }

// Lifecycle divides each period's users into new, returning and resurrected, and counts those who went dormant.
func (s *Service) Lifecycle(ctx context.Context, request LifecycleRequest) (*LifecycleResult, error) {
	unit, err := chooseUnit(request.Unit)
	if err != nil {
		return nil, err
	}
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(unit))
	if err != nil {
		return nil, err
	}
	of, err := q.parseFramed(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	periods, err := periodsOf(q.days, unit)
	if err != nil {
		return nil, err
	}
	result := &LifecycleResult{Unit: unit, Points: make([]LifecyclePoint, len(periods))}
	stages := make([]struct{ fresh, returning, resurrected, dormant Number }, len(periods))
	for i, days := range periods {
		frame, last := compile.Days(days), compile.Days(unit.Of(days.From-1))
		now, then, earlier := q.Over(of, frame), q.Over(of, last), q.Before(of, days.From, unit)
		active := q.applyWhere(now, frame)
		arrived := q.AndNot(active, then)
		q.ask(&stages[i].fresh, q.AndNot(arrived, earlier), now)
		q.ask(&stages[i].returning, q.And(active, then), now, then)
		q.ask(&stages[i].resurrected, q.And(arrived, earlier), now, then)
		q.ask(&stages[i].dormant, q.AndNot(q.applyWhere(then, frame), now), now, then)

		point := &result.Points[i]
		point.Period, point.Days = unit.Label(days.From), days
		first, was := query.First{X: of.Expr, Unit: unit}, during(of.Expr, last)
		point.Who.New = q.who(days, q.withWhere(allOf(first, query.Not{X: was})))
		point.Who.Returning = q.who(days, q.withWhere(allOf(of.Expr, was)))
		point.Who.Resurrected = q.who(days, q.withWhere(allOf(of.Expr, query.Not{X: was}, query.Not{X: first})))
		point.Who.Dormant = q.who(days, q.withWhere(allOf(was, query.Not{X: of.Expr})))
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	c, wholes := q.comparer(of), make([]Point, len(stages))
	for i, s := range stages {
		point := &result.Points[i]
		point.New, point.Returning, point.Resurrected, point.Dormant = s.fresh.Count, s.returning.Count, s.resurrected.Count, s.dormant.Count
		point.State = s.fresh.State.with(s.returning.State).with(s.resurrected.State).with(s.dormant.State)
		both := Number{State: point.State}
		if point.State.known() {
			both.Count = new(OrZero(point.New) + OrZero(point.Returning) + OrZero(point.Resurrected) + OrZero(point.Dormant))
		}
		wholes[i] = pointOver(point.Days, both)
		point.Unlike = c.unlike(wholes[i], pointOver(unit.Of(point.Days.From-1), both), 0)
	}
	// Long after an event has stopped, every stage is 0, and the last period that has anyone says more.
	if last := lastWithUsers(wholes); last >= 0 {
		wholes = wholes[:last+1]
	}
	result.Latest = result.Points[c.latest(wholes)].Period
	return result, nil
}

func lastWithUsers(points []Point) int {
	for i, point := range slices.Backward(points) {
		if OrZero(point.Count) > 0 {
			return i
		}
	}
	return -1
}

// Table implements Result.
func (r *LifecycleResult) Table() table.Table {
	t := table.Headed("period", "new", "returning", "resurrected", "dormant", "state")
	for _, p := range r.Points {
		t.Add(table.Text(p.Period), table.Maybe(table.Count, p.New), table.Maybe(table.Count, p.Returning),
			table.Maybe(table.Count, p.Resurrected), table.Maybe(table.Count, p.Dormant), p.State.cell())
	}
	return t
}

func (r *LifecycleResult) lead(q *Question) Lead {
	names := []message.Message{
		message.Sense("lifecycle", "New"), message.Sense("lifecycle", "Returning"), message.Sense("lifecycle", "Resurrected"), message.Sense("lifecycle", "Dormant"),
	}
	stages := make([][]Point, len(names))
	for _, p := range r.Points {
		for i, count := range []*int64{p.New, p.Returning, p.Resurrected, p.Dormant} {
			n := Number{Count: count, State: p.State}
			if count == nil && p.State == Partial {
				n.State = Missing
			}
			stages[i] = append(stages[i], pointOver(p.Days, n))
		}
	}
	// Each stage also rests on the period before.
	before := func(days period.Range) period.Day { return period.Day(r.Unit.Of(days.From - 1).Len()) }
	c, latest := q.comparerOfAll(), slices.IndexFunc(r.Points, func(p LifecyclePoint) bool { return p.Period == r.Latest })
	lead := Lead{Charts: []Chart{timeChart(CountForm, stages[0])}}
	for i, name := range names {
		f := c.figure(name, CountForm, stages[i][latest], before(r.Points[latest].Days))
		f.steps = stepsOf(r.Unit)
		lead.Figures, lead.Charts[0].Lines = append(lead.Figures, f), append(lead.Charts[0].Lines, lineOf(name, stages[i]))
	}
	lead.find = func(like Figure, days period.Range) (Figure, bool) {
		return c.pointOn(stages[slices.IndexFunc(names, like.Label.Equal)], like, days, before(days))
	}
	return lead
}
