package analysis

import (
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// FunnelOrderNote is among the notes of every funnel.
const FunnelOrderNote = "The order of events within a day is not known, so steps on the same day count as in order."

// A funnel whose steps have an event in common has one of these notes, or both.
const (
	FunnelRepeatNote = compile.RepeatNote
	FunnelSharedNote = compile.SharedNote
)

// FunnelRequest asks how many users take some steps in order.
type FunnelRequest struct {
	Steps  []string `form:"step,omitempty" name:"step" sep:"none" placeholder:"QUERY" help:"A step; give 2 to 10, in order."`
	Window string   `form:"window,omitempty" placeholder:"DAYS" help:"The most days from the first step to the last. Default: 14."`
	Split
	Scope
}

// FunnelResult is the users who reach each step.
type FunnelResult struct {
	Window int          `json:"window"`
	Steps  []FunnelStep `json:"steps"`
	// Groups has the steps of each value of By, a dimension or a property in braces. Those with the most users at the
	// first step come first. A property filters only that step, so a user can be in several of its groups.
	By     string        `json:"by,omitempty"`
	Groups []FunnelGroup `json:"groups,omitzero"`
	Outcome
}

// FunnelGroup is the funnel of the users with one value, or with none if that is nil.
type FunnelGroup struct {
	Value *string      `json:"value"`
	Steps []FunnelStep `json:"steps"`
}

// NameWords is the value as a table or a legend shows it.
func (g FunnelGroup) NameWords() message.Message { return wording.Value(g.Value) }

// FunnelStep is the users who took a step and all before it.
type FunnelStep struct {
	// Query is the step as it was asked, also in a group.
	Query string `json:"query"`
	Number
	// Rate is of the first step, and StepRate of the one before.
	Rate     *float64 `json:"rate"`
	StepRate *float64 `json:"step_rate"`
	// Dropped is the users who reached the step before, and not this one. The first has none.
	Dropped *Number `json:"dropped,omitempty"`
}

func (r FunnelRequest) value() Request { return r }

// Funnel counts the users who take the first step in the range, and each later one in order within the window.
// Of two steps that rest on the same one event, the later needs a later day.
func (s *Service) Funnel(ctx context.Context, request FunnelRequest) (*FunnelResult, error) {
	if n := len(input.NonBlank(request.Steps)); n < query.MinSteps || n > query.MaxSteps {
		return nil, fault.Invalid("step", "a funnel has %d to %d steps, not %d", query.MinSteps, query.MaxSteps, n)
	}
	window, err := input.WholeOf(period.Daily, "window", request.Window, query.DefaultWindow, 0, query.MaxWindow)
	if err != nil {
		return nil, err
	}
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(period.Daily))
	if err != nil {
		return nil, err
	}
	steps, err := q.parseAll(ctx, "step", request.Steps, q.parse)
	if err != nil {
		return nil, err
	}
	q.Remark(message.New(FunnelOrderNote))
	if input.Normalize(request.Window) != "" && !slices.ContainsFunc(steps[1:], (*compile.Query).Framed) {
		q.Remark(message.New("No step after the first happens on a particular day, so %s is not used.", message.Field("window")))
	}
	groups, err := q.groups(ctx, request.Split, q.days, period.Daily, subject{users: steps[0]})
	if err != nil {
		return nil, err
	}
	f := funnel{q, steps, window, q.Funnel(steps, compile.Days(q.days), window)}
	result := &FunnelResult{Window: window, By: request.name(groups)}
	if result.Steps, err = f.askSteps(ctx, group{}); err != nil {
		return nil, err
	}
	asked := make([]FunnelGroup, len(groups))
	for i, g := range groups {
		asked[i].Value = g.value
		if asked[i].Steps, err = f.askSteps(ctx, g); err != nil {
			return nil, err
		}
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	settleSteps(result.Steps)
	for _, g := range asked {
		settleSteps(g.Steps)
	}
	if result.By != "" {
		result.Groups = shownGroups(request.Split, asked, func(g FunnelGroup) int64 { return OrZero(g.Steps[0].Count) })
	}
	return result, nil
}

// funnel is a question with its steps.
type funnel struct {
	*Question
	steps  []*compile.Query
	window int
	// reached has, for each step, all the users who get that far.
	reached []compile.Set
}

// askSteps asks for the users of a group at each step. A dimension's are found among those who reached it. A property's
// have a first step of their own, and share with the other groups all that the plan does for the later ones.
func (f funnel) askSteps(ctx context.Context, g group) ([]FunnelStep, error) {
	frame, steps, reached := compile.Days(f.days), f.steps, f.reached
	if g.property != "" {
		first, err := f.filtered(ctx, subject{users: steps[0]}, g)
		if err != nil {
			return nil, err
		}
		steps = append([]*compile.Query{first.users}, steps[1:]...)
		reached = f.Funnel(steps, frame, f.window)
	}
	asked := make([]FunnelStep, len(steps))
	var before query.Expr
	for i, set := range reached {
		step, chain := &asked[i], funnelQuery(steps[:i+1], f.window)
		// A filtered step has its saved audiences written out, which a share link must not show.
		step.Query, step.Who = f.steps[i].Expr.String(), f.who(f.days, f.withWhere(chain), g.expr())
		f.ask(&step.Number, f.among(f.applyWhere(set, frame), g), reached[0])
		if i > 0 {
			step.Dropped = &Number{Who: f.who(f.days, f.withWhere(before), g.expr(), query.Not{X: chain})}
		}
		before = chain
	}
	return asked, f.failure()
}

// settleSteps works out the rates and the users who dropped out, once the steps have their counts.
func settleSteps(steps []FunnelStep) {
	for i := range steps {
		step, before := &steps[i], steps[max(0, i-1)]
		step.Rate, step.StepRate = Ratio(step.Count, steps[0].Count), Ratio(step.Count, before.Count)
		if i == 0 {
			continue
		}
		if step.Dropped.State, step.Dropped.Count = step.State, Difference(before.Count, step.Count); !before.State.known() {
			step.Dropped.State = before.State
		}
	}
}

// funnelQuery is the query for the users who take some steps.
func funnelQuery(steps []*compile.Query, window int) query.Expr {
	exprs := make([]query.Expr, len(steps))
	for i, step := range steps {
		exprs[i] = step.Expr
	}
	switch {
	case len(steps) == 1:
		return inAny(steps[0], period.Daily)
	case !slices.ContainsFunc(steps, (*compile.Query).Framed):
		return allOf(exprs...)
	}
	return query.Funnel{Steps: exprs, Window: window}
}

// Table implements Result. It has a row for each step; in a split result, the same again for each value.
func (r *FunnelResult) Table() table.Table {
	var t table.Table
	if r.By != "" {
		t.AddColumn(message.Text(r.By))
	}
	t.AddColumns("step", "count", "rate", "of the step before", "dropped", "state")
	if r.By == "" {
		addSteps(&t, r.Steps)
		return t
	}
	addSteps(&t, r.Steps, table.Words(message.New("(all)")))
	for _, g := range r.Groups {
		addSteps(&t, g.Steps, valueCell(g.Value))
	}
	return t
}

func addSteps(t *table.Table, steps []FunnelStep, group ...table.Cell) {
	for _, step := range steps {
		var dropped Number
		if step.Dropped != nil {
			dropped = *step.Dropped
		}
		t.Add(append(slices.Clone(group),
			table.Text(step.Query), step.cell(), table.Maybe(table.Rate, step.Rate), table.Maybe(table.Rate, step.StepRate), dropped.cell(), step.State.cell())...)
	}
}
