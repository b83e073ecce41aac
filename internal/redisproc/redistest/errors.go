package redistest

import (
	"strconv"
	"strings"
	"testing"
)

// Errors counts the replies of the server that began with one of these codes, such as MOVED.
func (n *Node) Errors(t testing.TB, codes ...string) (total int) {
	t.Helper()
	stats := n.InfoMap(t.Context(), "errorstats")
	must(t, stats.Err())
	for _, code := range codes {
		count, _ := strconv.Atoi(strings.TrimPrefix(stats.Item("Errorstats", "errorstat_"+code), "count=")) // absent until the first
		total += count
	}
	return total
}

// Errors adds up those of the masters.
func (r *Redis) Errors(t testing.TB, codes ...string) (total int) {
	t.Helper()
	for _, master := range r.Masters() {
		total += master.Errors(t, codes...)
	}
	return total
}
