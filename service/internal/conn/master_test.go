package conn

import (
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
)

func TestAReadByScriptGoesStraightToTheNodeOfItsKey(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Cluster(t)
	c := open(t, r.URL)
	for tag := range 12 {
		text, hash, list := fmt.Sprintf("{%d}text", tag), fmt.Sprintf("{%d}hash", tag), fmt.Sprintf("{%d}list", tag)
		must(t, c.Pipe(ctx, func(p redis.Pipeliner) {
			p.Set(ctx, text, "a", 0)
			p.HSet(ctx, hash, "field", "b")
			p.RPush(ctx, list, "c")
		}))
		var reads []redis.Cmder
		must(t, c.Pipe(OnMaster(ctx), func(p redis.Pipeliner) {
			reads = []redis.Cmder{
				p.Get(ctx, text), p.MGet(ctx, text, text), p.Exists(ctx, text, hash),
				p.HGet(ctx, hash, "field"), p.HMGet(ctx, hash, "field"), p.HGetAll(ctx, hash), p.HExists(ctx, hash, "field"), p.HLen(ctx, hash),
				p.LIndex(ctx, list, 0), p.LRange(ctx, list, 0, -1),
			}
		}))
		for _, read := range reads {
			byScript := read.String()
			if must(t, c.Process(ctx, read)); byScript != read.String() {
				t.Errorf("a script gives %s, and the command itself %s", byScript, read)
			}
		}
	}
	if n := r.Errors(t, "MOVED"); n != 0 {
		t.Errorf("%d commands were sent to the wrong node", n)
	}
}
