package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
)

// Members reads one segment of a set as it is stored, without checking it against its index or the log of
// erasures. A set that is lost or unreadable has no members.
func (s *Store) Members(ctx context.Context, segment Segment, set Set) (members bitmap.Set, err error) {
	err = s.eachSet(ctx, segment, []Set{set}, func(read bitmap.Set) { members = read })
	return members, err
}

// checkedMembers reads one segment of a set as a question would. Unlike Members, it leaves out the users
// who are being erased, takes a set that disagrees with its index for lost, and says what harm it found.
func (s *Store) checkedMembers(ctx context.Context, segment Segment, set Set) (bitmap.Set, Harm, error) {
	read, err := s.readChecked(ctx, segment, set)
	if err != nil {
		return bitmap.Set{}, Lost, err
	}
	return read.Members[0], read.Entries[0].Harm, nil
}

// readChecked takes both steps of a question's read, for one set.
func (s *Store) readChecked(ctx context.Context, segment Segment, set Set) (*Read, error) {
	read := &Read{Segment: segment, Sets: []Set{set}}
	if err := s.Survey(ctx, []*Read{read}); err != nil {
		return nil, err
	}
	return read, s.Fetch(ctx, []*Read{read})
}

// setsPerRead keeps a reply to 4 MB.
const setsPerRead = 32

// eachSet calls visit with the stored members of each set in one segment. It passes over the sets that are unreadable.
func (s *Store) eachSet(ctx context.Context, segment Segment, sets []Set, visit func(bitmap.Set)) error {
	for batch := range slices.Chunk(sets, setsPerRead) {
		var (
			data  *redis.SliceCmd
			after indexRead
		)
		err := s.pipeBytes(ctx, len(batch)*bitmap.PlainBytes, func(p redis.Pipeliner) {
			data, after = s.readData(ctx, p, segment, batch), s.readIndex(ctx, p, segment, batch)
		})
		if err != nil {
			return err
		}
		for i, encoded := range texts(data) {
			if _, encoded, err = s.settle(ctx, segment, after, i, encoded); err != nil {
				return err
			}
			if members, err := decode(encoded); err == nil {
				visit(members)
			}
		}
	}
	return nil
}
