package engine

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// started runs a step that may wait, and returns a way to ask whether it has ended.
func started(step func()) (ended func() bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		step()
	}()
	synctest.Wait()
	return func() bool {
		synctest.Wait()
		select {
		case <-done:
			return true
		default:
			return false
		}
	}
}

func proceeding(ctx context.Context, p *pace) (ended func() bool) {
	return started(func() { _ = p.proceed(ctx) })
}

// holding asks a queue for a plan that runs until it is sent to.
func holding(t *testing.T, q *queue, key int, cost int64, finish chan int) {
	started(func() {
		_, _ = q.run(t.Context(), digestOf(key), demand{cost: cost}, func(int64) (*Answer, error) {
			select {
			case finish <- key:
			case <-t.Context().Done():
			}
			return nil, nil
		})
	})
}

func TestTheCheapestPlanRunsFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, finish := newQueue(1, 1), make(chan int)
		for key, cost := range []int64{500, 900, 100, 400, 100} {
			holding(t, q, key, cost, finish)
		}
		if got, want := []int{<-finish, <-finish, <-finish, <-finish, <-finish}, []int{0, 2, 4, 3, 1}; !slices.Equal(got, want) {
			t.Errorf("the plans ran in the order %v, want %v", got, want)
		}
	})
}

func TestAStreamOfCheapPlansDoesNotStarveACostlyOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const costly, inQueue = -1, 3
		q, finish := newQueue(1, 1), make(chan int)
		holding(t, q, 0, 100, finish)
		holding(t, q, costly, 1000, finish)
		for key := 1; key <= 10*patience*inQueue; key++ {
			holding(t, q, key, 100, finish)
			if <-finish == costly {
				if key < 10 {
					t.Errorf("it let only %d pass", key)
				}
				return
			}
			synctest.Wait()
		}
		t.Error("the costly plan never ran")
	})
}

func TestOverdueSmallPlansDoNotPassAHeavyOneForEver(t *testing.T) {
	q, small := newQueue(1, 1), demand{cost: 100}
	heavy := q.rank(demand{cost: 1000})
	for passed := 0; q.rank(small) < heavy; passed++ {
		if q.served(small); passed > 10*patience {
			t.Fatal("they still rank before it")
		}
	}
}

func TestOneWhoLeavesTheLineHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &line{limit: 2, used: 1}
		ctx, leave := context.WithCancel(t.Context())
		var err error
		started(func() { err = l.acquire(ctx, 1, 2) })
		behind := started(func() { _ = l.acquire(t.Context(), 2, 1) })
		if behind() {
			t.Error("a higher rank was served first")
		}
		if leave(); !behind() || !errors.Is(err, context.Canceled) || l.used != 2 {
			t.Errorf("the one who left got %v, and %d are in use", err, l.used)
		}
	})
}

func TestHeavyWorkersLeaveAProcessorToWritesButNeverStop(t *testing.T) {
	for processors, want := range map[int]int{1: 1, 2: 1, 8: 7} {
		synctest.Test(t, func(t *testing.T) {
			e := &Engine{traffic: newTraffic(processors)}
			paces := make([]*pace, e.traffic.mostTurns())
			for i := range paces {
				if paces[i] = e.traffic.newPace(ranked(1)); !proceeding(t.Context(), paces[i])() {
					t.Fatal("a worker waits while nothing else is in flight")
				}
			}
			end := e.Writing()
			var paused []func() bool
			for _, p := range paces {
				if ended := proceeding(t.Context(), p); !ended() {
					paused = append(paused, ended)
				}
			}
			if got := len(paces) - len(paused); got != want {
				t.Errorf("on %d processors %d workers go on during a write, want %d", processors, got, want)
			}
			if end(); slices.ContainsFunc(paused, func(ended func() bool) bool { return !ended() }) {
				t.Error("a worker still waits after the write")
			}
		})
	}
}

func TestAWorkerHandsItsTurnToALowerRank(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newTraffic(1)
		defer all.begin(urgent)()
		costly, cheap := all.newPace(ranked(9)), all.newPace(ranked(1))
		proceeding(t.Context(), costly)
		began, resumed := proceeding(t.Context(), cheap), proceeding(t.Context(), costly)
		if !began() || resumed() || !proceeding(t.Context(), cheap)() {
			t.Error("the cheap plan has not taken over")
		}
		if cheap.rest(); !resumed() {
			t.Error("the costly plan has not resumed")
		}
	})
}

func TestASmallPlanNeedsNoTurnUntilItProvesSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newTraffic(2)
		first, end := all.hurry(smallTime, func() int64 { return 5 })
		small := all.newPace(first)
		if !proceeding(t.Context(), small)() || small.hasTurn || all.urgent != 1 {
			t.Error("it is not urgent")
		}
		time.Sleep(smallTime) // on the test's own clock
		if synctest.Wait(); !proceeding(t.Context(), small)() || !small.hasTurn || all.urgent != 0 {
			t.Error("it is still urgent")
		}
		if end(); all.urgent != 0 {
			t.Errorf("%d are urgent in the end", all.urgent)
		}
	})
}

func TestBackgroundWorkWaitsForEveryQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, ctx := newTraffic(2), Background(t.Context())
		p := all.newPace(&priority{background: inBackground(ctx)})
		defer all.ask(ctx)()
		defer all.begin(urgent)()
		if !proceeding(ctx, p)() {
			t.Error("it waits for a write, or for its own kind")
		}
		one, other := all.ask(t.Context()), all.ask(t.Context())
		leaving, leave := context.WithCancel(ctx)
		resumed, left := proceeding(ctx, p), proceeding(leaving, p)
		if one(); resumed() {
			t.Error("it runs beside a question")
		}
		if leave(); !left() {
			t.Error("it cannot be cancelled")
		}
		if other(); !resumed() {
			t.Error("it has not resumed")
		}
	})
}

func TestABellRingsAgainAndAgain(t *testing.T) {
	b := newBell()
	for range 100 {
		if !b.ring() {
			t.Fatal("the poller did not answer")
		}
	}
}
