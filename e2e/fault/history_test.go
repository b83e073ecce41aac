package fault_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// facts is the naive model of one user: all that the store should say of them.
type facts struct {
	known, vip, ordered bool
	signedIn            [2]bool
	city                string
}

// deed is what one call did to one user, or was told of them, between two ticks of a clock that all callers share.
type deed struct {
	what       string
	begin, end int64
	// apply changes the facts, and reports whether they fit what the caller was told.
	apply func(*facts) bool
	// doubtful says that the call failed, so it may have had no effect.
	doubtful bool
	// erases says that the call is an erasure.
	erases bool
	// ifErased, unless it is nil, takes the place of apply if the user was being erased during the call's
	// failed attempts, the last of which ended at the tick failedBy.
	ifErased func(*facts) bool
	failedBy int64
}

// beingErased reports whether an erasure may have been under way during a deed's failed attempts.
// One that failed may stay under way until a later one has ended well.
func beingErased(deeds []deed, during deed) bool {
	return slices.ContainsFunc(deeds, func(erasure deed) bool {
		finishes := func(d deed) bool { return d.erases && !d.doubtful && d.begin > erasure.end && d.end < during.begin }
		return erasure.erases && erasure.begin < during.failedBy &&
			(erasure.end > during.begin || erasure.doubtful && !slices.ContainsFunc(deeds, finishes))
	})
}

// storyLength is how many deeds back a failure's story begins. Only a soak has more.
const storyLength = 500

// story lists the deeds that had begun by a tick, in the order of their beginning.
func story(deeds []deed, tick int64) string {
	begun := slices.DeleteFunc(slices.Clone(deeds), func(d deed) bool { return d.begin > tick })
	slices.SortStableFunc(begun, func(a, b deed) int { return cmp.Compare(a.begin, b.begin) })
	from := begun[max(0, len(begun)-storyLength)].begin
	var text strings.Builder
	for _, d := range begun {
		if d.end >= from {
			fmt.Fprintf(&text, "\n\t%d to %d: %s", d.begin, d.end, d.what)
		}
	}
	return text.String()
}

// explain returns an error unless each deed can be given an instant within its call, so that all
// fit the facts in that order. It keeps every state that is still possible, with the deeds under way that led to it.
func explain(deeds []deed) error {
	type tick struct {
		at   int64
		deed int
	}
	var ticks []tick
	deeds = slices.Clone(deeds)
	for i, d := range deeds {
		if d.ifErased != nil && beingErased(deeds, d) {
			deeds[i].apply = d.ifErased
		}
		ticks = append(ticks, tick{d.begin, i}, tick{d.end, i})
	}
	slices.SortStableFunc(ticks, func(a, b tick) int { return cmp.Compare(a.at, b.at) })
	type world struct {
		facts
		done uint64 // by slot
	}
	var slots []int // the deed under way in each, or -1
	possible := map[world]bool{{}: true}
	for _, t := range ticks {
		slot := slices.Index(slots, t.deed)
		if slot < 0 {
			if free := slices.Index(slots, -1); free >= 0 {
				slots[free] = t.deed
			} else {
				slots = append(slots, t.deed)
			}
			continue
		}
		next, seen := map[world]bool{}, map[world]bool{}
		var visit func(world)
		visit = func(w world) {
			if seen[w] {
				return
			}
			if seen[w] = true; w.done&(1<<slot) != 0 {
				next[world{w.facts, w.done &^ (1 << slot)}] = true
				return
			}
			for other, d := range slots {
				if d < 0 || w.done&(1<<other) != 0 {
					continue
				}
				after := world{w.facts, w.done | 1<<other}
				if deeds[d].doubtful {
					visit(after)
				}
				if deeds[d].apply(&after.facts) {
					visit(after)
				}
			}
		}
		for w := range possible {
			visit(w)
		}
		if len(next) == 0 {
			return fmt.Errorf("no order of the calls allows %q, which ended at %d, with the facts %+v after:%s",
				deeds[t.deed].what, t.at, possible, story(deeds, t.at))
		}
		possible, slots[slot] = next, -1
	}
	return nil
}

func TestAHistoryIsExplainedOnlyIfSomeOrderAllowsIt(t *testing.T) {
	tag := func(begin, end int64) deed {
		return deed{begin: begin, end: end, apply: func(f *facts) bool { f.vip = true; return true }}
	}
	sees := func(begin, end int64, vip bool) deed {
		return deed{begin: begin, end: end, apply: func(f *facts) bool { return f.vip == vip }}
	}
	erase := func(begin, end int64) deed {
		return deed{begin: begin, end: end, apply: func(f *facts) bool { *f = facts{}; return true }, erases: true}
	}
	failed := func(d deed) deed { d.doubtful = true; return d }
	notNew := sees(10, 13, true)
	repeat := notNew
	repeat.ifErased, repeat.failedBy = tag(10, 13).apply, 11
	for name, c := range map[string]struct {
		deeds   []deed
		allowed bool
	}{
		"both answers during a write": {[]deed{tag(1, 6), sees(2, 3, false), sees(4, 5, true)}, true},
		"an answer that goes back":    {[]deed{tag(1, 6), sees(2, 3, true), sees(4, 5, false)}, false},
		"a lost write":                {[]deed{tag(1, 2), sees(3, 4, false)}, false},
		"a write that failed":         {[]deed{failed(tag(1, 2)), sees(3, 4, false)}, true},

		"a wrong flag during an erasure":       {[]deed{erase(9, 12), notNew}, false},
		"the same from a repeat":               {[]deed{erase(9, 12), repeat}, true},
		"a repeat after an erasure":            {[]deed{erase(1, 2), repeat}, false},
		"a repeat before an erasure":           {[]deed{repeat, erase(14, 15)}, false},
		"an erasure in the last attempt alone": {[]deed{repeat, erase(12, 15)}, false},
		"a repeat after a stopped erasure":     {[]deed{failed(erase(1, 2)), repeat}, true},
		"a repeat after it has been finished":  {[]deed{failed(erase(1, 2)), erase(3, 4), repeat}, false},
	} {
		if err := explain(c.deeds); (err == nil) != c.allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
