package engine

import (
	"slices"

	"rollcall/service/internal/store"
)

// shortcut is a stored union that may stand in for some of the days of an input. Each segment decides whether it does.
type shortcut struct {
	input int32
	union setRef
	// days has the places of the name's sets in the input, from the one with which the union would begin.
	days []int32
}

// offer is a stored union that may begin with the set at some place in a gathering.
type offer struct {
	at     int
	record *store.Record
	union  store.Set
}

// Offer says which stored unions may begin with the day that was just added, the longest first.
func (g *Gathering) Offer(record *store.Record, unions []store.Set) {
	for _, union := range unions {
		g.offers = append(g.offers, offer{len(g.refs) - 1, record, union})
	}
}

// addShortcuts gives the plan the offers, for the input that the gathering becomes.
func (g *Gathering) addShortcuts(input int32) {
	var days []int32
	for i, o := range g.offers {
		first := g.refs[o.at]
		if i == 0 || o.record != g.offers[i-1].record {
			days = nil
			// A name's sets follow one another, but for those of its attached keys.
			for _, ref := range g.refs[o.at:] {
				if ref.name == first.name {
					days = append(days, ref.set)
				} else if g.plan.names[ref.name].record.Name != o.record.Name {
					break
				}
			}
		}
		if days = days[slices.Index(days, first.set):]; len(days) >= store.MinUnion {
			g.plan.shortcuts = append(g.plan.shortcuts, shortcut{input, g.plan.ref(Stored{o.record, o.union}), days})
		}
	}
}

// cover puts the stored unions that are up to date in the place of their days.
func (w *worker) cover(t *task) {
	var (
		last    shortcut
		covered int
	)
	for _, s := range w.prog.shortcuts {
		survey := t.surveys[s.union.name]
		// The shortcuts of an input and name come in order, so one that begins within the last is passed over.
		if survey == nil || s.input == last.input && s.union.name == last.union.name && len(s.days) > len(last.days)-covered && covered > 0 {
			continue
		}
		if n := survey.StandsFor(s.union.set, s.days); n > 0 {
			last, covered = s, n
			t.reroute(w.prog, s, n)
		}
	}
}

// reroute has an input take in a shortcut's union, and not its first n days.
func (t *task) reroute(prog *program, s shortcut, n int) {
	if t.routes == nil {
		t.routes, t.spared = make([][][]int32, len(prog.names)), map[int32]int{}
	}
	routes := t.routes[s.union.name]
	if routes == nil {
		routes = slices.Clone(prog.names[s.union.name].inputs)
		t.routes[s.union.name] = routes
	}
	for _, day := range s.days[:n] {
		if len(routes[day]) == 1 {
			routes[day] = nil
		} else {
			routes[day] = slices.DeleteFunc(slices.Clone(routes[day]), func(in int32) bool { return in == s.input })
		}
	}
	routes[s.union.set] = append(slices.Clip(routes[s.union.set]), s.input)
	t.spared[s.input] += n - 1
}

// inputsOf lists the inputs that take a set in, in the task's segment.
func (w *worker) inputsOf(t *task, ref setRef) []int32 {
	if t.routes != nil && t.routes[ref.name] != nil {
		return t.routes[ref.name][ref.set]
	}
	return w.prog.names[ref.name].inputs[ref.set]
}
