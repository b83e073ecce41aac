package compile

import (
	"math/bits"
	"slices"

	"rollcall/service/internal/engine"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Tally is, for every user, in how many units of a period they match a query. It
// is a number in binary, with a set for each bit.
type Tally struct {
	// Units is the highest number that anyone can have.
	Units int

	c     *Compiler
	bits  []engine.Node
	basis *basis
}

// Tally counts the days, weeks or months of a period in which each user matches a query.
func (c *Compiler) Tally(q *Query, frame Frame, unit period.Unit) Tally {
	t := Tally{c: c}
	var column []engine.Node
	for _, each := range c.periods(frame, unit) {
		set := c.Over(q, each)
		t.Units, t.basis = t.Units+1, both(t.basis, set.basis)
		if set.Node != engine.Empty {
			column = append(column, set.Node)
		}
	}
	// Full adders take two sets into a bit at a time, and hand their carries to the
	// next: about five steps for each set in all.
	for p := c.plan; len(column) > 0; {
		sum := column[0]
		var carries []engine.Node
		for rest := column[1:]; len(rest) > 0; rest = rest[min(2, len(rest)):] {
			a, b := rest[0], engine.Empty
			if len(rest) > 1 {
				b = rest[1]
			}
			either := p.Xor(a, b)
			carries, sum = append(carries, p.Or(p.And(a, b), p.And(either, sum))), p.Xor(either, sum)
		}
		t.bits, column = append(t.bits, sum), carries
	}
	return t
}

// AtLeast is the users whose number is n or more, for n from 1.
func (t Tally) AtLeast(n int) Set {
	if bits.Len(uint(n)) > len(t.bits) {
		return Set{basis: t.basis}
	}
	lowest := bits.TrailingZeros(uint(n))
	node := t.bits[lowest]
	for bit := lowest + 1; bit < len(t.bits); bit++ {
		if n>>bit&1 == 1 {
			node = t.c.plan.And(node, t.bits[bit])
		} else {
			node = t.c.plan.Or(node, t.bits[bit])
		}
	}
	return Set{node, t.basis}
}

// Exactly narrows a set to the users whose number is n. Numbers share the steps of their common high bits.
func (t Tally) Exactly(within Set, n int) Set {
	node := within.Node
	if bits.Len(uint(n)) > len(t.bits) {
		node = engine.Empty
	}
	for bit, set := range slices.Backward(t.bits) {
		if n>>bit&1 == 1 {
			node = t.c.plan.And(node, set)
		} else {
			node = t.c.plan.AndNot(node, set)
		}
	}
	return Set{node, both(within.basis, t.basis)}
}

func (c *Compiler) tally(q *Query, e query.Tally, frame Frame) Set {
	x, frame := c.argument(q, frame)
	if frame.hourly {
		return c.fail(errHourly(q))
	}
	t := c.Tally(x, frame, e.Unit)
	// Kept history grows by itself, so a test that it cannot meet yet is no mistake.
	if c.err == nil && frame.sight == everyDay && !reachable(e.Test, t.Units) {
		return c.fail(q.blame.errorf("nobody can meet %s in %s, which has %s; widen the period, as in %s",
			q.Expr, frame, e.Unit.Count(t.Units), widened(x.Expr, e)))
	}
	return c.test(e.Test, t.AtLeast)
}

func reachable(test query.Test, most int) bool {
	return test.Holds(0) || test.Holds(most) || test.N <= most && test.Holds(test.N)
}

func widened(x query.Expr, e query.Tally) query.Expr {
	e.X = query.During{X: x, Period: query.Period{Text: query.Ever}}
	return e
}

// test is the users whose number passes, given those whose number is at least n, for n from 1.
func (c *Compiler) test(test query.Test, atLeast func(n int) Set) Set {
	from := func(n int) Set {
		if n == 0 {
			return Set{c.All().Node, both(c.All().basis, atLeast(1).basis)}
		}
		return atLeast(n)
	}
	switch n := test.N; test.Comparison {
	case query.AtLeast:
		return from(n)
	case query.Above:
		return from(n + 1)
	case query.Below:
		return c.AndNot(c.All(), from(n))
	case query.AtMost:
		return c.AndNot(c.All(), from(n+1))
	case query.Equal:
		return c.AndNot(from(n), from(n+1))
	default:
		return c.AndNot(c.All(), c.AndNot(from(n), from(n+1)))
	}
}
