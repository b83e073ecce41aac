package source

import (
	"context"
	"math"
	"time"

	"golang.org/x/time/rate"

	"rollcall/service/fault"
)

// newPace returns a limiter of so many bytes a second, where 0 is no limit.
func newPace(bytes float64) *rate.Limiter {
	if bytes <= 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	// A tenth of a second's worth, so that a burst cannot double the rate.
	return rate.NewLimiter(rate.Limit(bytes), int(max(1, bytes/10)))
}

type sparingKey struct{}

// Sparing marks reads that nobody waits for. Together they take at most half of the rate, which leaves the rest to questions.
func Sparing(ctx context.Context) context.Context { return context.WithValue(ctx, sparingKey{}, true) }

// Spares is how many bytes can be read under Sparing in some time.
func (s *Source) Spares(within time.Duration) int64 {
	if s.options.Rate <= 0 {
		return math.MaxInt64
	}
	return int64(float64(s.sparePace.Limit()) * within.Seconds())
}

// wait keeps to the rate, and gives up at once if that would pass the deadline.
func (s *Source) wait(ctx context.Context, bytes int) error {
	slowest := s.pace
	if ctx.Value(sparingKey{}) != nil {
		slowest = s.sparePace
	}
	burst := slowest.Burst()
	if burst == 0 || bytes == 0 {
		return nil
	}
	deadline, bounded := ctx.Deadline()
	inTime := !bounded || float64(bytes-burst) <= float64(slowest.Limit())*time.Until(deadline).Seconds()
	for left := bytes; inTime && left > 0; left -= burst {
		step := min(left, burst)
		inTime = slowest.WaitN(ctx, step) == nil && (slowest == s.pace || s.pace.WaitN(ctx, step) == nil)
	}
	if inTime || ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.OverLimit, "the keys cannot be read in time at this --source-rate; raise it, or ask about fewer days")
}
