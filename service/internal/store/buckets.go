package store

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/keyspace"
)

// An id in a bucket that has been evicted looks new, and enrolling it again would count
// its user twice. So each bucket has a mark, and a bitmap lists the buckets in use: one
// that is listed and unmarked is lost. The bitmap's own mark is the bit after the last.

// The marks of a bucket, before and after it is listed.
const (
	bucketOpening = "0"
	bucketOpen    = "1"
)

var errBucketLost = fault.New(fault.Unavailable,
	"part of the id dictionary was lost from Redis, so it is not known who this user is; run rollcall check, which mends it")

// bucketList is the bitmap of the buckets in use.
type bucketList struct {
	bits []byte
	// lost says that ids have been enrolled, and the bitmap is not whole.
	lost bool
}

func (l bucketList) bit(n int) bool { return n/8 < len(l.bits) && l.bits[n/8]&(0x80>>(n%8)) != 0 }

func (s *Store) readBuckets(ctx context.Context) (bucketList, error) {
	var next, bits *redis.StringCmd
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		next, bits = p.HGet(ctx, keyspace.Meta.Key(s.prefix), "next"), p.Get(ctx, keyspace.Buckets.Key(s.prefix))
	})
	list := bucketList{bits: []byte(bits.Val())}
	list.lost = Offset(number(next.Val())) > FirstTextOffset && !list.bit(idBuckets)
	return list, err
}

// lostBuckets returns those of some buckets that were in use and have no mark.
func (s *Store) lostBuckets(ctx context.Context, buckets map[int]bool) (map[int]bool, error) {
	list, err := s.readBuckets(ctx)
	if err != nil {
		return nil, err
	}
	// The marks are read after the list, since another process may be opening the same buckets.
	marks := map[int]*redis.BoolCmd{}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for n := range buckets {
			if list.lost || list.bit(n) {
				marks[n] = p.HExists(ctx, s.bucketKey(n), fieldMark)
			}
		}
	})
	lost := map[int]bool{}
	for n, mark := range marks {
		if !mark.Val() {
			lost[n] = true
		}
	}
	return lost, err
}

func (s *Store) refuseLost(ctx context.Context, buckets map[int]bool) error {
	if len(buckets) == 0 {
		return nil
	}
	lost, err := s.lostBuckets(ctx, buckets)
	if err == nil && len(lost) > 0 {
		return errBucketLost
	}
	return err
}

// openBuckets marks and lists buckets, in steps that are each safe to stop after.
func (s *Store) openBuckets(ctx context.Context, buckets map[int]bool) error {
	if len(buckets) == 0 {
		return nil
	}
	for _, step := range []func(p redis.Pipeliner, n int){
		func(p redis.Pipeliner, n int) { p.HSetNX(ctx, s.bucketKey(n), fieldMark, bucketOpening) },
		func(p redis.Pipeliner, n int) { p.SetBit(ctx, keyspace.Buckets.Key(s.prefix), int64(n), 1) },
		func(p redis.Pipeliner, n int) { p.HSet(ctx, s.bucketKey(n), fieldMark, bucketOpen) },
	} {
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for n := range buckets {
				step(p, n)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
