package conn

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// Reads is the commands that may be sent for keys that are not Rollcall's.
type Reads interface {
	Type(ctx context.Context, key string) *redis.StatusCmd
	PTTL(ctx context.Context, key string) *redis.DurationCmd
	StrLen(ctx context.Context, key string) *redis.IntCmd
	GetRange(ctx context.Context, key string, start, end int64) *redis.StringCmd
	GetBit(ctx context.Context, key string, offset int64) *redis.IntCmd
	BitCount(ctx context.Context, key string, span *redis.BitCount) *redis.IntCmd
	MemoryUsage(ctx context.Context, key string, samples ...int) *redis.IntCmd
}

// Ask is Pipe for Reads. An error that concerns one key alone is left on its
// command: see Unreadable.
func (c *Conn) Ask(ctx context.Context, fill func(Reads)) error {
	pipe := c.Pipeline()
	fill(pipe)
	cmds, err := pipe.Exec(ctx)
	for _, cmd := range cmds {
		if failed(cmd.Err()) && !Unreadable(cmd.Err()) {
			return c.explainIn(ctx, cmd.Err())
		}
	}
	if failed(err) && !Unreadable(err) {
		return c.explainIn(ctx, err)
	}
	return nil
}

// Unreadable reports whether a command was refused for its key's type or by the user's ACL.
func Unreadable(err error) bool {
	return redis.HasErrorPrefix(err, "WRONGTYPE") || redis.HasErrorPrefix(err, "NOPERM")
}
