package fault_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
)

var soak = flag.Duration("soak", 0, "how long the Cluster's test lasts; it then moves more slots, and lets the Cluster notice the failure by itself")

// reshard moves the slots of the catalog, of some segments, and of some of the dictionary and its aliases. It returns how many.
func reshard(t *testing.T, r *redistest.Redis, dictionary int, midway func()) int {
	keys, err := r.Keys(t.Context(), "rollcall:ids:*")
	must(t, err)
	aliases, err := r.Keys(t.Context(), "rollcall:aliases:*")
	must(t, err)
	keys = slices.Concat(keys[:min(dictionary, len(keys))], aliases[:min(dictionary, len(aliases))],
		[]string{"rollcall:offsets:0", catalogKey, "{0}", "{1}", "{4294}"})
	for _, key := range keys {
		r.MoveSlot(t, key, midway)
	}
	return len(keys)
}

func TestAClusterIsReshardedAndFailsOver(t *testing.T) {
	t.Parallel()
	r, users, dictionary := redistest.Cluster(t), 3000, 1
	if *soak > 0 {
		r.Elect, users, dictionary = true, 10_000, 100
	}
	tr, shared := startTraffic(t, r.URL, users), startCrowd(t, r.URL, stepsPerSecond/2)
	visits, start, slots := tr.admitVisitors(), time.Now(), 0
	until := func(quarters time.Duration) {
		for tr.advance(); time.Since(start) < *soak*quarters/4; {
			tr.advance()
		}
	}
	// A move lasts until the traffic has met it, or has shown that it has no need of that slot.
	meet := func() {
		redirections, steps := redirected(t, r), tr.writes.Load()
		tr.await("the traffic to meet a move", func() bool { return redirected(t, r) > redirections+20 || tr.writes.Load() > steps+20 })
	}

	tr.unfelt(func() {
		until(1)
		tr.await("logins and resends", func() bool { return visits.logins.Load() > 0 && visits.resends.Load() > 0 })
		slots = reshard(t, r, dictionary, meet)
		until(2)
	})
	dead := r.Failover(t, catalogKey)
	if *soak == 0 { // a lock that could not be released would hold merges up for half a minute
		must(t, r.Client.Del(t.Context(), "rollcall:lock:moves").Err())
	}
	tr.advance()
	r.Rejoin(t, dead)
	until(4)
	elapsed, sets := time.Since(start), tr.finish()
	shared.finish()

	users = 0
	for _, w := range tr.workers {
		users += len(w.users)
	}
	t.Logf("%v: %d writes and %d questions, each held to the model; %d slots moved and one failover", elapsed.Round(time.Second),
		tr.writes.Load(), tr.questions.Load(), slots)
	t.Logf("%d messages of an SDK, with %d logins that were merged; %d requests came again", visits.messages.Load(), visits.logins.Load(), visits.resends.Load())
	t.Logf("%d attempts refused and repeated; the slowest call took %v; %d sets of %d users compared at the end",
		tr.refusals.Load(), time.Duration(tr.longestWait.Load()).Round(time.Millisecond), sets, users)
}

// redirected counts the commands that met a moving slot.
func redirected(t *testing.T, r *redistest.Redis) int { return r.Errors(t, "ASK", "TRYAGAIN") }
