package analysis

import (
	"math/big"
	"slices"

	"rollcall/service/internal/compile"
)

// askedSeries is a series whose numbers are still to come.
type askedSeries struct {
	Series
	of    subject
	group group
	// place is that of the series's metric among the subjects, counted from 1. It is 0 for every query.
	place    int
	comparer comparer
	values   []*askedValue
}

// askValueOf asks for the value of a metric's series over a period.
func (t trend) askValueOf(s *askedSeries, into *Number, frame compile.Frame) {
	within := t.whereOver(frame)
	if s.group.dimension != nil {
		within = new(t.among(t.orAll(within), s.group))
	}
	s.values = append(s.values, t.askValue(into, s.of.metric, frame, within))
}

// weight is what ranks the series of a split: its users or the rankingOf its metric, added up over the points. It is nil for a
// series that has nothing.
func (s *askedSeries) weight() *big.Rat {
	var users int64
	for _, point := range slices.Concat(s.Points, s.Previous) {
		users += OrZero(point.Count)
	}
	weight, active := new(big.Rat).SetInt64(users), users > 0
	for _, value := range s.values[:min(len(s.values), len(s.Points)+len(s.Previous))] { // the rest are the headline's
		if active = active || value.active; value.weight != nil {
			weight.Add(weight, value.weight)
		}
	}
	if !active {
		return nil
	}
	return weight
}

// rankSeries drops the series that have nothing, unless their values were chosen, and sorts the others: those of queries,
// and then those of each metric, the largest first.
func rankSeries(all []*askedSeries, chosen bool) []*askedSeries {
	weights := map[*askedSeries]*big.Rat{}
	all = slices.DeleteFunc(all, func(s *askedSeries) bool {
		if weights[s] = s.weight(); weights[s] == nil && chosen {
			weights[s] = new(big.Rat)
		}
		return weights[s] == nil
	})
	slices.SortStableFunc(all, func(a, b *askedSeries) int {
		if a.place != b.place {
			return a.place - b.place
		}
		return weights[b].Cmp(weights[a])
	})
	return all
}
