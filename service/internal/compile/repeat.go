package compile

import (
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// The notes of a funnel whose steps have an event in common. They name nothing, so that a share link may show them.
const (
	RepeatNote = "Where two steps rest on the same one event, the later needs a later day: twice in one day counts as once."
	SharedNote = "Some steps may share an occurrence: doing something once can count for more than one of them."
)

// repeats reports whether two steps rest on the same one event. A day does not
// say how often that happened, so only two days, or filters that rule each other out, prove two occurrences.
func repeats(a, b *Query) bool {
	return len(a.framing) == 1 && slices.Equal(a.framing, b.framing) && !exclusive(a, b)
}

// runs holds, for each step of a funnel, the first of the steps up to it that can all fall on one day.
type runs []int

func runsOf(steps []*Query) runs {
	r, first := make(runs, len(steps)), 0
	for j, step := range steps {
		for i := first; i < j; i++ {
			if repeats(steps[i], step) {
				first = i + 1
			}
		}
		r[j] = first
	}
	return r
}

// together reports whether two steps, and so those between them, can fall on one day.
func (r runs) together(a, b int) bool { return r[max(a, b)] <= min(a, b) }

// remarkOnSteps says how the steps that have an event in common are counted.
func (c *Compiler) remarkOnSteps(steps []*Query) {
	var shared []string
	for j, later := range steps {
		for _, earlier := range steps[:j] {
			if repeats(earlier, later) {
				c.Remark(message.New(RepeatNote))
				continue
			} else if exclusive(earlier, later) {
				continue
			}
			for _, event := range earlier.events {
				if _, found := slices.BinarySearchFunc(later.events, event, byName); found {
					shared = append(shared, query.Quote(event.Name))
				}
			}
		}
	}
	if len(shared) > 0 {
		slices.Sort(shared)
		c.Remark(message.New(SharedNote))
		c.Remark(message.New("Those steps have %s in common.", some(slices.Compact(shared))))
	}
}

func byName(a, b *store.Record) int { return strings.Compare(a.Name, b.Name) }
