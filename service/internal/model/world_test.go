package model_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
)

// TestMain makes a usual run short. RAPID_CHECKS=1000 makes a long one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.checks", cmp.Or(os.Getenv("RAPID_CHECKS"), "15")); err != nil {
		panic(err)
	}
	m.Run()
}

// world is a store and its model, which take the same writes.
type world struct {
	*model.Model
	service *service.Service
	textIDs bool
	// start is the clock's first reading.
	start time.Time
	// cities is the values that have been written.
	cities []string
	// audiences is the saved ones that a drawn query may use.
	audiences []string
	// unfiltered keeps {} and thresholds out of drawn queries.
	unfiltered bool
	encodings  *encodings
	config     service.Config
}

// analyses holds the check that each analysis's file adds: it draws a request, and
// compares the answer with the model's.
var analyses []func(*world, *rapid.T)

// starts lie just before an ISO year's end, a leap day or a change of the clocks.
var starts = []struct{ zone, time string }{
	{"Asia/Shanghai", "2026-12-30 23:30"},
	{"UTC", "2024-12-29 12:00"},
	{"Pacific/Kiritimati", "2028-02-28 00:00"},
	{"America/New_York", "2027-03-13 22:15"},
	{"Europe/Berlin", "2026-10-25 01:30"},
	{"America/Santiago", "2026-09-05 23:10"}, // the next day has no midnight
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pick[T any](t *rapid.T, label string, from ...T) T {
	return rapid.SampledFrom(from).Draw(t, label)
}

// rarely is true about one time in n, and shrinks to false.
func rarely(t *rapid.T, label string, n int) bool { return evenly(t, label, n) == n-1 }

// evenly draws a number below n without rapid's liking for the ends of a range.
func evenly(t *rapid.T, label string, n int) int {
	return rapid.Custom(func(t *rapid.T) int {
		bits := 0
		for range 8 {
			if bits *= 2; rapid.Bool().Draw(t, "bit") {
				bits++
			}
		}
		return bits * n / 256
	}).Draw(t, label)
}

func newWorld(t *rapid.T, redis *redistest.Redis, prefix string, seen map[change]int) *world {
	w := emptyWorld(t, redis, prefix, "")
	w.encodings.seen = seen
	w.seed(t)
	return w
}

// emptyWorld has text ids only if it has no source.
func emptyWorld(t *rapid.T, redis *redistest.Redis, prefix, source string) *world {
	start := starts[evenly(t, "start", len(starts))]
	zone, err := time.LoadLocation(start.zone)
	must(t, err)
	now, err := time.ParseInLocation("2006-01-02 15:04", start.time, zone)
	must(t, err)
	w := &world{Model: model.New(now), start: now, textIDs: source == "" && rarely(t, "text ids", 8), encodings: newEncodings(redis, prefix, nil)}
	config := service.Config{
		Redis: redis.URL, Source: source, Prefix: prefix, Timezone: start.zone,
		CacheSize: pick[int64](t, "cache", 0, 20_000), Now: func() time.Time { return w.Now.UTC() },
	}
	if w.textIDs {
		config.IDs = "text"
	}
	w.open(t, config)
	for id, members := range crowds {
		w.Crowds[id] = len(members)
	}
	return w
}

func (w *world) open(t *rapid.T, config service.Config) {
	svc, err := service.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	if w.service, w.config = svc, config; rapid.Bool().Draw(t, "watching") {
		svc.Watch(t.Context())
	}
}

func (w *world) ask(t *rapid.T) {
	analyses[evenly(t, "analysis", len(analyses))](w, t)
}

// runsOn reports whether a shape takes this history. A Cluster takes every one. A single server and a Sentinel's
// master get the same commands, so they take half each.
func runsOn(t *rapid.T, shape redistest.Shape) bool {
	return rarely(t, "on Sentinel", 2) == (shape == redistest.Watched) || shape == redistest.Clustered
}

func TestServiceAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		redis, seen, stores := redistest.Start(t, shape), map[change]int{}, 0
		rapid.Check(t, func(t *rapid.T) {
			if !runsOn(t, shape) {
				return
			}
			stores++
			w := newWorld(t, redis, fmt.Sprint("store", stores), seen)
			writes := []func(*rapid.T){w.record, w.record, w.load, w.changeTag, w.updateUsers, w.wait, w.tidy, w.saveAudience, w.manage, w.manage}
			t.Repeat(map[string]func(*rapid.T){"step": func(t *rapid.T) {
				writes[evenly(t, "write", len(writes))](t)
				w.encodings.look(t)
				for range 4 {
					w.ask(t)
				}
			}})
			w.changeEncodings(t)
		})
		if n := redis.Errors(t, "MOVED"); n != 0 {
			t.Errorf("%d commands were sent to the wrong node, and each cost a pause", n)
		}
		for _, wanted := range everyChange {
			if seen[wanted] == 0 && !t.Failed() {
				t.Errorf("no segment went from %s to %s; seen: %v", wanted.from, wanted.to, seen)
			}
		}
	})
}
