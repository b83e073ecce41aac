package source

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Finds is what a pattern matches.
type Finds struct {
	Keys, Bytes int64
	// Readable counts the keys that are strings which may be read.
	Readable int64
	// TooLong says that a key is a bitmap that Kvrocks refuses to send.
	TooLong bool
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
	// Stray is a key whose number is no segment or shard of the mapping.
	Stray string
	// Policy is the source's maxmemory-policy, if that may evict any key.
	Policy string

	// The rest is what discovery would make of the keys. NoBitmap is one of them, if they look like other data.
	Preview
	NoBitmap    string
	Overlapping bool
	// Ahead says that a running key has a bit for a day after tomorrow.
	Ahead bool
}

// Inspect scans for the keys of an attachment that has not been made yet.
func (s *Source) Inspect(ctx context.Context, a store.Attachment, today period.Day) (Finds, error) {
	shape, err := layoutOf(a, today)
	if err != nil {
		return Finds{}, err
	}
	var (
		finds   Finds
		samples []string
	)
	v, members := newSurvey(&Candidate{Form: shape.form}, shape), map[string]bool{}
	add := func(pieces []piece) error {
		for _, p := range pieces {
			if finds.count(p); p.refusal == nil && len(samples) < samplesPerGroup {
				samples = append(samples, p.key)
			}
			if !shape.form.PerUser() {
				members[spell(p.Text, "")] = true
			}
		}
		return s.takeIn(ctx, pieces, func(string) *survey { return v })
	}
	if shape.form.open() || a.Kind == store.Event {
		err = s.eachPiece(ctx, shape, add)
	} else {
		var pieces []piece
		if pieces, err = s.measure(ctx, []piece{shape.piece(Place{})}); err == nil {
			err = add(pieces)
		}
	}
	if err != nil {
		return Finds{}, err
	}
	if shape.form.PerUser() && !shape.form.Running() {
		v.concludeCalendars(today)
	}
	finds.Preview, finds.Ahead = v.Preview, shape.form.Running() && v.LastBit > int64(today-a.FirstDay)+int64(a.FirstDayBit)+1
	finds.Keys, finds.Bytes, finds.Expires = v.keys, v.bytes, v.expires
	finds.Members, finds.Days = len(members), period.Range{From: v.oldest, To: v.newest}
	for _, text := range slices.Sorted(maps.Keys(members)) {
		finds.Names = append(finds.Names, shape.nameOf(text))
	}
	finds.Names = slices.Compact(finds.Names)
	evicts, err := s.eviction(ctx)
	if err != nil {
		return Finds{}, err
	}
	specimens, err := s.examine(ctx, samples)
	finds.Policy, finds.NoBitmap, finds.Overlapping = evicts.policy, noBitmap(specimens), overlap(shape.form, specimens)
	return finds, err
}

func (f *Finds) count(p piece) {
	if p.refusal == nil {
		f.Readable++
	} else if errors.Is(p.refusal, errStray) {
		f.Stray = Spell(p.key)
	}
	if p.length > f.LongestBytes {
		f.Longest, f.LongestBytes = Spell(p.key), p.length
	}
	f.TooLong = f.TooLong || conn.LongBitmap(p.refusal)
	f.Wide = f.Wide || p.end() > numericIDs
}

// noBitmap returns a key that shows why discovery would not take its family for bitmaps, or "" if it would.
func noBitmap(specimens []specimen) string {
	at := slices.IndexFunc(specimens, func(each specimen) bool { return each.content == word || each.content == otherContent })
	if likely, _ := tallyOf(specimens).bitmaps(false); likely || at < 0 {
		return ""
	}
	return Spell(specimens[at].key)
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
