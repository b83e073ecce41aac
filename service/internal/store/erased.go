package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// erasedField is a user's field in the hash of erased users: a numeric id itself, or a digest of a text id, which must
// not be kept.
func erasedField(id string) string {
	if _, numeric := AutoIDs.Number(id); numeric {
		return id
	}
	return fmt.Sprintf("#%.12x", sha256.Sum256([]byte(id)))
}

// MarkErased remembers that nothing up to a day may be archived, or taken from a table, for a user.
func (s *Store) MarkErased(ctx context.Context, id string, today period.Day) error {
	return s.redis.Explain(s.redis.HSet(ctx, keyspace.Erased.Key(s.prefix), erasedField(id), today.String()).Err())
}

// Erased is the day on which each erased user was erased.
type Erased struct {
	byField   map[string]period.Day
	bySegment map[Segment][]erasure
}

type erasure struct {
	position uint32
	day      period.Day
}

// Erased reads who has been erased.
func (s *Store) Erased(ctx context.Context) (Erased, error) {
	erased := Erased{map[string]period.Day{}, map[Segment][]erasure{}}
	fields, err := s.readHash(ctx, keyspace.Erased.Key(s.prefix))
	for field, text := range fields {
		day, _ := period.ParseDay(text)
		erased.byField[field] = day
		if id, err := strconv.ParseUint(field, 10, 32); err == nil {
			segment, position := Offset(id).Split()
			erased.bySegment[segment] = append(erased.bySegment[segment], erasure{position, day})
		}
	}
	return erased, err
}

// Bars reports whether a user was erased on a day or later.
func (e Erased) Bars(id string, day period.Day) bool {
	if len(e.byField) == 0 {
		return false
	}
	erasedOn, ok := e.byField[erasedField(id)]
	return ok && day <= erasedOn
}

// Barred is the users of a segment who were erased on a day or later.
func (e Erased) Barred(segment Segment, day period.Day) bitmap.Set {
	var positions []uint32
	for _, each := range e.bySegment[segment] {
		if day <= each.day {
			positions = append(positions, each.position)
		}
	}
	return bitmap.FromList(positions)
}

// Since lists who has been erased since an earlier reading: every numeric id, and those among some text ids.
func (e Erased) Since(earlier Erased, textIDs []string) []string {
	var ids []string
	digests := map[string]bool{}
	for field, day := range e.byField {
		if before, known := earlier.byField[field]; known && before == day {
			continue
		}
		if _, numeric := AutoIDs.Number(field); numeric {
			ids = append(ids, field)
		} else {
			digests[field] = true
		}
	}
	for _, id := range textIDs {
		if len(digests) > 0 && digests[erasedField(id)] {
			ids = append(ids, id)
		}
	}
	return ids
}

// WasErased reports whether an id was ever erased.
func (s *Store) WasErased(ctx context.Context, id string) (bool, error) {
	marked, err := s.redis.HExists(ctx, keyspace.Erased.Key(s.prefix), erasedField(id)).Result()
	return marked, s.redis.Explain(err)
}

// ErasedOn returns the last day on which each of some ids was erased, by its index. It leaves out those that never were.
func (s *Store) ErasedOn(ctx context.Context, ids []string) (map[int]period.Day, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	key := keyspace.Erased.Key(s.prefix)
	if exists, err := s.redis.Exists(ctx, key).Result(); exists == 0 {
		return nil, s.redis.Explain(err)
	}
	fields := make([]string, len(ids))
	for i, id := range ids {
		fields[i] = erasedField(id)
	}
	read, days := s.redis.HMGet(ctx, key, fields...), map[int]period.Day{}
	for i, text := range texts(read) {
		if text != "" {
			days[i] = storedDay(text)
		}
	}
	return days, s.redis.Explain(read.Err())
}
