package conn

import (
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
)

// Kvrocks reports whether the server is Apache Kvrocks, which speaks Redis's protocol and keeps its data on disk.
func (c *Conn) Kvrocks() bool { return c.kvrocks }

func isKvrocks(info string) bool { return infoField(info, "kvrocks_version") != "" }

// refuseKvrocks fails on the ways of using Kvrocks that would go wrong without a word.
func (c *Conn) refuseKvrocks(info string) error {
	client, single := c.UniversalClient.(*redis.Client)
	switch {
	case !single || infoField(info, "cluster_enabled") == "1":
		return fault.New(fault.InvalidInput, "Kvrocks at %s is a cluster, and Rollcall works only with a single Kvrocks", c.addr)
	case client.Options().DB != 0:
		return fault.New(fault.InvalidInput, "Kvrocks at %s has no database %d, and would use database 0 in its place: "+
			"take the number out of the URL, and keep stores apart with --prefix or a namespace", c.addr, client.Options().DB)
	}
	return nil
}

// scriptPipeline is for scripts that write. Kvrocks commits each command of a script by itself, so that a crash or a full disk would
// leave half of one, but it commits a transaction as a whole. Redis needs none, and when full would refuse all that is in one.
func (c *Conn) scriptPipeline() redis.Pipeliner {
	if c.kvrocks {
		return c.TxPipeline()
	}
	return c.Pipeline()
}

// bitmapScripts stand in for commands on Kvrocks's bitmaps. There SETBIT makes a key of another type, which of the
// commands for strings answers only GET, and that only up to the size that max-bitmap-to-string-mb allows.
var bitmapScripts = map[string]string{
	// Past the default limit it tries GET, so that a key which cannot be read is refused as it is measured.
	"strlen": `local fields, about = redis.call('OBJECT', 'DUMP', KEYS[1]), {}
for i = 1, #fields, 2 do about[fields[i]] = fields[i + 1] end
if about.type == 'bitmap' and tonumber(about.size) <= 16*2^20 then return tonumber(about.size) end
return #(redis.call('GET', KEYS[1]) or '')`,
	// No offset may be from the end.
	"getrange": `return string.sub(redis.call('GET', KEYS[1]) or '', ARGV[1] + 1, ARGV[2] + 1)`,
}

// askAsRedis turns Kvrocks's replies to some Reads into those that Redis would give.
func (c *Conn) askAsRedis(ctx context.Context, cmds []redis.Cmder) error {
	again := c.Pipeline()
	for _, cmd := range cmds {
		switch lua := bitmapScripts[cmd.Name()]; {
		case lua == "":
		case errors.Is(cmd.Err(), redis.Nil): // a range with no bytes
			cmd.SetErr(nil)
		case WrongType(cmd.Err()):
			cmd.SetErr(nil)
			_ = again.Process(ctx, scripted{cmd, append([]any{"eval_ro", lua, 1}, cmd.Args()[1:]...)}) // only queues
		}
	}
	return c.execExcusing(ctx, again, Unreadable)
}

// scanAhead is how many keys past its cursor a scan of Kvrocks knows.
const scanAhead = 16

var errEmptyPage = fault.New(fault.Unavailable, "this Kvrocks answers SCAN with a cursor and no key, so a scan might miss keys")

// scanKvrocks is scanOnce for Kvrocks. Its cursor stands for the last key of a page, and if that key is deleted, the next page
// lacks the first key after it. So the keys that follow a page are read before anyone is told of the page, and are added to the next.
func scanKvrocks(ctx context.Context, node redis.Cmdable, match string, each func([]string) error) error {
	// read is sure if one of the keys at or just after the cursor is still there, for then no key after those was passed over.
	read := func(cursor uint64, count int64, known []string) (keys []string, next uint64, sure bool, err error) {
		if keys, next, err = node.Scan(ctx, cursor, match, count).Result(); err != nil || cursor == 0 {
			return keys, next, true, err
		}
		left, err := node.Exists(ctx, known...).Result()
		return keys, next, left > 0, err
	}
	var (
		cursor uint64
		// known is the cursor's key, and then those that follow it.
		known []string
	)
	for {
		page, next, sure, err := read(cursor, scanCount, known)
		if err != nil {
			return err
		}
		if !sure {
			cursor, known = 0, nil
			continue
		}
		var last, ahead []string
		if next != 0 {
			if len(page) == 0 {
				return errEmptyPage
			}
			last = page[len(page)-1:]
			if ahead, _, sure, err = read(next, scanAhead, last); err != nil {
				return err
			}
		}
		if !sure {
			continue
		}
		keys := slices.Concat(known[min(1, len(known)):], page)
		slices.Sort(keys)
		if err := each(slices.Compact(keys)); err != nil || next == 0 {
			return err
		}
		cursor, known = next, slices.Concat(last, ahead)
	}
}
