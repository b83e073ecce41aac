package compile

// Pool adds a measure over a period to each user's total, for the users of a set or, if that is nil, for everyone: see
// engine.Plan.Pool. The Set has no members. It is for Judge.Verdict, of the occurrences whoever had them.
func (c *Compiler) Pool(m *Measure, frame Frame, within *Set) Set {
	o, on := c.measured(m, frame)
	users, _ := nodeOf(within)
	c.plan.Pool(o, m.Expr.Amount, users)
	return Set{basis: on}
}
