package store

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// InAll reports, for each offset, whether the set of all users has it. Of a plain bitmap it reads only those bits.
func (s *Store) InAll(ctx context.Context, offsets []Offset) ([]bool, error) {
	found := make([]bool, len(offsets))
	all, err := s.Lookup(ctx, All)
	if err != nil || all[0] == nil {
		return found, err
	}
	var reads, packed []*Read
	bySegment := map[Segment]*Read{}
	for _, offset := range offsets {
		if segment, _ := offset.Split(); offset != Unknown && bySegment[segment] == nil && all[0].HasSegment(segment) {
			bySegment[segment] = &Read{Segment: segment, Sets: []Set{all[0].Tag()}}
			reads = append(reads, bySegment[segment])
		}
	}
	if err := s.Survey(ctx, reads); err != nil {
		return nil, err
	}
	for _, read := range reads {
		if !read.Entries[0].Plain() {
			packed = append(packed, read)
		}
	}
	if err := s.Fetch(ctx, packed); err != nil {
		return nil, err
	}
	bits := map[int]*redis.IntCmd{}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, offset := range offsets {
			segment, position := offset.Split()
			switch read := bySegment[segment]; {
			case read == nil || offset == Unknown:
			case read.Members != nil:
				found[i] = read.Members[0].Contains(position)
			default:
				bits[i] = p.GetBit(ctx, s.dataKey(segment, All, TagPart), int64(position))
			}
		}
	})
	for i, bit := range bits {
		found[i] = bit.Val() == 1
	}
	return found, err
}
