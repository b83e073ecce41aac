package model

import (
	"slices"

	"rollcall/service/period"
	"rollcall/service/query"
)

// beginning is the first day still kept of any event of a query.
func (m *Model) beginning(x Meaning) period.Day {
	return firstDay(x, func(d *day) bool { return !m.over(d.deadline) })
}

func firstDay(x Meaning, counts func(*day) bool) period.Day {
	first := period.Calendar().To
	for _, e := range x.events {
		for date, d := range e.days {
			if counts(d) {
				first = min(first, date)
			}
		}
	}
	return first
}

func restsOn(x Meaning, frames []Frame) Basis {
	var b Basis
	for _, f := range frames {
		b = b.With(x.Rests(f))
	}
	return b
}

func (m *Model) first(x Meaning, unit period.Unit) Meaning {
	beginning, known := unit.Of(m.beginning(x)).From, map[Frame][]Frame{}
	before := func(f Frame) []Frame {
		return recall(known, f, func() []Frame {
			frames := Frame{view: earlier}.span(beginning, f.From-1).units(unit)
			for clock := range f.clock {
				frames = append(frames, Frame{Range: f.Range, hourly: true, clock: clock, view: earlier})
			}
			return frames
		})
	}
	return Meaning{
		Holds: func(user string, f Frame) bool {
			matches := func(f Frame) bool { return x.Holds(user, f) }
			return slices.ContainsFunc(f.units(unit), matches) && !slices.ContainsFunc(before(f), matches)
		},
		Rests: func(f Frame) Basis { return restsOn(x, f.units(unit)).With(restsOn(x, before(f))) },
	}
}

func passes(test query.Test, n int) bool {
	return map[query.Comparison]bool{
		query.Equal: n == test.N, query.NotEqual: n != test.N, query.Below: n < test.N,
		query.AtMost: n <= test.N, query.Above: n > test.N, query.AtLeast: n >= test.N,
	}[test.Comparison]
}

func tally(x Meaning, unit period.Unit, test query.Test) Meaning {
	return Meaning{
		Holds: func(user string, f Frame) bool {
			n := 0
			for _, each := range f.units(unit) {
				if x.Holds(user, each) {
					n++
				}
			}
			return passes(test, n)
		},
		Rests: func(f Frame) Basis {
			units, possible := f.units(unit), f.view != asked
			for n := range len(units) + 1 {
				possible = possible || passes(test, n)
			}
			return restsOn(x, units).With(Basis{Refused: f.hourly || !possible})
		},
	}
}

// Streak is the length of a user's run of days at the end of a period, up to most. No run
// begins before the first day ever written, which matters to streak(not x).
func (m *Model) Streak(x Meaning, user string, f Frame, most int) int {
	first, today := firstDay(x, func(*day) bool { return true }), m.Today()
	run := func(last period.Day) int {
		n := 0
		for date := last; n < most && date >= first && x.Holds(user, f.span(date, date)); date-- {
			n++
		}
		return n
	}
	switch {
	case f.From > today:
		return 0
	case f.To < today:
		return run(f.To)
	}
	return max(run(today), run(today-1))
}

func (m *Model) streak(x Meaning, test query.Test) Meaning {
	today := m.Today()
	return Meaning{
		Holds: func(user string, f Frame) bool { return passes(test, m.Streak(x, user, f, test.N+1)) },
		Rests: func(f Frame) Basis {
			last := min(f.To, today)
			if f.From > today {
				return x.Rests(f.span(f.To, f.To)).With(Basis{Refused: f.hourly})
			}
			reach := restsOn(x, f.span(last-period.Day(test.N)-1, last-1).units(period.Daily))
			return x.Rests(f.span(last, last)).With(reach.doubtful()).With(Basis{Refused: f.hourly})
		},
	}
}

func (m *Model) funnel(e query.Funnel) Meaning {
	var (
		steps  []Meaning
		events []*event
	)
	for _, step := range e.Steps {
		steps = append(steps, m.Mean(step))
		events = append(events, steps[len(steps)-1].events...)
	}
	window := period.Day(e.Window)
	return Meaning{
		Holds: func(user string, f Frame) bool {
			return slices.ContainsFunc(f.units(period.Daily), func(start Frame) bool {
				if !steps[0].Holds(user, start) {
					return false
				}
				// Each step is taken as soon as it can be, and uses up that day for the steps that one occurrence could serve too.
				next, used := 1, []int{0}
				shares := func(earlier int) bool {
					only := steps[next].onlyEvent()
					return only != nil && only == steps[earlier].onlyEvent() && !ruleEachOtherOut(e.Steps[earlier], e.Steps[next])
				}
				for date := start.From; date <= start.From+window; date, used = date+1, nil {
					for next < len(steps) && steps[next].Holds(user, f.span(date, date)) && !slices.ContainsFunc(used, shares) {
						next, used = next+1, append(used, next)
					}
				}
				return next == len(steps)
			})
		},
		Rests: func(f Frame) Basis {
			b := restsOn(steps[0], f.units(period.Daily)).With(Basis{Refused: f.hourly})
			for _, step := range steps[1:] {
				b = b.With(restsOn(step, f.span(f.From, f.To+window).units(period.Daily)))
			}
			return b
		},
		events: events,
	}
}

func (m *Model) after(e query.After) Meaning {
	x := m.Mean(e.X)
	starts := func(f Frame) []Frame { return f.span(e.Unit.Of(f.From).From, e.Unit.Of(f.To).To).units(e.Unit) }
	window := func(start Frame) Frame {
		ahead := []period.Range{start.Range}
		for range e.To {
			ahead = append(ahead, e.Unit.Of(ahead[len(ahead)-1].To+1))
		}
		return start.span(ahead[e.From].From, ahead[e.To].To)
	}
	start, frame := m.argument(m.spelledOut(e.Start))
	result := Meaning{
		Holds: func(user string, f Frame) bool {
			for _, each := range starts(frame(f)) {
				if start.Holds(user, each) {
					return x.Holds(user, window(each))
				}
			}
			return false
		},
		Rests: func(f Frame) Basis {
			b := Basis{Refused: frame(f).hourly}
			for _, each := range starts(frame(f)) {
				b = b.With(start.Rests(each)).With(x.Rests(window(each)))
			}
			return b
		},
	}
	if _, fixed := m.spelledOut(e.Start).(query.During); !fixed {
		result.events = slices.Concat(start.events, x.events)
	}
	return m.remembered(result)
}

// ruleEachOtherOut knows only steps that each want one value of a property, as view{page = a} and view{page = b} do.
func ruleEachOtherOut(a, b query.Expr) bool {
	wanted := func(step query.Expr) (property, value string) {
		filtered, _ := step.(query.Filtered)
		if match, ok := filtered.Condition.(query.Match); ok && !match.Negated && len(match.Values) == 1 {
			return match.Dimension, match.Values[0].Text
		}
		return "", ""
	}
	property, value := wanted(a)
	sameProperty, otherValue := wanted(b)
	return property == sameProperty && value != otherValue
}
