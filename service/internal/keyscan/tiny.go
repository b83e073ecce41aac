package keyscan

import "rollcall/service/period"

// TinySets has the events with sets that stand in their indexes, and the bytes of those sets on the last days. Such an
// event's indexes are measured with its sets.
type TinySets map[string]*[trendDays]int64

// Add notes a tiny set of some days ago.
func (t TinySets) Add(event string, ago period.Day, bytes int) {
	if t[event] == nil {
		t[event] = new([trendDays]int64)
	}
	if ago >= 1 && ago <= trendDays {
		t[event][ago-1] += int64(bytes)
	}
}
