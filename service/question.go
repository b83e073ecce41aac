package service

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/period"
	"rollcall/service/query"
)

// question is one request on its way to an answer. An analysis parses its queries,
// asks for every number it will show, and has them all answered in one pass over
// the bitmaps.
type question struct {
	*compile.Compiler
	engine *engine.Engine
	days   period.Range
	// where is nil without that parameter.
	where *compile.Query
	asked []asked
}

type asked struct {
	into    *Number
	counter engine.Counter
	set     compile.Set
	needs   []compile.Set
}

func (s *Service) begin(ctx context.Context, scope Scope, usual span) (*question, error) {
	compiler, err := compile.New(ctx, s.store, s.now())
	if err != nil {
		return nil, err
	}
	q := &question{Compiler: compiler, engine: s.engine}
	if q.days, err = scope.days(q.Today(), usual); err != nil {
		return nil, err
	}
	if strings.TrimSpace(scope.Where) != "" {
		q.where, err = q.Parse(ctx, "where", scope.Where)
	}
	return q, err
}

// parse reads a query that the analysis cannot do without.
func (q *question) parse(ctx context.Context, field, text string) (*compile.Query, error) {
	if strings.TrimSpace(text) == "" {
		return nil, fault.Invalid(field, "%s is needed: a query, such as the name of an event", field)
	}
	return q.Parse(ctx, field, text)
}

// parseDated reads a query that is to be followed through time.
func (q *question) parseDated(ctx context.Context, field, text string) (*compile.Query, error) {
	parsed, err := q.parse(ctx, field, text)
	if err == nil && !parsed.HasEvent() && (q.where == nil || !q.where.HasEvent()) {
		err = fault.InField(field, fault.At(1,
			"%s has no event in it, and tags and dimensions have only today's values; add one, as in signin and …", parsed.Expr))
	}
	return parsed, err
}

// narrow applies where in a period.
func (q *question) narrow(set compile.Set, frame compile.Frame) compile.Set {
	if q.where == nil {
		return set
	}
	return q.And(set, q.Over(q.where, frame))
}

// narrowed is a query with where applied, as text could say it.
func (q *question) narrowed(expr query.Expr) query.Expr {
	if q.where == nil {
		return expr
	}
	return query.Join(query.And, expr, q.where.Expr)
}

// who is the request for the users of a query over some days.
func who(expr query.Expr, days period.Range) CountRequest {
	return CountRequest{Query: expr.String(), Scope: Scope{From: days.From.String(), To: days.To.String()}}
}

func during(expr query.Expr, frame compile.Frame) query.Expr {
	return query.During{X: expr, Period: query.Period{Text: frame.String()}}
}

// ask has answer count a set into a number. If one of the sets that it needs is
// wholly future or missing, then so is the number, whatever else it rests on.
func (q *question) ask(into *Number, set compile.Set, needs ...compile.Set) {
	q.asked = append(q.asked, asked{into, q.Plan().Count(set.Node), set, needs})
}

// askOver asks for the users of a query, narrowed by where, over some days.
func (q *question) askOver(into *Number, of *compile.Query, days period.Range) {
	set := q.Over(of, compile.Days(days))
	q.ask(into, q.narrow(set, compile.Days(days)), set)
	into.Who = who(q.narrowed(of.Expr), days)
}

// answer runs the plan and fills in every number that was asked for.
func (q *question) answer(ctx context.Context) (Outcome, error) {
	if err := q.Err(); err != nil {
		return Outcome{}, err
	}
	answer, err := q.engine.Run(ctx, q.Plan())
	if err != nil {
		return Outcome{}, err
	}
	judge := q.Judge(answer)
	var state State
	for _, a := range q.asked {
		if a.into.State = a.state(judge); a.into.State.known() {
			a.into.Count = new(answer.Count(a.counter))
		}
		state = state.with(a.into.State)
	}
	return q.outcome(state, judge.Notes()), nil
}

func (q *question) outcome(state State, notes []string) Outcome {
	if state == "" {
		state = Complete
	}
	return Outcome{
		State: state, Notes: append([]string{}, notes...),
		From: q.days.From, To: q.days.To, Timezone: q.Settings().Zone.String(),
	}
}

func (a asked) state(judge *compile.Judge) State {
	for _, needed := range a.needs {
		if state := stateOf(judge.Verdict(needed)); !state.known() {
			return state
		}
	}
	return stateOf(judge.Verdict(a.set))
}

func stateOf(verdict compile.Verdict) State {
	switch {
	case verdict.Complete():
		return Complete
	case verdict.Future():
		return Future
	case verdict.Missing():
		return Missing
	default:
		return Partial
	}
}
