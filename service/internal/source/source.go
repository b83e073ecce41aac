// Package source reads an application's own bitmap keys, and never writes. It
// matches keys to the patterns of attachments, says which days they leave
// unknown, and shows a question the attached names beside the stored ones.
package source

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/store"
)

// Redis is all that this package may ask of the source.
type Redis interface {
	ScanKeys(ctx context.Context, match string, each func(keys []string) error) error
	Ask(ctx context.Context, fill func(conn.Reads)) error
	Weigh(ctx context.Context, keys []string) ([]conn.Weight, error)
	Servers(ctx context.Context) ([]conn.Server, error)
}

// Options says how to reach the source.
type Options struct {
	// Dial is called when the source is first needed, and again until it succeeds, so
	// that stored names answer while the source is down.
	Dial func(context.Context) (Redis, error)
	// Rate is the most bytes of bitmaps read in a second, or 0 for no limit.
	Rate int64
}

const (
	// maxInFlight bounds the replies that the source buffers for us, which Redis 7.0 would evict keys for.
	maxInFlight = 16 << 20
	// retryAfter is how long a source that failed is left alone, so that not every question waits for it.
	retryAfter = 2 * time.Second
)

// Source is the Redis with attached keys, and what was last seen of them.
type Source struct {
	options Options
	store   *store.Store
	// pace holds every read to the rate, and sparePace holds those under Sparing to half of it.
	pace, sparePace *rate.Limiter

	inFlight *semaphore.Weighted
	dialling *semaphore.Weighted

	mu       sync.Mutex
	redis    Redis
	failure  error
	failedAt time.Time
	listings map[store.Attachment]*cachedListing
}

// New returns a source beside a store. It connects to nothing yet.
func New(sets *store.Store, options Options) *Source {
	return &Source{
		options: options, store: sets, listings: map[store.Attachment]*cachedListing{},
		pace: newPace(float64(options.Rate)), sparePace: newPace(float64(options.Rate) / 2),
		inFlight: semaphore.NewWeighted(maxInFlight), dialling: semaphore.NewWeighted(1),
	}
}

// use calls work with the connection, and words and remembers its failure.
func (s *Source) use(ctx context.Context, work func(Redis) error) error {
	redis, err := s.connect(ctx)
	if err != nil {
		return err
	}
	return s.noteFailure(work(redis))
}

func (s *Source) connect(ctx context.Context) (Redis, error) {
	if err := s.dialling.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.dialling.Release(1)
	s.mu.Lock()
	failure, recent := s.failure, time.Since(s.failedAt) < retryAfter
	s.mu.Unlock()
	if recent {
		return nil, failure
	}
	if s.redis == nil {
		redis, err := s.options.Dial(ctx)
		if err != nil {
			return nil, s.noteFailure(err)
		}
		s.redis = redis
	}
	return s.redis, nil
}

func (s *Source) noteFailure(err error) error {
	if !down(err) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != s.failure { //nolint:errorlint // the very same, passed up through a scan
		s.failure, s.failedAt = fault.New(fault.Unavailable, "the source cannot be read: %w", err), time.Now()
	}
	return s.failure
}

func down(err error) bool { return err != nil && fault.From(err).Code == fault.Unavailable }

// ask sends a pipeline whose replies take about that many bytes.
func (s *Source) ask(ctx context.Context, bytes int, fill func(conn.Reads)) error {
	if err := s.wait(ctx, bytes); err != nil {
		return err
	}
	weight := int64(min(bytes, maxInFlight))
	if err := s.inFlight.Acquire(ctx, weight); err != nil {
		return err
	}
	defer s.inFlight.Release(weight)
	return s.use(ctx, func(redis Redis) error { return redis.Ask(ctx, fill) })
}

// scan is ScanKeys without the store's own keys, which a source may hold too.
func (s *Source) scan(ctx context.Context, glob string, each func(keys []string) error) error {
	return s.use(ctx, func(redis Redis) error {
		return redis.ScanKeys(ctx, glob, func(keys []string) error {
			foreign := keys[:0]
			for _, key := range keys {
				if keyspace.Parse(s.store.Prefix(), key).Kind == nil {
					foreign = append(foreign, key)
				}
			}
			return each(foreign)
		})
	})
}
