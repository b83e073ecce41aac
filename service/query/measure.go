package query

import "rollcall/service/amount"

// Filtered is the users with an occurrence of an event whose properties meet a condition: order{platform = ios}.
type Filtered struct {
	At
	Event string
	// Condition is made of Match, Has, Not and Group. Their Dimension is the name of a property.
	Condition Expr
}

// Measure is a number that each occurrence of an event adds to: times(order), or sum(order, revenue).
type Measure struct {
	At
	// X is a Name or a Filtered, perhaps inside a During.
	X Expr
	// Amount is empty for times.
	Amount string
}

// Threshold tests each user's total of a measure in the period: times(order) >= 3, sum(order, revenue) > 100.
type Threshold struct {
	At
	Measure    Measure
	Comparison Comparison
	N          amount.Amount
}
