package analysis

import (
	"context"
	"math/big"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/message"
	"rollcall/service/query"
)

// BindMetric reads the metric of a parameter. A record that the question was told to suppose takes the place of the store's.
func (q *Question) BindMetric(ctx context.Context, field, text string) (*compile.Metric, error) {
	if strings.TrimSpace(text) == "" {
		return nil, fault.Invalid(field, "%s is needed: a metric, such as times(order) or sum(order, revenue)", message.Field(field))
	}
	expr, err := query.ParseMetric(text)
	if err != nil {
		return nil, fault.InField(field, err)
	}
	m, err := q.Compiler.BindMetric(ctx, field, expr)
	if err != nil {
		return nil, err
	}
	for _, term := range m.Terms {
		q.dates.take(term.Users)
	}
	return m, nil
}

// bindMeasure reads a metric that must be one times() or sum(), perhaps under the name of a saved formula.
func (q *Question) bindMeasure(ctx context.Context, field, text string) (*compile.Metric, error) {
	m, err := q.BindMetric(ctx, field, text)
	if err != nil {
		return nil, err
	}
	if _, ok := m.Opened.(query.Measure); !ok {
		return nil, fault.InField(field, fault.At(1, "%s is not one times(…) or sum(…, …), and only those add up for each user", m.Expr))
	}
	return m, nil
}

// askedValue is a value of the result that waits for the plan to run.
type askedValue struct {
	into   *Number
	metric *compile.Metric
	terms  []askedTerm
	needs  []compile.Set

	// These are set by the answer. active says that some term is not 0, and weight is what ranks groups: see rankingOf.
	active bool
	weight *big.Rat
	// exact is the value before it is written down, which rounds a quotient.
	exact *big.Rat
}

// askedTerm is a count, or a sum if the term has a Measure. Its own is what it rests on before it is narrowed.
type askedTerm struct {
	counter  engine.Counter
	sum      engine.Sum
	set, own compile.Set
}

// askValue adds a metric's terms to the plan, for the users of a set or, if that is nil, for everyone. It is to a
// number's Value what ask is to its Count, and one number may have both.
func (q *Question) askValue(into *Number, m *compile.Metric, frame compile.Frame, within *compile.Set, needs ...compile.Set) *askedValue {
	a := &askedValue{into: into, metric: m, terms: make([]askedTerm, len(m.Terms)), needs: needs}
	for i, term := range m.Terms {
		if term.Measure != nil {
			total := q.Total(term.Measure, frame, within)
			a.terms[i] = askedTerm{sum: total.Sum, set: total.Set, own: total.Own}
			continue
		}
		own := q.Over(term.Users, frame)
		set := q.narrow(within, own)
		a.terms[i] = askedTerm{counter: q.Plan().Count(set.Node), set: set, own: own}
	}
	q.valued = append(q.valued, a)
	return a
}

// narrow keeps the users of a set who are within another, which is nil for everyone.
func (q *Question) narrow(within *compile.Set, set compile.Set) compile.Set {
	if within == nil {
		return set
	}
	return q.And(set, *within)
}

// whereOver is the users who match the parameter where in a period, or nil without one.
func (q *Question) whereOver(frame compile.Frame) *compile.Set {
	if q.where == nil {
		return nil
	}
	return new(q.Over(q.where, frame))
}

// orAll is a set, or all for nil.
func (q *Question) orAll(within *compile.Set) compile.Set {
	if within == nil {
		return q.All()
	}
	return *within
}

// fillValue gives a number its value. If it has a count already, its state comes to be about both.
func (q *Question) fillValue(a *askedValue, answer *engine.Answer, judge *compile.Judge) {
	var state, unknown State
	terms := make([]*big.Rat, len(a.terms))
	for i, term := range a.terms {
		own := stateNeeding(judge, term.set, append([]compile.Set{term.own}, a.needs...))
		state, q.lost = state.with(own), q.lost || judge.Verdict(term.set).Lost()
		switch {
		case !own.known():
			if unknown != Missing { // waiting does not bring a missing term
				unknown = own
			}
			continue
		case a.metric.Terms[i].Measure != nil:
			terms[i] = answer.Sum(term.sum).Rat()
		default:
			terms[i] = new(big.Rat).SetInt64(answer.Count(term.counter))
		}
		a.active = a.active || terms[i].Sign() != 0
	}
	if len(terms) == 0 {
		state = Complete
	}
	value := a.metric.Value(terms)
	if a.exact, a.weight = value, value; len(terms) > 0 && !a.metric.Linear() {
		a.weight = terms[0]
	}
	if a.into.Value, a.into.State = ValueOf(value), a.into.State.with(state); unknown != "" {
		a.into.State, a.into.Count = unknown, nil
	}
}

// rankingOf is what ranks the groups of a metric: itself if it adds up, and else its first term, so that the cities of
// revenue per user are those with the most revenue, and not some that have one user.
func rankingOf(m *compile.Metric) query.Metric {
	if m.Linear() {
		return m.Opened
	}
	return m.Terms[0].Expr
}

// cellsOf is what a metric's Operands count for against maxCells.
func cellsOf(m *compile.Metric) int {
	const operandsInCell = 4
	if m == nil {
		return 1
	}
	return (m.Operands + operandsInCell - 1) / operandsInCell
}

func formOf(m *compile.Metric) MetricForm {
	if e, ok := m.Opened.(query.Arithmetic); ok && e.Operation == query.Over {
		_, part := e.Left.(query.Users)
		if _, whole := e.Right.(query.Users); part && whole {
			return ShareForm
		}
	}
	sums, whole := false, true
	query.WalkMetric(m.Opened, func(e query.Metric) bool {
		switch e := e.(type) {
		case query.Measure:
			sums = sums || e.Amount != ""
		case query.Constant:
			whole = whole && e.Value.Rat().IsInt()
		case query.Arithmetic:
			whole = whole && e.Operation != query.Over
		}
		return true
	})
	switch {
	case sums:
		return AmountForm
	case whole:
		return CountForm
	}
	return RatioForm
}
