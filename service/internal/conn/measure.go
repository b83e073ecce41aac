package conn

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Gauge says how a key's size was found.
type Gauge uint8

// The gauges.
const (
	ByUsage    Gauge = iota // MEMORY USAGE
	ByLength                // STRLEN, since MEMORY is forbidden
	OnDisk                  // in Kvrocks: a string's length, or else its estimate of the disk used
	Unmeasured              // neither could be asked
)

// Weight is what one key costs.
type Weight struct {
	Key   string
	Bytes int64
	// TTL is positive for a key that expires, Lasting for one that does not, and 0 if it may not be asked.
	TTL   time.Duration
	Gauge Gauge
}

// PTTL's answers for a key without a TTL, and for an absent one.
const (
	Lasting time.Duration = -1
	absent  time.Duration = -2
)

// Weigh measures keys in one pipeline, or two where MEMORY is forbidden or, as in Kvrocks, only a rough guess. It leaves out those that have vanished.
func (c *Conn) Weigh(ctx context.Context, keys []string) ([]Weight, error) {
	sizes, lives := make([]*redis.IntCmd, len(keys)), make([]*redis.DurationCmd, len(keys))
	pipe := c.Pipeline()
	for i, key := range keys {
		sizes[i], lives[i] = pipe.MemoryUsage(ctx, key), pipe.PTTL(ctx, key)
	}
	if err := c.execExcusing(ctx, pipe, refused); err != nil {
		return nil, err
	}
	lengths := make([]*redis.IntCmd, len(keys))
	for i, key := range keys {
		if c.kvrocks || failed(sizes[i].Err()) {
			lengths[i] = pipe.StrLen(ctx, key)
		}
	}
	if err := c.execExcusing(ctx, pipe, refused); err != nil {
		return nil, err
	}
	weights := make([]Weight, 0, len(keys))
	for i, key := range keys {
		w := Weight{Key: key, Bytes: sizes[i].Val(), TTL: lives[i].Val()}
		switch {
		case w.TTL == absent || errors.Is(sizes[i].Err(), redis.Nil):
			continue
		case lengths[i] == nil:
		case c.kvrocks && lengths[i].Err() == nil:
			w.Bytes, w.Gauge = int64(len(key))+lengths[i].Val(), OnDisk
		case c.kvrocks && sizes[i].Err() == nil:
			w.Gauge = OnDisk
		case lengths[i].Err() == nil:
			w.Bytes, w.Gauge = lengths[i].Val(), ByLength
		default:
			w.Gauge = Unmeasured
		}
		weights = append(weights, w)
	}
	return weights, nil
}
