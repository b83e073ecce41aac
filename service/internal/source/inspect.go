package source

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Finds is what a pattern matches.
type Finds struct {
	Keys, Bytes int64
	// Readable counts the keys that are strings which may be read.
	Readable int64
	// Members counts the distinct names or values.
	Members int
	// Days runs from the oldest key's first day to the newest key's last, for an event.
	Days    period.Range
	Expires bool
	// Longest is the longest key, with its length.
	Longest      string
	LongestBytes int64
	// Wide says that some ids are too large to be their own offsets.
	Wide bool
	// Names is the names that it would make, sorted, unless its keys are per user.
	Names []string
}

// Inspect scans for the keys of an attachment that has not been made yet.
func (s *Source) Inspect(ctx context.Context, a store.Attachment) (Finds, error) {
	shape, err := layoutOf(a)
	if err != nil {
		return Finds{}, err
	}
	var finds Finds
	covered, members := newCoverage(shape), map[string]bool{}
	add := func(pieces []piece) error {
		for _, p := range pieces {
			if covered.cover(p); p.refusal == nil {
				finds.Readable++
			}
			if p.length > finds.LongestBytes {
				finds.Longest, finds.LongestBytes = Spell(p.key), p.length
			}
			if finds.Wide = finds.Wide || p.end() > numericIDs; !shape.form.PerUser() {
				members[spell(p.Text, "")] = true
			}
		}
		return nil
	}
	if shape.form.open() || a.Kind == store.Event {
		err = s.eachPiece(ctx, shape, add)
	} else {
		var pieces []piece
		pieces, err = s.measure(ctx, []piece{shape.piece(Place{})})
		_ = add(pieces)
	}
	finds.Keys, finds.Bytes, finds.Expires = covered.keys, covered.bytes, covered.expires
	finds.Members, finds.Days = len(members), period.Range{From: covered.oldest, To: covered.newest}
	for _, text := range slices.Sorted(maps.Keys(members)) {
		finds.Names = append(finds.Names, shape.nameOf(text))
	}
	finds.Names = slices.Compact(finds.Names)
	return finds, err
}

// maxNearScan bounds the search for near keys.
const maxNearScan = 200_000

var errEnough = errors.New("enough keys")

// Near returns a few keys that are spelt most like those of a pattern that matches none.
func (s *Source) Near(ctx context.Context, form Pattern, today period.Day) ([]string, error) {
	type candidate struct {
		key      string
		distance int
	}
	var nearest []candidate
	example, seen := strings.ToLower(form.Key(Place{Text: "1", Hour: period.Hour{Day: today}})), 0
	err := s.scan(ctx, "*", func(keys []string) error {
		for _, key := range keys {
			if len(key) <= maxPatternBytes {
				nearest = append(nearest, candidate{Spell(key), levenshtein.ComputeDistance(example, strings.ToLower(key))})
			}
		}
		slices.SortFunc(nearest, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.key, b.key))
		})
		nearest = slices.Compact(nearest)
		nearest = nearest[:min(len(nearest), 3)]
		if seen += len(keys); seen >= maxNearScan {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	keys := make([]string, len(nearest))
	for i, c := range nearest {
		keys[i] = c.key
	}
	return keys, nil
}
