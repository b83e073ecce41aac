package compile

import (
	"rollcall/service/internal/engine"
	"rollcall/service/period"
)

// Funnel returns, for each step, the users who take the first on a day of the
// period and each one up to it on the same day as the step before or later, within
// window days of the first.
//
// Following every start through its window would cost the window for each day.
// Instead, time is cut into blocks of one window. A chain runs to the end of the
// block in which it starts, and on into the next; what can be done from a day to
// its block's end, and from a block's start to a day, are each built up day by day
// and shared by all starts.
func (c *Compiler) Funnel(steps []*Query, frame Frame, window int) []Set {
	results := make([]Set, len(steps))
	starts := c.periods(frame, period.Daily)
	f := funnel{c: c, steps: steps, frame: frame}
	for ; len(starts) > 0 && c.step(); starts = starts[min(window+1, len(starts)):] {
		block := starts[:min(window+1, len(starts))]
		first := block[0].days.From
		border := first + period.Day(window)
		toBorder := f.sweep(border, first, -1)
		fromBorder := f.sweep(border+1, border+period.Day(len(block))-1, +1)
		for i, start := range block {
			started := c.Over(steps[0], start)
			for k := range steps {
				rest := engine.Empty
				for j := 0; j < k && i > 0; j++ { // steps 1 to j by the border, the others after it
					if after := fromBorder[i-1][j+1][k]; j == 0 {
						rest = after
					} else {
						rest = c.plan.Or(rest, c.plan.And(toBorder[window-i][1][j], after))
					}
				}
				node := started.Node
				if k > 0 {
					node = c.plan.And(node, c.plan.Or(rest, toBorder[window-i][1][k]))
				}
				results[k] = c.Or(results[k], Set{node, started.basis})
			}
		}
	}
	var later *basis
	for k := 1; k < len(steps); k++ {
		for _, day := range c.periods(frame.over(frame.days.From, frame.days.To+period.Day(window)), period.Daily) {
			later = both(later, c.Over(steps[k], day).basis)
		}
		results[k].basis = both(results[k].basis, later)
	}
	return results
}

type funnel struct {
	c     *Compiler
	steps []*Query
	frame Frame
}

// stretch holds at [i][j] the users who take steps i to j in order within some days, for 1 ≤ i ≤ j.
type stretch [][]engine.Node

// sweep returns the stretches from one day to each day up to another, going back or forth.
func (f funnel) sweep(from, to, direction period.Day) []stretch {
	p, n := f.c.plan, len(f.steps)
	blank := func() stretch {
		s := make(stretch, n)
		for i := range s {
			s[i] = make([]engine.Node, n)
		}
		return s
	}
	var stretches []stretch
	for day, previous := from, blank(); day != to+direction; day += direction {
		current := blank()
		for length := 0; length < n-1; length++ {
			for i, j := 1, 1+length; j < n; i, j = i+1, j+1 {
				// The new day is the first of the stretch going back, and its last going forth.
				step, others := i, current[min(i+1, j)][j]
				if direction > 0 {
					step, others = j, current[i][j-1]
				}
				taken := f.c.Over(f.steps[step], f.frame.over(day, day)).Node
				if length > 0 {
					taken = p.And(taken, others)
				}
				current[i][j] = p.Or(previous[i][j], taken)
			}
		}
		stretches, previous = append(stretches, current), current
	}
	return stretches
}
