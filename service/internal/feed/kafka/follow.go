package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service/internal/feed"
	"rollcall/service/message"
)

const (
	// sessionTimeout is how long the partitions of a server that was killed wait for another. Brokers allow 6 seconds at the least.
	sessionTimeout = 10 * time.Second
	surveyInterval = 2 * time.Second
	// pollWait is how soon a partition without records is reported as caught up.
	pollWait     = 100 * time.Millisecond
	leaveTimeout = 2 * time.Second
	maxBatch     = 100_000
	maxLosses    = 5
)

// errChanged ends a session whose topic is no longer as it was, so that the next can see what has become of it.
var errChanged = errors.New("the topic has changed")

// Follow implements feed.Source.
func (s *source) Follow(ctx context.Context, sink feed.Sink) error {
	for {
		if err := (&session{source: s, sink: sink, owned: map[int32]*partition{}}).run(ctx); !errors.Is(err, errChanged) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollWait):
		}
	}
}

// session is one stay in the group.
type session struct {
	*source
	sink   feed.Sink
	client *kgo.Client
	// found is the last survey, which was made after moment, and at surveyed on this process's clock.
	found    survey
	moment   feed.Moment
	surveyed time.Time

	// mu guards owned, which the client's callbacks change.
	mu    sync.Mutex
	owned map[int32]*partition
}

// partition is one that the group has given to this session.
type partition struct {
	place
	// goal is where the partition ended at moment. reached is set once that has been reported.
	goal    int64
	moment  feed.Moment
	reached bool
	// lastSeen is what next was at the last survey.
	lastSeen int64
}

func (s *session) run(ctx context.Context) (err error) {
	// The client outlives ctx for a moment, to leave the group, so that others need not wait for its session to time out.
	connected, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer disconnect()
	s.client, err = s.connect(connected,
		kgo.ConsumerGroup(s.group), kgo.SessionTimeout(sessionTimeout), kgo.HeartbeatInterval(time.Second), kgo.BlockRebalanceOnPoll(), kgo.AutoCommitMarks(),
		kgo.ConsumeResetOffset(kgo.NoResetOffset()), kgo.AdjustFetchOffsetsFn(s.assigned), kgo.OnPartitionsLost(s.lost),
		kgo.OnPartitionsRevoked(func(ctx context.Context, client *kgo.Client, revoked map[string][]int32) {
			_ = client.CommitMarkedOffsets(ctx) // they are only for show
			s.lost(ctx, client, revoked)
		}))
	if err != nil {
		return err
	}
	defer func() {
		defer time.AfterFunc(leaveTimeout, disconnect).Stop()
		s.client.CloseAllowingRebalance()
	}()
	if err := s.settle(ctx); err != nil {
		return err
	}
	s.client.AddConsumeTopics(s.topic)
	for {
		if time.Since(s.surveyed) >= surveyInterval {
			if err := s.resurvey(ctx); err != nil {
				return err
			}
		}
		polling, cancel := context.WithTimeout(ctx, pollWait)
		fetches := s.client.PollRecords(polling, maxBatch)
		cancel()
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.take(ctx, fetches); err != nil {
			return err
		}
		s.client.AllowRebalance()
	}
}

// look surveys the topic, and returns the marks as they were before that, so that none is past an end that is merely old.
func (s *session) look(ctx context.Context) (marks []feed.Mark, err error) {
	if marks, s.moment, err = s.sink.Resume(ctx); err != nil {
		return nil, err
	}
	s.found, err = s.survey(ctx, s.client)
	s.surveyed = time.Now()
	return marks, err
}

// settle gives every partition a stored mark that lies within it, before any record is read from there.
func (s *session) settle(ctx context.Context) error {
	marks, err := s.look(ctx)
	if err != nil {
		return err
	}
	batch := feed.Batch{Parts: len(s.found.ends), Reports: s.vanished(marks)}
	var losses []message.Message
	for n, end := range s.found.ends {
		at := place{identity: s.found.topic, Epoch: noEpoch, next: s.found.starts[n]}
		if n < len(marks) && marks[n] != (feed.Mark{}) {
			if at, err = placeOf(marks[n]); err != nil {
				return err
			}
			var loss message.Message
			if at, loss = at.within(s.found, n); loss.IsZero() {
				continue
			}
			if len(losses) < maxLosses && !slices.ContainsFunc(losses, loss.Equal) {
				losses = append(losses, loss)
			}
		} else if s.latest && len(marks) == 0 {
			at.next = end
		}
		batch.Reports = append(batch.Reports, feed.Report{Part: n, Mark: at.mark(), Behind: end - at.next})
	}
	if len(batch.Reports) == 0 {
		return nil
	}
	batch.Loss = message.Paragraph(losses...)
	return s.sink.Take(ctx, batch)
}

// vanished reports the partitions that only an earlier topic had as caught up.
func (s *session) vanished(marks []feed.Mark) (reports []feed.Report) {
	for n := len(s.found.ends); n < len(marks); n++ {
		reports = append(reports, feed.Report{Part: n, Mark: marks[n], CaughtUp: s.moment})
	}
	return reports
}

func (s *session) resurvey(ctx context.Context) error {
	before := s.found
	marks, err := s.look(ctx)
	if err != nil {
		return err
	}
	if !s.found.topic.is(before.topic) || len(s.found.ends) != len(before.ends) {
		return errChanged
	}
	batch := feed.Batch{Reports: s.vanished(marks)}
	s.mu.Lock()
	defer s.mu.Unlock()
	for n, p := range s.owned {
		if int(n) >= len(s.found.ends) {
			return errChanged
		}
		if _, loss := p.within(s.found, int(n)); !loss.IsZero() {
			return errChanged
		}
		if p.reached {
			p.moment, p.reached = feed.Moment{}, false
		} else if p.next < p.goal && p.next == p.lastSeen {
			if err := s.skipRemoved(ctx, n, p); err != nil {
				return err
			}
		}
		p.lastSeen = p.next
	}
	if len(batch.Reports) == 0 {
		return nil
	}
	return s.sink.Take(ctx, batch)
}

// assigned starts the partitions that the group has just given at their marks, whatever the group has committed.
func (s *session) assigned(ctx context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	marks, _, err := s.sink.Resume(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for n := range offsets[s.topic] {
		if int(n) >= len(marks) || marks[n] == (feed.Mark{}) {
			return nil, errChanged
		}
		at, err := placeOf(marks[n])
		if err != nil {
			return nil, err
		}
		s.owned[n], offsets[s.topic][n] = &partition{place: at}, at.offset()
	}
	return offsets, nil
}

func (s *session) lost(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, n := range partitions[s.topic] {
		delete(s.owned, n)
	}
}
