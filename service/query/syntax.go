// Package query is the language in which sets of users are described: its
// syntax tree, its parser and its printer. It knows no names and no dates; the
// service gives those their meaning.
package query

import "rollcall/service/period"

// Expr is a query or a part of one. String gives text that parses back to the
// same tree.
type Expr interface {
	// Position counts characters of the source from 1. It is 0 in a tree built by a program.
	Position() int
	String() string
}

// At is where a node begins in its source.
type At int

// Position implements Expr.
func (a At) Position() int { return int(a) }

// All is every user ever written.
type All struct{ At }

// Name is an event, a tag or a saved audience.
type Name struct {
	At
	Name string
}

// Family is every event and tag whose name begins with Prefix: page:*.
type Family struct {
	At
	Prefix string
}

// Match tests a dimension: city = 北京, city in (北京, 上海). Negated, it is
// city != 北京 or city not in (北京, 上海), which need some other value.
type Match struct {
	At
	Dimension string
	Values    []Value
	Negated   bool
}

// Value is a value of a dimension.
type Value struct {
	At
	Text string
}

// Has is the users with any value of a dimension: has(city).
type Has struct {
	At
	Dimension string
}

// IDRange is the users with a numeric id from From to To: id in 1..10000.
type IDRange struct {
	At
	From, To uint32
}

// Not is all users without those of X.
type Not struct {
	At
	X Expr
}

// Operator joins the terms of a Group.
type Operator string

// The operators, from the tightest binding to the loosest.
const (
	And Operator = "and"
	Xor Operator = "xor"
	Or  Operator = "or"
)

// Group is two or more terms joined by one operator.
type Group struct {
	At
	Operator Operator
	Terms    []Expr
}

// Ever is the Period.Text that stands for all the history that is kept.
const Ever = "ever"

// Period is what stands in square brackets: Ever, an hour as period.ParseHour
// reads it, or a range as period.Parse reads it.
type Period struct {
	At
	Text string
}

// During evaluates X over a fixed period: signin[last 7d].
//
// Directly inside First, Tally or Streak it gives the function its period:
// days(signin[last 30d]) counts the days of the last 30.
type During struct {
	At
	X      Expr
	Period Period
}

// First is the users who match X in the period at hand and never before, taking
// one Unit at a time: first(signin), or first(signin and order, month).
type First struct {
	At
	X    Expr
	Unit period.Unit // Daily, Weekly or Monthly
}

// Comparison is one of =, !=, <, <=, > and >=.
type Comparison string

// The comparisons.
const (
	Equal    Comparison = "="
	NotEqual Comparison = "!="
	Below    Comparison = "<"
	AtMost   Comparison = "<="
	Above    Comparison = ">"
	AtLeast  Comparison = ">="
)

// Test compares a user's number of days, weeks or months with N.
type Test struct {
	Comparison Comparison
	N          int
}

// Tally tests in how many units of the period a user matches X:
// days(signin) >= 3, weeks(signin) = 4, months(order) > 1.
type Tally struct {
	At
	X    Expr
	Unit period.Unit // Daily, Weekly or Monthly
	Test Test
}

// Streak tests on how many days in a row, up to the period's last, a user
// matches X: streak(signin) >= 7.
type Streak struct {
	At
	X    Expr
	Test Test
}

// Funnel is the users who take the first step in the period, and each later one
// in order within Window days of it: funnel(view, cart, order, 14d).
type Funnel struct {
	At
	Steps  []Expr
	Window int
}
