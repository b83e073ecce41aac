package compile

import (
	"cmp"
	"slices"

	"rollcall/service/internal/engine"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Funnel returns, for each step, the users who take the first on a day of the
// period and each one up to it on the same day as the step before or later, within
// window days of the first. Steps that repeat an event take different days.
func (c *Compiler) Funnel(steps []*Query, frame Frame, window int) []Set {
	c.remarkOnSteps(steps)
	return c.funnel(steps, frame, window)
}

// Following every start through its window would cost the window for each day.
// Instead, funnel cuts time into blocks of one window. A chain runs to the end of the
// block in which it starts, and on into the next; what can be done from a day to
// its block's end, and from a block's start to a day, are each built up day by day
// and shared by all starts.
func (c *Compiler) funnel(steps []*Query, frame Frame, window int) []Set {
	results := make([]Set, len(steps))
	starts := c.periods(frame, period.Daily)
	f := funnel{c: c, steps: steps, frame: frame, runs: runsOf(steps)}
	for ; len(starts) > 0 && c.step(); starts = starts[min(window+1, len(starts)):] {
		block := starts[:min(window+1, len(starts))]
		first := block[0].days.From
		border := first + period.Day(window)
		toBorder := f.sweep(border, first, -1)
		fromBorder := f.sweep(border+1, border+period.Day(len(block))-1, +1)
		for i, start := range block {
			started := c.Over(steps[0], start)
			results[0] = c.Or(results[0], started)
			// byBorder holds at [k] the users who, having started, take steps 1 to k by the border.
			byBorder := make([]engine.Node, len(steps))
			for k := 1; k < len(steps); k++ {
				byBorder[k] = f.onward(toBorder[window-i], 0, k)
				rest := engine.Empty
				for j := 0; j < k && i > 0; j++ { // steps 1 to j by the border, the others after it
					if after := fromBorder[i-1].taken[j+1][k]; j == 0 {
						rest = after
					} else {
						rest = c.plan.Or(rest, c.plan.And(byBorder[j], after))
					}
				}
				results[k] = c.Or(results[k], Set{c.plan.And(started.Node, c.plan.Or(rest, byBorder[k])), started.basis})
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
	runs  runs
}

// stretch is some days in a row: those of a shorter stretch, and one more at either end.
type stretch struct {
	day     period.Day
	shorter *stretch
	// taken holds at [i][j] the users who take steps i to j in order within the days, for 1 ≤ i ≤ j.
	taken [][]engine.Node
}

// among is taken for the steps from one to another, in either order.
func (s *stretch) among(a, b int) engine.Node { return s.taken[min(a, b)][max(a, b)] }

func (f funnel) extend(shorter *stretch, day period.Day) *stretch {
	s := &stretch{day: day, shorter: shorter, taken: make([][]engine.Node, len(f.steps))}
	for i := range s.taken {
		s.taken[i] = make([]engine.Node, len(f.steps))
	}
	return s
}

// sweep returns the stretches from one day to each day up to another, going back or forth.
func (f funnel) sweep(from, to, direction period.Day) []*stretch {
	p, n := f.c.plan, len(f.steps)
	var stretches []*stretch
	for day, s := from, f.extend(nil, from-direction); day != to+direction; day += direction {
		s = f.extend(s, day)
		for length := 0; length < n-1; length++ {
			for i, j := 1, 1+length; j < n; i, j = i+1, j+1 {
				// The new day is the first of the stretch going back, and its last going forth.
				step, farthest := i, j
				if direction > 0 {
					step, farthest = j, i
				}
				taken := f.on(step, day)
				if length > 0 {
					taken = p.And(taken, f.onward(s, step, farthest))
				}
				s.taken[i][j] = p.Or(s.shorter.taken[i][j], taken)
			}
		}
		stretches = append(stretches, s)
	}
	return stretches
}

func (f funnel) on(step int, day period.Day) engine.Node {
	return f.c.Over(f.steps[step], f.frame.over(day, day)).Node
}

// onward is the users who, if they take a step on the new day of a stretch, take
// the steps from there to another within the stretch.
func (f funnel) onward(s *stretch, step, farthest int) engine.Node {
	way := cmp.Compare(farthest, step)
	if f.runs.together(step, farthest) {
		return s.among(step+way, farthest)
	}
	barred := step + way
	for f.runs.together(step, barred) {
		barred += way
	}
	// The barred step must be on another day. Each nearer one is either there too, or on the new day.
	p, node := f.c.plan, s.shorter.among(barred, farthest)
	for next := barred - way; next != step; next -= way {
		node = p.Or(s.shorter.among(next, farthest), p.And(f.on(next, s.day), node))
	}
	return node
}

// LooksAhead reports whether the query over some days rests on later ones too, as a funnel does.
func (q *Query) LooksAhead() bool {
	seen := map[*Query]bool{}
	var looksAhead func(*Query) bool
	looksAhead = func(q *Query) bool {
		if seen[q] || !q.Framed() {
			return false
		}
		seen[q] = true
		switch q.form.(type) {
		case query.Funnel, query.After:
			return true
		}
		return slices.ContainsFunc(q.parts, looksAhead)
	}
	return looksAhead(q)
}
