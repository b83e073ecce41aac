package main

import (
	"sync"
	"time"
)

// phase is the part of a trial in which a call ended.
type phase int

const (
	// leadIn has the first calls, which open connections and create keys.
	leadIn phase = iota
	idle
	// busy begins before the trial's questions are asked.
	busy
)

// call is one call of a stream.
type call[T any] struct {
	Result T
	Phase  phase
	// Took runs from when the call was due, so a stall counts against every call that it delays.
	Took time.Duration
}

// stream makes calls at a steady pace, without waiting for one to end before the next is due.
type stream[T any] struct {
	running  sync.WaitGroup
	finished chan struct{}

	// changed guards the rest, and tells of each call that ends.
	changed *sync.Cond
	phase   phase
	calls   []call[T]
	failure error
}

func startStream[T any](every time.Duration, do func() (T, error)) *stream[T] {
	s := &stream[T]{finished: make(chan struct{}), changed: sync.NewCond(new(sync.Mutex))}
	// Without a bound, a backlog of calls would take the processor from the questions for ever.
	inFlight := make(chan struct{}, 32)
	s.running.Go(func() {
		for due := time.Now(); ; due = due.Add(every) {
			select {
			case <-s.finished:
				return
			case <-time.After(time.Until(due)):
				inFlight <- struct{}{}
				s.running.Go(func() {
					result, err := do()
					s.ended(result, time.Since(due), err)
					<-inFlight
				})
			}
		}
	})
	return s
}

func (s *stream[T]) ended(result T, took time.Duration, err error) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	if s.failure == nil {
		s.failure = err
	}
	s.calls = append(s.calls, call[T]{result, s.phase, took})
	s.changed.Broadcast()
}

// await returns once n more calls have ended.
func (s *stream[T]) await(n int) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	for n += len(s.calls); len(s.calls) < n; {
		s.changed.Wait()
	}
}

func (s *stream[T]) enter(p phase) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	s.phase = p
}

// stop waits for the calls in flight. It returns all the calls, and the first failure.
func (s *stream[T]) stop() ([]call[T], error) {
	close(s.finished)
	s.running.Wait()
	return s.calls, s.failure
}
