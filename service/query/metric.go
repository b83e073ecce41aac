package query

import "rollcall/service/amount"

// Metric is a number where a query is a set: a Users, Measure, Constant, Formula, Negative or Arithmetic.
// String gives text that ParseMetric reads back to the same tree.
type Metric interface {
	// Position counts characters of the source from 1. It is 0 in a tree built by a program.
	Position() int
	String() string
	metric()
}

// Users is the number of users in a query: users(signin).
type Users struct {
	At
	X Expr
}

// Constant is a number as it was written. It is never below 0: -5 is the Negative of 5.
type Constant struct {
	At
	Value amount.Amount
}

// Formula is a saved metric, by its name.
type Formula struct {
	At
	Name string
}

// Negative is a metric with the other sign: -sum(refund, revenue).
type Negative struct {
	At
	X Metric
}

// Operation joins the two sides of an Arithmetic.
type Operation string

// The operations. Times and Over bind more tightly than Plus and Minus, and equals go from left to right.
const (
	Plus  Operation = "+"
	Minus Operation = "-"
	Times Operation = "*"
	Over  Operation = "/"
)

// Arithmetic is an operation on two metrics: sum(order, revenue) / users(signin).
type Arithmetic struct {
	At
	Operation   Operation
	Left, Right Metric
}

func (Users) metric()      {}
func (Measure) metric()    {}
func (Constant) metric()   {}
func (Formula) metric()    {}
func (Negative) metric()   {}
func (Arithmetic) metric() {}

// WalkMetric visits m and then the metrics inside it, from left to right, but not the queries that they hold.
// When visit returns false, the metrics inside that node are skipped.
func WalkMetric(m Metric, visit func(Metric) bool) {
	if m == nil || !visit(m) {
		return
	}
	switch m := m.(type) {
	case Negative:
		WalkMetric(m.X, visit)
	case Arithmetic:
		WalkMetric(m.Left, visit)
		WalkMetric(m.Right, visit)
	}
}

// Mentions lists the queries in a metric from left to right, with each formula as a Name, since all kinds share one namespace.
func Mentions(m Metric) (mentions []Expr) {
	WalkMetric(m, func(m Metric) bool {
		switch m := m.(type) {
		case Formula:
			mentions = append(mentions, Name(m))
		case Users:
			mentions = append(mentions, m.X)
		case Measure:
			mentions = append(mentions, m.X)
		}
		return true
	})
	return mentions
}

// MetricNames lists the formulas that m names, and the Names of its queries, sorted.
func MetricNames(m Metric) []string { return Names(Group{Terms: Mentions(m)}) }
