package analysis

import (
	"context"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Question is one request on its way to an answer. An analysis parses its queries,
// asks for every number it will show, and has them all answered in one pass over
// the bitmaps.
type Question struct {
	*compile.Compiler
	service *Service
	days    period.Range
	dates   typedDates
	// where is nil without that parameter.
	where *compile.Query
	// splitBy is the dimensions that divide the users.
	splitBy []string
	// limited says that a split has only some chosen values.
	limited bool
	// user is whom the question is about, if beginFor began it.
	user   store.Offset
	asked  []askedNumber
	valued []*askedValue
	// skipWho says that nobody will read the Who of the numbers.
	skipWho bool
	// whoBytes adds up the lengths of the queries that the method who has printed.
	whoBytes int
	// lost says, after the answer, that some number rests on data that has expired or vanished.
	lost bool
	// witness is set if Brief asks the question.
	witness *witness
}

// askedNumber is a number of the result that waits for the plan to run.
type askedNumber struct {
	into    *Number
	counter engine.Counter
	set     compile.Set
	needs   []compile.Set
}

// Begin starts a question about a range that is, unless scope says otherwise, today.
func (s *Service) Begin(ctx context.Context, scope Scope) (*Question, error) {
	return s.beginSpanning(ctx, scope, onlyTo)
}

// beginSpanning starts a question whose range is as long as usual, unless scope gives its first day.
func (s *Service) beginSpanning(ctx context.Context, scope Scope, usual span) (*Question, error) {
	return s.newQuestion(ctx, scope, usual, false)
}

// beginFor begins a question about the user whom a parameter names. Each of its counts is 1 or 0.
func (s *Service) beginFor(ctx context.Context, field, id string, scope Scope, usual span) (*Question, error) {
	if err := input.CheckID(id); err != nil {
		return nil, fault.Invalid(field, "%w", err)
	}
	q, err := s.newQuestion(ctx, scope, usual, true)
	if err != nil {
		return nil, err
	}
	offsets, err := s.Store.UserOffsets(ctx, q.Settings().IDs, []string{id})
	if err != nil {
		return nil, err
	}
	q.user = offsets[0]
	return q, nil
}

func (s *Service) newQuestion(ctx context.Context, scope Scope, usual span, oneUser bool) (*Question, error) {
	compiler, err := compile.New(ctx, s.Store, s.Source, s.Now(), oneUser)
	if err != nil {
		return nil, err
	}
	compiler.NoIDs = IDsRestricted(ctx)
	if day, set := ctx.Value(onDay{}).(period.Day); set {
		compiler.Anchor = day
	}
	q := &Question{Compiler: compiler, service: s, skipWho: ctx.Value(withoutWho{}) != nil}
	q.witness, _ = ctx.Value(witnessed{}).(*witness)
	if err := q.setDays(scope, usual); err != nil {
		return nil, err
	}
	if strings.TrimSpace(scope.Where) != "" {
		q.where, err = q.Parse(ctx, "where", scope.Where)
	}
	return q, err
}

// Days is the range that the question is about.
func (q *Question) Days() period.Range { return q.days }

// applyWhere keeps the users of a set who match the parameter where in a period.
func (q *Question) applyWhere(set compile.Set, frame compile.Frame) compile.Set {
	return q.narrow(q.whereOver(frame), set)
}

// withWhere does to a query what applyWhere does to a set.
func (q *Question) withWhere(expr query.Expr) query.Expr {
	if q.where == nil {
		return expr
	}
	return allOf(expr, q.where.Expr)
}

// maxWhoBytes bounds the text of a result, in which each number repeats the queries behind it.
const maxWhoBytes = 50_000_000

// who is the request for the users who match all the terms over some days. It is empty under WithoutWho, where it
// would spell out ids that the asker may not type, and past the limit, which failure then reports.
func (q *Question) who(days period.Range, terms ...query.Expr) CountRequest {
	if q.skipWho || q.whoBytes > maxWhoBytes {
		return CountRequest{}
	}
	expr := allOf(terms...)
	if q.NoIDs && query.SinglesOut(expr) {
		return CountRequest{}
	}
	text := expr.String()
	q.whoBytes += len(text)
	return CountRequest{Query: text, Scope: Scope{From: days.From.String(), To: days.To.String()}}
}

// failure is the first mistake or limit that the question has met.
func (q *Question) failure() error {
	if q.whoBytes > maxWhoBytes {
		return fault.New(fault.OverLimit, "the queries behind the result's numbers would take over 50 MB; save long queries as audiences, or ask for fewer numbers")
	}
	return q.Err()
}

func allOf(terms ...query.Expr) query.Expr { return query.Join(query.And, terms...) }

func during(expr query.Expr, frame compile.Frame) query.Expr {
	return query.During{X: expr, Period: query.Period{Text: frame.String()}}
}

// inAny is a query for the users who match another in at least one unit of the period that it is asked over.
func inAny(of *compile.Query, unit period.Unit) query.Expr {
	if of.Unions() {
		return of.Expr
	}
	return query.Tally{X: of.Expr, Unit: unit, Test: query.Test{Comparison: query.AtLeast, N: 1}}
}

// maxCells is the most numbers in one result.
const maxCells = 100_000

func checkCells(cells int, advice message.Message) error {
	if cells > maxCells {
		return fault.New(fault.OverLimit, "the result would have %d numbers, and the limit is %d; %s", cells, maxCells, advice)
	}
	return nil
}

// ask adds the count of a set to the plan; answer later writes it into the number. If one of
// the sets in needs is wholly future or missing, then so is the number, whatever else it rests on.
func (q *Question) ask(into *Number, set compile.Set, needs ...compile.Set) {
	q.asked = append(q.asked, askedNumber{into, q.Plan().Count(set.Node), set, needs})
}

// askOver asks for the users of a query, narrowed by where, over some days.
func (q *Question) askOver(into *Number, of *compile.Query, days period.Range) {
	set := q.Over(of, compile.Days(days))
	q.ask(into, q.applyWhere(set, compile.Days(days)), set)
	into.Who = q.who(days, q.withWhere(of.Expr))
}

// answer runs the plan and fills in every number that was asked for.
func (q *Question) answer(ctx context.Context) (Outcome, error) {
	answer, err := q.run(ctx)
	if err != nil {
		return Outcome{}, err
	}
	return q.settle(answer), nil
}

func (q *Question) run(ctx context.Context) (*engine.Answer, error) {
	if err := q.failure(); err != nil {
		return nil, err
	}
	if q.OneUser {
		return q.service.Engine.Probe(ctx, q.Plan(), q.user)
	}
	return q.service.Engine.Run(ctx, q.Plan())
}

// settle fills in the numbers from a plan that has run, and returns their outcome.
func (q *Question) settle(answer *engine.Answer) Outcome {
	state := q.fill(answer)
	q.remarkOnDates()
	valuesOn := q.remarkOnUndated()
	outcome := q.Outcome(state, q.Notes())
	outcome.Counted, outcome.ValuesOn = q.counted(), valuesOn
	if q.witness != nil {
		q.witness.question = q
	}
	return outcome
}

// fill gives every number that was asked for its count, value and state, and returns the state that they share.
func (q *Question) fill(answer *engine.Answer) State {
	judge := q.Judge(answer)
	counts := make([]int64, len(q.asked))
	for i, a := range q.asked {
		if a.into.State = stateNeeding(judge, a.set, a.needs); a.into.State.known() {
			counts[i], a.into.Count = answer.Count(a.counter), &counts[i]
		}
		q.lost = q.lost || judge.Verdict(a.set).Lost()
	}
	var state State
	for _, a := range q.valued {
		q.fillValue(a, answer, judge)
		state = state.with(a.into.State)
	}
	for _, a := range q.asked {
		state = state.with(a.into.State)
	}
	return state
}

// Outcome is the part of a result that gives the question's range and zone, with a state and notes.
func (q *Question) Outcome(state State, notes []message.Message) Outcome {
	if state == "" {
		state = Complete
	}
	outcome := WithNotes(Outcome{State: state, From: q.days.From, To: q.days.To, Timezone: q.Settings().Zone.String()}, notes)
	if at := q.View.AsOf(); !at.IsZero() {
		outcome.AsOf = new(at.Truncate(time.Second))
	}
	return outcome
}

// stateNeeding is the state of a set, unless one that it needs is wholly future or missing.
func stateNeeding(judge *compile.Judge, set compile.Set, needs []compile.Set) State {
	for _, needed := range needs {
		if state := stateOf(judge.Verdict(needed)); !state.known() {
			return state
		}
	}
	return stateOf(judge.Verdict(set))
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
