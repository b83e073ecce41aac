package analysis

import (
	"cmp"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/internal/stats"
)

// Ranked lists the groups that have enough users to judge, from the one in which most reach the last step down. chance
// says that, among so many groups, chance alone could put the two ends that far apart.
func (r *FunnelResult) Ranked() (groups []FunnelGroup, chance bool) {
	last := len(r.Steps) - 1
	groups = slices.DeleteFunc(slices.Clone(r.Groups), func(g FunnelGroup) bool {
		return g.Steps[last].Rate == nil || *g.Steps[0].Count < wording.EnoughUsers
	})
	slices.SortStableFunc(groups, func(a, b FunnelGroup) int { return cmp.Compare(*b.Steps[last].Rate, *a.Steps[last].Rate) })
	n := len(groups)
	if n < 2 {
		return groups, false
	}
	rate := func(g FunnelGroup) stats.Rate { return stats.Rate{Did: *g.Steps[last].Count, Of: *g.Steps[0].Count} }
	p, pairs := rate(groups[0]).P(rate(groups[n-1])), n*(n-1)/2
	return groups, p == nil || *p*float64(pairs) >= stats.Alpha
}
