package main

import "fmt"

// goal has two bounds on a figure, which is a ratio within one run or a size, and never a time.
type goal struct {
	// target is what Rollcall aims for. A miss is marked, and is no failure.
	target float64
	// floor is the worst that passes: what Rollcall has achieved, with room for noise.
	floor float64
	// upper says that a smaller figure is better.
	upper bool
	bytes bool
}

// none is the target of a row that has only a floor.
const none = 0

func atLeast(target, floor float64) goal { return goal{target: target, floor: floor} }

func atMost(target, floor float64) goal { return goal{target: target, floor: floor, upper: true} }

func atMostBytes(target, floor float64) goal {
	return goal{target: target, floor: floor, upper: true, bytes: true}
}

func (g goal) worse(figure, bound float64) bool {
	if g.upper {
		return figure > bound
	}
	return figure < bound
}

func (g goal) words(bound float64) string {
	switch {
	case g.bytes:
		return "at most " + inBytes(int64(bound))
	case g.upper:
		return fmt.Sprintf("at most %g", bound)
	}
	return fmt.Sprintf("at least %g", bound)
}

// verdict is the last cells of a row. The zero value is for a row without a goal.
type verdict struct {
	target, floor, name string
	beyondFloor         bool
}

// judge sets a figure against the goal of that name, if there is one.
func judge(name string, figure float64) verdict {
	g, judged := goals[name]
	if !judged {
		return verdict{}
	}
	v := verdict{floor: g.words(g.floor), name: "`" + name + "`", beyondFloor: g.worse(figure, g.floor)}
	if g.target != none {
		if v.target = g.words(g.target); g.worse(figure, g.target) {
			v.target += ": **missed**"
		}
	}
	return v
}
