package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// hashesPerPipeline bounds the replies of a walk over the dictionary, whose hashes have up to a few thousand fields.
const hashesPerPipeline = 50

// eachHash reads every hash of a kind whose keys are numbered, such as one direction of the dictionary, and gives them by number.
func (s *Store) eachHash(ctx context.Context, kind *keyspace.Kind, visit func(hashes map[int]hash) error) error {
	return s.scanKind(ctx, kind, func(keys []scannedKey) error {
		for batch := range slices.Chunk(keys, hashesPerPipeline) {
			reads := make([]*redis.MapStringStringCmd, len(batch))
			err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
				for i, key := range batch {
					reads[i] = p.HGetAll(ctx, key.text)
				}
			})
			if err != nil {
				return err
			}
			hashes := map[int]hash{}
			for i, key := range batch {
				hashes[int(key.Number)] = reads[i].Val()
			}
			if err := visit(hashes); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkDictionary mends each direction of the dictionary from the other, and its counter from both.
func (c *checker) checkDictionary(ctx context.Context, records []*Record) error {
	every := make(map[int]bool, idBuckets)
	for n := range idBuckets {
		every[n] = true
	}
	lost, err := c.lostBuckets(ctx, every)
	if err != nil {
		return err
	}
	used, highest := map[int]bool{}, FirstTextOffset-1
	err = c.eachHash(ctx, keyspace.Offsets, func(hashes map[int]hash) error {
		restored := map[string]Offset{}
		for n, ids := range hashes {
			for field, id := range ids {
				offset := FirstTextOffset + Offset(n)*offsetsPerBucket + Offset(number(field))
				if highest, used[bucketOf(id)] = max(highest, offset), true; lost[bucketOf(id)] {
					restored[id] = offset
				}
			}
		}
		c.found("", message.New("ids are lost from the dictionary, whose other direction has them"), true, len(restored))
		return c.apply(ctx, func(p redis.Pipeliner) {
			for id, offset := range restored {
				p.HSetNX(ctx, c.idKey(id), id, uint64(offset))
			}
		})
	})
	if err != nil {
		return err
	}
	err = c.eachHash(ctx, keyspace.IDs, func(hashes map[int]hash) error {
		top, err := c.checkReverse(ctx, hashes)
		for n := range hashes {
			used[n] = true
		}
		highest = max(highest, top)
		return err
	})
	if err != nil {
		return err
	}
	if err := c.checkCounter(ctx, records, highest); err != nil {
		return err
	}
	if err := c.checkNamed(ctx, records, every); err != nil {
		return err
	}
	return c.checkBuckets(ctx, lost, used)
}

// checkReverse checks that the offset of each id in some buckets leads back to that id. It returns the highest of those
// offsets.
func (c *checker) checkReverse(ctx context.Context, buckets map[int]hash) (Offset, error) {
	var (
		ids     []string
		offsets []Offset
	)
	for _, bucket := range buckets {
		for id, offset := range bucket {
			if id != fieldMark {
				ids, offsets = append(ids, id), append(offsets, Offset(number(offset)))
			}
		}
	}
	named, err := c.IDs(ctx, offsets)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	c.result.IDs += len(ids)
	var unnamed []int
	for i, name := range named {
		if segment, position := offsets[i].Split(); c.unnamed[segment].Contains(position) {
			c.named[segment].Add(position)
		}
		if name == "" {
			unnamed = append(unnamed, i)
		} else if name != ids[i] {
			c.found("", message.New("ids share their offset with another; restore a backup"), false, 1)
		}
	}
	// The id of an erased user must not be written back.
	logs := map[Segment]erasures{}
	for _, i := range unnamed {
		segment, _ := offsets[i].Split()
		logs[segment] = erasures{}
	}
	for segment := range logs {
		if logs[segment], err = c.readErasures(ctx, segment); err != nil {
			return 0, err
		}
	}
	unnamed = slices.DeleteFunc(unnamed, func(i int) bool {
		segment, position := offsets[i].Split()
		return logs[segment].retired.Contains(position)
	})
	c.found("", message.New("offsets are lost from the dictionary, whose other direction has them"), true, len(unnamed))
	return slices.Max(offsets), c.apply(ctx, func(p redis.Pipeliner) {
		for _, i := range unnamed {
			key, field := c.offsetField(offsets[i])
			p.HSetNX(ctx, key, field, ids[i])
		}
	})
}

// raiseScript raises the dictionary's counter, and never lowers it.
//
// KEYS: meta. ARGV: the least it may be, and how many offsets that skips. Reply: nothing.
var raiseScript = conn.NewScript(`
if tonumber(redis.call('HGET', KEYS[1], 'next') or 0) < tonumber(ARGV[1]) then
	redis.call('HSET', KEYS[1], 'next', ARGV[1])
	redis.call('HINCRBY', KEYS[1], 'skipped', ARGV[2])
end
return {}
`)

// checkCounter mends a counter that is lost or has gone back. It restarts past every segment that was ever written,
// since the highest ids may be lost too.
func (c *checker) checkCounter(ctx context.Context, records []*Record, highest Offset) error {
	var (
		begun *redis.IntCmd
		next  *redis.StringCmd
	)
	err := c.redis.Pipe(ctx, func(p redis.Pipeliner) {
		begun, next = p.Exists(ctx, keyspace.Meta.Key(c.prefix), keyspace.MetaCopy.Key(c.prefix), keyspace.Names.Key(c.prefix)), p.HGet(ctx, keyspace.Meta.Key(c.prefix), "next")
	})
	if err != nil {
		return err
	}
	if Offset(number(next.Val())) > highest || begun.Val() == 0 && highest < FirstTextOffset {
		return nil
	}
	if c.found("", message.New("the counter of the id dictionary is lost, or has gone back"), true, 1); !c.mend {
		return nil
	}
	known := highest
	for _, record := range records {
		if n := len(record.Segments); n > 0 {
			highest = max(highest, (record.Segments[n-1]+1).Offset(0)-1)
		}
	}
	return c.redis.Run(ctx, &conn.Call{Script: raiseScript, Keys: []string{keyspace.Meta.Key(c.prefix)}, Args: []any{uint64(highest + 1), uint64(highest - known)}})
}

// checkBuckets lets new ids into the lost buckets again, now that they hold all that is known.
func (c *checker) checkBuckets(ctx context.Context, lost, used map[int]bool) error {
	list, err := c.readBuckets(ctx)
	if err != nil {
		return err
	}
	reopen := map[int]bool{}
	for n := range idBuckets {
		if used[n] && (list.lost || lost[n]) || lost[n] && list.bit(n) {
			reopen[n] = true
		}
	}
	if list.lost {
		c.found("", message.New("the list of the dictionary's hashes is lost"), true, 1)
	} else {
		c.found("", message.New("hashes of the id dictionary are lost, so their ids are refused"), true, len(reopen))
	}
	if !c.mend {
		return nil
	}
	if err := c.openBuckets(ctx, reopen); err != nil || !list.lost {
		return err
	}
	return c.apply(ctx, func(p redis.Pipeliner) { p.SetBit(ctx, keyspace.Buckets.Key(c.prefix), idBuckets, 1) })
}
