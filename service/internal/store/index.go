package store

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// fieldIndexLost is in every index: 0, or when a write found that the index had vanished.
const fieldIndexLost = "lost"

// partOf returns the part whose entry is in a field of an index, or "" for the index's other fields.
func partOf(field string) Part {
	if field == fieldIndexLost || field == fieldLife {
		return ""
	} else if day, ok := tinyFieldDay(field); ok {
		return day
	}
	return Part(field)
}

// entryOf returns the entry of a part as a whole index holds it, or "".
func (h hash) entryOf(part Part) string {
	if text := h[string(part)]; text != "" || !part.isDay() {
		return text
	}
	field := tinyField(part)
	return h[string(field[:])]
}

// lostWithIndex reports whether a term may have had an entry that vanished with its index, given the index's fieldIndexLost.
func lostWithIndex(lostAt string, term Term) bool {
	return lostAt == "" || lostAt != "0" && term.Created <= number(lostAt)
}

// indexRead is the entries of some sets of one name, picked by Redis or from the whole index.
type indexRead struct {
	sets []Set
	// picked has fieldIndexLost and then the sets' fields. If they include a day, the fields of tiny sets follow.
	picked *redis.SliceCmd
	whole  *redis.MapStringStringCmd
	// given has fieldIndexLost and then the entries, where a script has read them.
	given []string
}

// A small hash is a list, which HMGET searches anew for each field: for 365 days it takes 25 times as
// long as HGETALL. So the whole index is taken for manyFields or a third of it, unless it is no list.
const (
	manyFields  = 24
	smallFields = 512 // Redis's default hash-max-listpack-entries
)

func (s *Store) readIndex(ctx context.Context, p redis.Pipeliner, segment Segment, sets []Set) indexRead {
	key := s.indexKey(segment, sets[0].Name)
	if among := sets[0].among; among != 0 && among <= smallFields && len(sets) > min(manyFields, 1+among/3) {
		return indexRead{sets: sets, whole: p.HGetAll(ctx, key)}
	}
	args := append(make([]any, 0, 2*len(sets)+3), "hmget", key, fieldIndexLost)
	lastDay := -1
	for i, set := range sets {
		if args = append(args, string(set.Part)); set.Part.isDay() {
			lastDay = i
		}
	}
	for _, set := range sets[:lastDay+1] {
		if set.Part.isDay() {
			field := tinyField(set.Part)
			args = append(args, string(field[:]))
		} else {
			args = append(args, "")
		}
	}
	cmd := redis.NewSliceCmd(ctx, args...)
	_ = p.Process(ctx, cmd) // only queues it
	return indexRead{sets: sets, picked: cmd}
}

// stored returns the i-th entry as Redis holds it, or "".
func (r indexRead) stored(i int) string {
	switch {
	case r.whole != nil:
		return hash(r.whole.Val()).entryOf(r.sets[i].Part)
	case r.given != nil:
		return r.given[1+i]
	}
	values := r.picked.Val()
	text, _ := values[1+i].(string)
	if tiny := 1 + len(r.sets) + i; text == "" && tiny < len(values) {
		text, _ = values[tiny].(string)
	}
	return text
}

// lostAt is the index's fieldIndexLost.
func (r indexRead) lostAt() string {
	switch {
	case r.whole != nil:
		return r.whole.Val()[fieldIndexLost]
	case r.given != nil:
		return r.given[0]
	}
	text, _ := r.picked.Val()[0].(string)
	return text
}

// entry returns the i-th entry, allowing for its expiry and for the loss of the index.
func (r indexRead) entry(i int, now int64) Entry {
	if text := r.stored(i); text != "" {
		switch entry := parseEntry(text); {
		case !entry.Expired(now):
			return entry
		case entry.early(r.sets[i].Term):
			return Entry{Harm: Lost}
		}
		return Entry{}
	}
	if lostWithIndex(r.lostAt(), r.sets[i].Term) {
		return Entry{Harm: Lost}
	}
	return Entry{}
}
