package store

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
)

// Plain reports whether the set is stored as a plain bitmap, of which one bit can be read alone.
func (e Entry) Plain() bool { return e.Bytes == bitmap.PlainBytes }

// Probe is Fetch for one position of surveyed plain bitmaps: their Members hold
// that position or nothing. A read whose encodings changed meanwhile gets none.
func (s *Store) Probe(ctx context.Context, reads []*Read, position uint32) error {
	bits := make([][]*redis.IntCmd, len(reads))
	sizes := make([][]*redis.IntCmd, len(reads)) // GETBIT reads a packed or truncated string without complaint
	after := make([]indexRead, len(reads))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			for _, set := range read.Sets {
				key := s.dataKey(read.Segment, set.Name, set.Part)
				bits[i], sizes[i] = append(bits[i], p.GetBit(ctx, key, int64(position))), append(sizes[i], p.StrLen(ctx, key))
			}
			after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	member := bitmap.FromList([]uint32{position})
	for i, read := range reads {
		read.Members = make([]bitmap.Set, len(read.Sets))
		for j, bit := range bits[i] {
			if sizes[i][j].Val() != bitmap.PlainBytes {
				read.Members = nil
				break
			}
			if bit.Val() == 1 {
				read.Members[j] = member.Without(read.Erasing)
			}
			if after[i].entry(j, s.now()).Stamp != read.Entries[j].Stamp {
				read.Entries[j].Stamp = ""
			}
		}
	}
	return nil
}
