package conn

import (
	"context"
	"errors"
	"strings"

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
	cmds := pipe.Cmds()
	if err := c.execExcusing(ctx, pipe, Unreadable); err != nil || !c.kvrocks {
		return err
	}
	return c.askAsRedis(ctx, cmds)
}

// execExcusing leaves the errors that are excused on their commands.
func (c *Conn) execExcusing(ctx context.Context, pipe redis.Pipeliner, excused func(error) bool) error {
	cmds, err := pipe.Exec(ctx)
	for _, cmd := range cmds {
		if failed(cmd.Err()) && !excused(cmd.Err()) {
			return c.explainIn(ctx, cmd.Err())
		}
	}
	if failed(err) && !excused(err) {
		return c.explainIn(ctx, err)
	}
	return nil
}

// Unreadable reports whether a command was refused for its key's type or size, or by the user's ACL.
func Unreadable(err error) bool {
	return WrongType(err) || LongBitmap(err) || redis.HasErrorPrefix(err, "NOPERM")
}

// WrongType reports whether a command was refused for its key's type. Kvrocks puts other words before the code.
func WrongType(err error) bool { return replyHas(err, "WRONGTYPE ") }

// LongBitmap reports whether Kvrocks refused to give a bitmap as a string, for its size.
func LongBitmap(err error) bool { return replyHas(err, "max-bitmap-to-string-mb") }

func replyHas(err error, words string) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && strings.Contains(reply.Error(), words)
}
