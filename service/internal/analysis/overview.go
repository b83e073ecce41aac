package analysis

import (
	"context"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/table"
)

// OverviewRequest asks for the headline numbers of a query, and its users per day.
type OverviewRequest struct {
	Query string `form:"q,omitempty" arg:"" name:"q" help:"Who to count, usually an event."`
	Scope
}

// OverviewResult is the day, week and month that hold To, and a point for each day of the range.
type OverviewResult struct {
	Headlines []Headline `json:"headlines"`
	Points    []Point    `json:"points"`
	// Users counts each user of the whole range once.
	Users Number `json:"users"`
	Outcome
}

// Headline sets a day, week or month against the one before.
type Headline struct {
	Unit period.Unit `json:"unit"`
	// Current runs from the start of the period to To.
	Current Point `json:"current"`
	// Previous is the whole period before.
	Previous Point `json:"previous"`
	// Comparable is as many days of the period before as Current has.
	Comparable Point `json:"comparable"`
	// Change is Current over Comparable, less 1.
	Change *float64 `json:"change"`
}

func (r OverviewRequest) value() Request { return r }

// Overview gives the headline numbers of a query, and its users per day.
func (s *Service) Overview(ctx context.Context, request OverviewRequest) (*OverviewResult, error) {
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(period.Daily))
	if err != nil {
		return nil, err
	}
	of, err := q.parseDated(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	result := &OverviewResult{Headlines: []Headline{{Unit: period.Daily}, {Unit: period.Weekly}, {Unit: period.Monthly}}}
	days, err := split(q.days, period.Daily)
	if err != nil {
		return nil, err
	}
	result.Points = make([]Point, len(days))
	for i, day := range days {
		q.askPoint(&result.Points[i], of, period.Daily, day)
	}
	q.askOver(&result.Users, of, q.days)
	for i := range result.Headlines {
		h := &result.Headlines[i]
		current := period.Range{From: h.Unit.Of(q.days.To).From, To: q.days.To}
		previous := h.Unit.Of(current.From - 1)
		comparable := previous
		if current != h.Unit.Of(current.From) {
			comparable.To = min(previous.To, previous.From+current.To-current.From)
		}
		q.askPoint(&h.Current, of, h.Unit, current)
		q.askPoint(&h.Previous, of, h.Unit, previous)
		q.askPoint(&h.Comparable, of, h.Unit, comparable)
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	for i, h := range result.Headlines {
		result.Headlines[i].Change = change(h.Current.Count, h.Comparable.Count)
	}
	return result, nil
}

func (q *Question) askPoint(into *Point, of *compile.Query, unit period.Unit, days period.Range) {
	into.Period, into.Days = unit.Label(days.From), days
	q.askOver(&into.Number, of, days)
}

// Table implements Result. After the days come the last two weeks and months, the later of each ending on To.
func (r *OverviewResult) Table() table.Table {
	t := table.New("period", "users", "state", "unit", "from", "to")
	add := func(unit period.Unit, point Point) {
		t.Add(table.Text(point.Period), point.cell(), point.State.cell(),
			table.Text(string(unit)), table.Text(point.Days.From.String()), table.Text(point.Days.To.String()))
	}
	for _, point := range r.Points {
		add(period.Daily, point)
	}
	for _, h := range r.Headlines[1:] {
		add(h.Unit, h.Previous)
		add(h.Unit, h.Current)
	}
	return t
}
