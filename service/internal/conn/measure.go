package conn

import (
	"context"
	"hash/maphash"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// KeyUse is what one key costs.
type KeyUse struct {
	Key   string
	Bytes int64
	// TTL is negative for a key that does not expire.
	TTL time.Duration
}

// MeasureKeys calls each once for every wanted key that matches a glob.
func (c *Conn) MeasureKeys(ctx context.Context, match string, wanted func(key string) bool, each func(KeyUse)) error {
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	return c.ScanKeys(ctx, match, func(keys []string) error {
		keys = slices.DeleteFunc(keys, func(key string) bool {
			hash := maphash.String(seed, key)
			skip := seen[hash] || !wanted(key)
			seen[hash] = true
			return skip
		})
		sizes, lives := make([]*redis.IntCmd, len(keys)), make([]*redis.DurationCmd, len(keys))
		err := c.Pipe(ctx, func(p redis.Pipeliner) {
			for i, key := range keys {
				sizes[i], lives[i] = p.MemoryUsage(ctx, key), p.PTTL(ctx, key)
			}
		})
		if err != nil {
			return err
		}
		for i, key := range keys {
			if sizes[i].Err() == nil { // else it went meanwhile
				each(KeyUse{key, sizes[i].Val(), lives[i].Val()})
			}
		}
		return nil
	})
}
