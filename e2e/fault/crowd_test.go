package fault_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

var (
	crowdSeed    = flag.Uint64("crowd-seed", 1, "the seed of the calls that share users and names")
	crowdAnswers = flag.Int64("crowd-answers", 250, "how many complete answers their test waits for")
)

// crowdUsers lie in three segments.
var crowdUsers = []string{"1", "2", "1000001", "ann", "bob", "张三"}

// crowd is callers that write, import, erase, delete and ask about the same few users and names, through
// two services. None of them can know an answer, so each notes what it did and was told, for explain.
type crowd struct {
	// traffic has no workers; it repeats the calls that Redis cannot serve.
	traffic
	checker *service.Service

	clock, answers atomic.Int64
	mutex          sync.Mutex
	deeds          map[string][]deed
}

func openForCrowd(t *testing.T, url string, now time.Time) *service.Service {
	t.Helper()
	config := configAt(url, now)
	config.Prefix = "crowd"
	return openWith(t, config)
}

// newCrowd returns a crowd that has no callers yet.
func newCrowd(t *testing.T, url string) *crowd {
	t.Helper()
	return &crowd{traffic: traffic{t: t, stop: func() {}}, checker: openForCrowd(t, url, noon), deeds: map[string][]deed{}}
}

func startCrowd(t *testing.T, url string, pace rate.Limit) *crowd {
	t.Helper()
	c, steps := newCrowd(t, url), rate.NewLimiter(pace, 1)
	services, tidier := []*service.Service{openForCrowd(t, url, noon), openForCrowd(t, url, noon)}, openForCrowd(t, url, later)
	repeat := c.begin()
	for i := range workers {
		m := &caller{crowd: c, svc: services[i%len(services)], dice: rand.New(rand.NewPCG(*crowdSeed, uint64(i)))}
		repeat(steps, func() error { return m.step(t.Context()) })
	}
	repeat(rate.NewLimiter(rate.Every(tidyInterval/4), 1), func() error {
		return c.insist(t.Context(), func() error { return tidier.Tidy(t.Context()) })
	})
	return c
}

// finish ends the calls, asks about every set once more, and holds all that was told to the model.
func (c *crowd) finish() {
	c.t.Helper()
	c.stop()
	last := &caller{crowd: c, svc: c.checker}
	for _, set := range crowdSets {
		must(c.t, last.list(c.t.Context(), set))
	}
	for _, user := range crowdUsers {
		if err := explain(c.deeds[user]); err != nil {
			c.t.Errorf("of the user %s: %v", user, err)
		}
	}
	wantSound(c.t, c.checker)
	c.t.Logf("on shared users and names: %d writes, and %d complete answers to %d questions", c.writes.Load(), c.answers.Load(), c.questions.Load())
}

// add notes a deed that has just ended.
func (c *crowd) add(users []string, of func(user string) deed) {
	end := c.clock.Add(1)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, user := range users {
		d := of(user)
		d.end = end
		c.deeds[user] = append(c.deeds[user], d)
	}
}

// effect is what a call that has ended means for one user, as a deed that note completes. told is false if the call
// failed, so that its answer says nothing. The deed's what is added to the call's.
type effect func(user string, told bool) deed

// note makes a call, and adds its effects to the deeds of some users. A refusal because of another's deletion is no fault.
func (c *crowd) note(what string, users []string, call func() error, effects ...effect) error {
	begin := c.clock.Add(1)
	err := call()
	for _, each := range effects {
		c.add(users, func(user string) deed {
			d := each(user, err == nil)
			d.what, d.begin, d.doubtful = what+d.what, begin, err != nil
			if err != nil {
				d.what += ": " + err.Error()
			}
			return d
		})
	}
	if err != nil && slices.Contains([]fault.Code{fault.Conflict, fault.NotFound}, fault.From(err).Code) {
		return nil
	}
	return err
}

func TestCallsOnTheSameUsersAndNamesGetAnswersThatSomeOrderAllows(t *testing.T) {
	t.Parallel()
	c := startCrowd(t, redistest.Single(t).URL, rate.Inf)
	for goal := int64(25); goal <= *crowdAnswers; goal += 25 {
		c.await(fmt.Sprint(goal, " complete answers"), func() bool { return c.answers.Load() >= goal })
	}
	c.finish()
}

// caller is one of a crowd.
type caller struct {
	*crowd
	svc  *service.Service
	dice *rand.Rand
}

func choose[T any](m *caller, from ...T) T { return from[m.dice.IntN(len(from))] }

func (m *caller) some() []string {
	users := slices.Clone(crowdUsers)
	m.dice.Shuffle(len(users), func(i, j int) { users[i], users[j] = users[j], users[i] })
	return users[:1+m.dice.IntN(3)]
}

func (m *caller) step(ctx context.Context) error {
	if m.dice.IntN(2) == 0 {
		return m.ask(ctx)
	}
	m.writes.Add(1)
	switch roll := m.dice.IntN(40); {
	case roll < 8:
		return m.signIn(ctx, m.dice.IntN(2), m.some()...)
	case roll < 10:
		return m.undo(ctx, m.dice.IntN(2))
	case roll < 16:
		return m.tag(ctx, roll < 14)
	case roll < 25:
		return m.move(ctx, choose(m, cities...))
	case roll < 32:
		return m.load(ctx)
	case roll < 37:
		return m.erase(ctx, choose(m, crowdUsers...))
	default:
		return m.delete(ctx)
	}
}
