package audit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"rollcall/service/table"
)

// Kind is a kind of finding.
type Kind string

// The kinds.
const (
	Sparse    Kind = "sparse"
	Growth    Kind = "growth"
	Oversized Kind = "oversized"
	Leftover  Kind = "leftover"
	NoExpiry  Kind = "no-expiry"
	Eviction  Kind = "eviction"
)

// Kinds is in the order that settles a tie.
var Kinds = []Kind{Sparse, Growth, Oversized, Leftover, NoExpiry, Eviction}

const (
	largeBytes     = 1_000_000
	oversizedBytes = 32_000_000
	sparseDensity  = 0.001
)

// Finding is something that deserves attention. Command would mend it.
type Finding struct {
	Kind Kind
	Role Role
	// Key is the key at fault or an example of them. It is nil for a server.
	Key                      *Key
	Bytes                    int64
	Problem, Advice, Command string
}

// Message says what is wrong, and what to do.
func (f *Finding) Message() string { return strings.TrimSpace(f.Problem + " " + f.Advice) }

var expiryAdvice = fmt.Sprintf("This command lets the largest live %d more days.", keptDays)

// Findings lists all that the report shows, with the most bytes at stake first.
func (r *Report) Findings(history History) []Finding {
	var found []Finding
	add := func(kind Kind, key Key, bytes int64, command, problem, advice string) {
		found = append(found, Finding{kind, key.Family.Role, &key, bytes, problem, advice, command})
	}
	// A sparse key's bytes are at stake once, not again with its family.
	wasted := map[*Family]int64{}
	for _, key := range r.Largest {
		if key.Sparse {
			add(Sparse, key, key.Bytes, unlink(key), "It takes "+size(key.Bytes)+", and under 0.1% of its bits are set.", moveUsers)
			if key.TTL < 0 {
				wasted[key.Family] += key.Bytes
			}
		}
		if jump, ok := history.jump(key, r.At); ok {
			add(Growth, key, key.Bytes-jump.bytes, unlink(key),
				fmt.Sprintf("It has grown to %s from %s at the audit of %s.", size(key.Bytes), jump, jump.at.In(r.At.Location()).Format("2 Jan 15:04")),
				"Look for a write with a very large offset; if the key is a mistake, delete it.")
		}
		if key.Bytes > oversizedBytes {
			add(Oversized, key, key.Bytes-oversizedBytes, unlink(key),
				"It takes "+size(key.Bytes)+", so a command on all of it holds up every other client.",
				"Split it, a bitmap into a key for each million ids, then delete it.")
		}
	}
	for _, f := range r.Families {
		lasting := english.Plural(int(f.Lasting), "key has", "keys have")
		switch stake := f.LastingBytes - wasted[f]; {
		case f.Own() || f.Lasting == 0 && !f.leftover():
		case f.leftover():
			add(Leftover, f.Largest[0], f.Bytes-wasted[f], unlink(f.Largest[0]),
				english.Plural(int(f.Keys), "key is named", "keys are named")+" like the temporary result of a BITOP.", "Delete each that nothing reads any more.")
		case f.Expiring > 0:
			add(NoExpiry, f.largestLasting, stake, expire(f.largestLasting),
				lasting+" no expiry, unlike the rest of the family. SET drops a TTL, and a late write recreates a key without one.", expiryAdvice)
		case f.dated() || stake > largeBytes:
			add(NoExpiry, f.largestLasting, stake, expire(f.largestLasting),
				lasting+" no expiry, so the memory is never given back.", "Unless that is meant, set one with each write. "+expiryAdvice)
		}
	}
	for _, server := range r.Servers {
		if server.Policy != "" && server.Policy != "noeviction" {
			found = append(found, Finding{Kind: Eviction, Role: server.Role, Problem: server.eviction(), Command: stopEviction})
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind))
	})
	return found
}

// temporary matches the words that applications and libraries put in the name of a BITOP's result.
var temporary = regexp.MustCompile(`(?i)(^|[^a-z])(bitop|(tmp|temp|dest|result)[^a-z]+(and|or|xor|not|union|intersect|retention)|(and|or|xor|union)[^a-z]+(tmp|temp|dest|result))([^a-z]|$)`)

// scratch matches words that mean the same only on a bitmap.
var scratch = regexp.MustCompile(`(?i)(^|[^a-z])(tmp|temp|dest|destkey)([^a-z]|$)`)

func (f *Family) leftover() bool { return temporary.MatchString(f.Largest[0].Key) || f.scratch }

func (s Server) eviction() string {
	message := fmt.Sprintf("The server at %s has the policy %s, so it drops keys without a word when it is full", s.Addr, s.Policy)
	switch {
	case s.Evicted != nil && *s.Evicted > 0:
		return message + ". It has dropped " + humanize.Comma(*s.Evicted) + " so far."
	case s.Max != nil && *s.Max == 0:
		return message + ", once a maxmemory is set."
	}
	return message + "."
}

const moveUsers = "Move its users to a set, to segments or into Rollcall, then delete it."

// Explain says more of a sparse key, from its bits. Where a few stray ones are all
// that keeps it large, the command cuts them off.
func (f *Finding) Explain(ctx context.Context, b *Bits) error {
	if f.Kind == Leftover || f.Kind == NoExpiry || b == nil || b.Highest < 0 {
		return nil
	}
	if f.Kind == Sparse {
		f.Problem = fmt.Sprintf("It takes %s for %s, because Redis keeps every byte up to the highest offset, %s.",
			size(f.Key.Bytes), plural(b.Members, "member"), humanize.Comma(b.Highest))
	}
	const maxStrays = 10
	var strays int64
	front := b.Bands[:len(b.Bands)/2]
	for _, count := range b.Bands[len(front):] {
		strays += count
	}
	if strays > maxStrays || strays >= b.Members-strays {
		f.Advice = moveUsers
		return nil
	}
	last, err := value{Key: *f.Key, length: b.Span / 8}.highest(ctx, 0, front, b.BandWidth/8)
	if last >= 0 {
		f.Advice = fmt.Sprintf("This command cuts it off after offset %s, which drops %s.", humanize.Comma(last), plural(strays, "member"))
		f.Command = truncate(*f.Key, last/8+1)
	}
	return err
}

func size(bytes int64) string { return table.Bytes(bytes).String() }

func plural(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}
