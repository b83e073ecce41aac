package compile

import (
	"context"
	"math/big"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// The limits on a metric once its saved formulas are written out. They bound the work and the digits of each value.
const (
	maxFormulaDepth = 20
	maxOperands     = 100
)

// Metric is a metric whose saved formulas are written out, and whose names are bound to the catalog.
type Metric struct {
	// Expr is the metric as it was written, and Opened the same without any saved formula.
	Expr, Opened query.Metric
	// Terms is the distinct users(), times() and sum() in it, from left to right.
	Terms []Term
	// Operands counts its terms and constants, each as often as it stands there.
	Operands int

	field string
	// termOf has the index in Terms of each term in Opened, from left to right.
	termOf []int
}

// Term is a users(), a times() or a sum().
type Term struct {
	Expr query.Metric
	// Users is those who are counted, or who had the occurrences that are added up.
	Users *Query
	// Measure is nil for users().
	Measure *Measure
}

// BindMetric looks up the saved formulas, names and values of a metric.
func (c *Compiler) BindMetric(ctx context.Context, field string, expr query.Metric) (m *Metric, err error) {
	b := metricBinder{Compiler: c, metric: &Metric{Expr: expr, field: field}, places: map[string]int{}}
	b.metric.Opened, err = b.open(ctx, expr)
	return b.metric, err
}

// metricBinder fills in one Metric.
type metricBinder struct {
	*Compiler
	metric *Metric
	// places has the index of each term, by its text.
	places map[string]int
	// formulas is those being opened, outermost first.
	formulas []string
}

func (b *metricBinder) open(ctx context.Context, expr query.Metric) (_ query.Metric, err error) {
	switch e := expr.(type) {
	case query.Formula:
		return b.openFormula(ctx, e)
	case query.Negative:
		e.X, err = b.open(ctx, e.X)
		return e, err
	case query.Arithmetic:
		if e.Left, err = b.open(ctx, e.Left); err == nil {
			e.Right, err = b.open(ctx, e.Right)
		}
		return e, err
	}
	if b.metric.Operands++; b.metric.Operands > maxOperands {
		return nil, fault.InField(b.metric.field, fault.New(fault.OverLimit,
			"with its saved formulas written out, the metric has more than %d terms and numbers; make it simpler", maxOperands))
	}
	if _, constant := expr.(query.Constant); !constant {
		err = b.addTerm(ctx, expr)
	}
	return expr, err
}

func (b *metricBinder) addTerm(ctx context.Context, expr query.Metric) (err error) {
	m, text := b.metric, expr.String()
	if _, known := b.places[text]; !known {
		term := Term{Expr: expr}
		if users, ok := expr.(query.Users); ok {
			term.Users, err = b.bindTyped(ctx, m.field, users.X)
		} else if term.Measure, err = b.BindMeasure(ctx, m.field, expr.(query.Measure)); err == nil {
			term.Users = term.Measure.Doers
		}
		b.places[text], m.Terms = len(m.Terms), append(m.Terms, term)
	}
	m.termOf = append(m.termOf, b.places[text])
	return err
}

func (b *metricBinder) openFormula(ctx context.Context, use query.Formula) (query.Metric, error) {
	at, name := blame{field: b.metric.field, position: use.Position()}, query.Quote(use.Name)
	record, err := b.Record(ctx, use.Name)
	switch circle := slices.Index(b.formulas, use.Name); {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, b.unknownFormula(ctx, at, use)
	case record.Kind == store.Dimension:
		return nil, at.errorf("%[1]s is a dimension, not a number; to count its users, write users(has(%[1]s))", name)
	case record.Kind != store.Formula:
		return nil, at.errorf("%[1]s is %[2]s, not a number; to count its users, write users(%[1]s)", name, record.Kind.WithArticle())
	case circle >= 0:
		return nil, at.errorf("a formula cannot depend on itself: %s", strings.Join(append(slices.Clone(b.formulas[circle:]), use.Name), " → "))
	case len(b.formulas) == maxFormulaDepth:
		return nil, at.errorf("formulas stand more than %d deep inside one another", maxFormulaDepth)
	}
	expr, err := query.ParseMetric(record.Query)
	if err != nil {
		return nil, at.errorf("the definition of the formula %s was lost from Redis; save it again", name)
	}
	defer b.allowIDs()()
	b.formulas = append(b.formulas, use.Name)
	expr, err = b.open(ctx, expr)
	// The position of a mistake is in the formula's own text, which the reader did not type.
	if b.formulas = b.formulas[:len(b.formulas)-1]; err != nil && len(b.formulas) == 0 && fault.From(err).Code == fault.InvalidQuery {
		err = at.errorf("in the formula %s, %w", name, err)
	}
	return expr, err
}

// Value works the metric out from the value of each of its Terms. It is nil if it divides by zero.
func (m *Metric) Value(terms []*big.Rat) *big.Rat {
	next := 0
	var value func(query.Metric) *big.Rat
	value = func(expr query.Metric) *big.Rat {
		switch e := expr.(type) {
		case query.Constant:
			return e.Value.Rat()
		case query.Negative:
			return operate(query.Minus, new(big.Rat), value(e.X))
		case query.Arithmetic:
			return operate(e.Operation, value(e.Left), value(e.Right))
		}
		next++
		return terms[m.termOf[next-1]]
	}
	return value(m.Opened)
}

func operate(operation query.Operation, a, b *big.Rat) *big.Rat {
	switch {
	case a == nil || b == nil || operation == query.Over && b.Sign() == 0:
		return nil
	case operation == query.Plus:
		return new(big.Rat).Add(a, b)
	case operation == query.Minus:
		return new(big.Rat).Sub(a, b)
	case operation == query.Times:
		return new(big.Rat).Mul(a, b)
	}
	return new(big.Rat).Quo(a, b)
}

// Linear reports whether the metric only adds up its terms, each perhaps times or over a constant. Its value for two
// sets of users that do not overlap is then the sum of its values for each.
func (m *Metric) Linear() bool { return degreeOf(m.Opened) == linear }

// degree is how a metric grows with its terms.
type degree uint8

const (
	constant degree = iota
	linear
	irregular
)

func degreeOf(expr query.Metric) degree {
	switch e := expr.(type) {
	case query.Constant:
		return constant
	case query.Negative:
		return degreeOf(e.X)
	case query.Arithmetic:
		switch left, right := degreeOf(e.Left), degreeOf(e.Right); {
		case e.Operation == query.Times:
			return min(left+right, irregular)
		case e.Operation == query.Over && right == constant, e.Operation != query.Over && left == right:
			return left
		}
		return irregular
	}
	return linear
}
