package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
)

// Plain reports whether the set is stored as a plain bitmap, of which one bit can be read alone.
func (e Entry) Plain() bool { return e.Bytes == bitmap.PlainBytes }

// Probe is Fetch for one position of surveyed plain bitmaps: their Members hold
// that position or nothing. A read whose encodings changed meanwhile gets none.
func (s *Store) Probe(ctx context.Context, reads []*Read, position uint32) error {
	if len(reads) == 0 {
		return nil
	}
	// Where the memo has the surveys, it tells afterwards whether anything has changed, which spares the indexes.
	if !slices.ContainsFunc(reads, func(read *Read) bool { return !read.recalled.Tracked() }) {
		if _, err := s.probe(ctx, reads, position, false); err != nil {
			return err
		}
		r := s.recollect(ctx)
		if !slices.ContainsFunc(reads, func(read *Read) bool { return !r.holds(read.recalled, read.place()) }) {
			return nil
		}
	}
	after, err := s.probe(ctx, reads, position, true)
	if err != nil {
		return err
	}
	now := s.now()
	for i, read := range reads {
		for j := range read.Sets {
			later := after[i].entry(j, now)
			if !later.Plain() {
				read.Members = nil
			}
			if later.Stamp != read.Entries[j].Stamp {
				read.Entries[j].unstamp()
			}
		}
	}
	return nil
}

// probe reads the byte of each set that has a position. Unless the sets are known to be as surveyed, it also reads
// their lengths, since one that is packed or cut short gives a byte without complaint, and returns their indexes.
func (s *Store) probe(ctx context.Context, reads []*Read, position uint32, check bool) ([]indexRead, error) {
	defer seenIn(ctx).noteRead()
	bytes, sizes := make([][]*redis.StringCmd, len(reads)), make([][]*redis.IntCmd, len(reads))
	after := make([]indexRead, len(reads))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		at := any(position / 8)
		for i, read := range reads {
			bytes[i] = make([]*redis.StringCmd, len(read.Sets))
			for j, set := range read.Sets {
				key := s.dataKey(read.Segment, set.Name, set.Part)
				bytes[i][j] = redis.NewStringCmd(ctx, "getrange", key, at, at)
				if _ = p.Process(ctx, bytes[i][j]); check { // only queues it
					sizes[i] = append(sizes[i], p.StrLen(ctx, key))
				}
			}
			if check {
				after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	member := bitmap.FromList([]uint32{position})
	for i, read := range reads {
		read.Members = make([]bitmap.Set, len(read.Sets))
		for j, reply := range bytes[i] {
			if reply.Val() == "" || check && sizes[i][j].Val() != bitmap.PlainBytes {
				read.Members = nil
				break
			}
			if reply.Val()[0]&(0x80>>(position%8)) != 0 {
				read.Members[j] = member.Without(read.Erasing)
			}
		}
	}
	return after, nil
}
