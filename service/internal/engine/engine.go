package engine

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/errgroup"

	"rollcall/internal/cache"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
)

// entriesPerSurvey is about how many index entries a worker asks for at once.
const entriesPerSurvey = 2000

// Engine runs plans on a store.
type Engine struct {
	store *store.Store
	cache cache.Cache[cacheKey, cached]

	// Small plans have a queue of their own, so that they never wait for a heavy one.
	small, heavy *queue
	traffic      *traffic

	lookups lookups
}

// cacheKey names a segment of a stored set, or else, by its meaning, of something derived.
type cacheKey struct {
	segment store.Segment
	nameKey
	part    store.Part
	meaning digest
}

// cached is good for as long as the index has its stamp, which every plan checks.
type cached struct {
	stamp   string
	version digest // in place of the stamp, for what is derived
	members bitmap.Set
	table   *ledger.Table
	counts  []int64
}

// New returns an engine that keeps up to cacheBytes of decoded segments.
func New(sets *store.Store, cacheBytes int64) *Engine {
	const overhead = 320 // the cache's own bookkeeping, and the key
	segments := otter.Must(&otter.Options[cacheKey, cached]{
		MaximumWeight: uint64(max(cacheBytes, 1)),
		Weigher: func(_ cacheKey, c cached) uint32 {
			return uint32(overhead + c.members.Weight() + c.table.Weight() + 8*len(c.counts))
		},
	})
	return &Engine{
		store: sets, cache: segments,
		small: newQueue(smallBytes, mostSmall), heavy: newQueue(heavyBytes, mostHeavy), traffic: newTraffic(runtime.GOMAXPROCS(0)),
	}
}

// Close releases the cache.
func (e *Engine) Close() {
	e.cache.InvalidateAll()
	e.cache.StopAllGoroutines()
}

// Answer is a plan's counts, and the harm found in what it read.
type Answer struct {
	// counts has the sums too, from firstSum on.
	counts   []int64
	firstSum int
	harm     map[string]map[store.Part]store.Harm
}

func newAnswer(p *Plan) *Answer {
	return &Answer{counts: make([]int64, p.slots()), firstSum: len(p.counted), harm: map[string]map[store.Part]store.Harm{}}
}

// Count returns a number that the plan asked for.
func (a *Answer) Count(c Counter) int64 { return a.counts[c] }

// Harm returns the worst harm in any segment for those sets of a name that have any.
func (a *Answer) Harm(name string) map[store.Part]store.Harm { return a.harm[name] }

// Worse reports whether the answer has found harm that another had not.
func (a *Answer) Worse(other *Answer) bool {
	for name, parts := range a.harm {
		for part, harm := range parts {
			if harm > other.harm[name][part] {
				return true
			}
		}
	}
	return false
}

func (a *Answer) noteHarm(name string, part store.Part, harm store.Harm) {
	if harm <= a.harm[name][part] {
		return
	}
	if a.harm[name] == nil {
		a.harm[name] = map[store.Part]store.Harm{}
	}
	a.harm[name][part] = harm
}

func (a *Answer) add(other *Answer) {
	for i, count := range other.counts {
		a.counts[i] += count
	}
	for name, parts := range other.harm {
		for part, harm := range parts {
			a.noteHarm(name, part, harm)
		}
	}
}

// Run answers a plan. It includes every write that was acknowledged before the
// plan's records were read. All but the lightest wait in a queue, and may share their answers.
func (e *Engine) Run(ctx context.Context, p *Plan) (*Answer, error) {
	prog := p.compile(Empty)
	workers := min(e.traffic.mostTurns(), len(prog.segments))
	if inBackground(ctx) {
		return e.run(ctx, prog, min(1, workers), &priority{background: true})
	}
	defer e.traffic.begin(question)()
	needs := prog.demand(workers)
	small := func(int64) (*Answer, error) {
		first, end := e.traffic.hurry(smallTime, func() int64 {
			defer e.heavy.served(needs)
			return e.heavy.rank(needs)
		})
		defer end()
		return e.run(ctx, prog, workers, first)
	}
	switch {
	case len(prog.instructions) == 0 || p.sets*len(prog.segments) <= lightPlan:
		return small(0)
	case needs.cost <= smallPlan:
		return e.small.run(ctx, prog.identity(), needs, small)
	}
	return e.heavy.run(ctx, prog.identity(), needs, func(rank int64) (*Answer, error) { return e.run(ctx, prog, workers, ranked(rank)) })
}

// identity is the same for plans that would read the same sets and count the same.
// One with attached keys is like no other, since it has measured them for itself, and nor is one with observers.
func (prog *program) identity() digest {
	type reach struct {
		name    string
		segment store.Segment
	}
	identity := prog.meaning
	for i, s := range prog.names {
		if s.record.Outside || prog.observers != nil {
			return digestOf(rand.Uint64())
		}
		for _, segment := range s.record.Segments {
			identity = identity.plus(digestOf(reach{s.record.Name, segment}))
		}
		// Any set has the record's version, which changes with the term of any other.
		identity = identity.plus(digestOf(s.sets[0]))
		for _, meaning := range prog.setMeanings[i] {
			identity = identity.plus(meaning)
		}
	}
	return identity
}

func (e *Engine) run(ctx context.Context, prog *program, workers int, of *priority) (*Answer, error) {
	chunks := make(chan []store.Segment, len(prog.segments))
	for rest := prog.segments; len(rest) > 0; {
		// Chunks shrink towards the end, so that the workers finish together, but
		// not so far that the round trips outweigh the work.
		size := min(prog.chunkSize(), len(rest), max(prog.leastChunk(workers), len(rest)/(2*workers)))
		chunks <- rest[:size]
		rest = rest[size:]
	}
	close(chunks)

	total := newAnswer(prog.Plan)
	var adding sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			w, pace := e.newWorker(prog), e.traffic.newPace(of)
			defer pace.rest()
			ctx := pace.in(ctx)
			for chunk := range chunks {
				if err := w.work(ctx, chunk, nil); err != nil {
					return err
				}
			}
			adding.Lock()
			defer adding.Unlock()
			total.add(w.answer)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return total, nil
}

func (prog *program) leastChunk(workers int) int {
	const stepsPerRoundTrip = 64
	return max(1, min(len(prog.segments)/workers, stepsPerRoundTrip/(1+len(prog.instructions)+prog.folds/8)))
}

func (prog *program) chunkSize() int {
	return max(1, entriesPerSurvey/max(1, prog.sets, len(prog.instructions)/16))
}

// Visit takes the members of one segment, and the harm found up to and in it.
type Visit func(segment store.Segment, members bitmap.Set, soFar *Answer) error

// Each gives the members of a set to visit, a segment at a time in ascending
// order from the given one, until visit returns an error.
func (e *Engine) Each(ctx context.Context, p *Plan, set Node, from store.Segment, visit Visit) error {
	prog := p.compile(set)
	first, _ := slices.BinarySearch(prog.segments, from)
	w := e.newWorker(prog)
	ctx = e.traffic.newPace(&priority{background: inBackground(ctx)}).in(ctx)
	// A visit may wait long for its own reader, and background plans need not wait for that.
	end := e.traffic.ask(ctx)
	defer func() { end() }()
	aside := func(segment store.Segment, members bitmap.Set, soFar *Answer) error {
		end()
		defer func() { end = e.traffic.ask(ctx) }()
		return visit(segment, members, soFar)
	}
	// Chunks start small, since the caller may want only the first members.
	for rest, size := prog.segments[first:], 1; len(rest) > 0; size *= 2 {
		size = min(size, prog.chunkSize(), len(rest))
		if err := w.work(ctx, rest[:size], aside); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}
