package keyscan

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"

	"rollcall/internal/dates"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/message"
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

var kindWords = message.Said{
	message.Sense("finding", "sparse"), message.Sense("finding", "growth"), message.Sense("finding", "oversized"),
	message.Sense("finding", "leftover"), message.Sense("finding", "no-expiry"), message.Sense("finding", "eviction"),
}

// Words is the kind for a reader. In English it is the code.
func (k Kind) Words() message.Message { return kindWords.Recall(string(k)) }

const (
	largeBytes     = 1_000_000
	oversizedBytes = 32_000_000
	sparseDensity  = 0.001
)

// Finding is something that deserves attention. No two have the same key.
type Finding struct {
	Kind Kind
	Role Role
	// Key is the key at fault or an example of them. For a server it is nil, and Addr says which.
	Key  *Key
	Addr string
	// Alone says that what is wrong with the key says nothing of its family.
	Alone  bool
	Bytes  int64
	Advice message.Message

	problems []message.Message
}

// Problem says all that is wrong, the finding's own kind first.
func (f *Finding) Problem() message.Message { return message.Paragraph(f.problems...) }

// Attached gives the kind of the attachment that reads a key, or "" if none does.
type Attached func(Key) store.Kind

// Findings lists all that the report shows, with the most bytes at stake first.
func (r *Report) Findings(history History, attached Attached) []Finding {
	var found []Finding
	told, others := map[*Family][]Key{}, map[*Family][]Key{}
	for _, key := range r.Largest {
		if f := r.ofKey(key, history); f.Kind != "" {
			found, told[key.Family] = append(found, f), append(told[key.Family], key)
		} else {
			others[key.Family] = append(others[key.Family], key)
		}
	}
	for _, family := range r.Families {
		if f := family.finding(told[family], others[family], attached); f.Kind != "" {
			found = append(found, f)
		}
	}
	for _, server := range r.Servers {
		if server.Policy != "" && server.Policy != "noeviction" {
			found = append(found, Finding{Kind: Eviction, Role: server.Role, Addr: server.Addr, problems: []message.Message{server.eviction()}})
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind))
	})
	return found
}

// ofKey is of the first kind that applies, or of none.
func (r *Report) ofKey(key Key, history History) Finding {
	f := Finding{Role: key.Family.Role, Key: &key}
	add := func(kind Kind, bytes int64, problem, advice message.Message) {
		if f.problems = append(f.problems, problem); f.Kind == "" {
			f.Kind, f.Bytes, f.Advice = kind, bytes, advice
		}
	}
	if key.Sparse {
		add(Sparse, key.Bytes, message.New("It takes %s, and under 0.1%% of its bits are set.", size(key.Bytes)),
			message.New("Such users take less memory in a set, in segments or in Rollcall."))
	}
	if jump, ok := history.jump(key, r.At); ok {
		add(Growth, key.Bytes-jump.bytes,
			message.New("It has grown to %s from %s at the audit of %s.", size(key.Bytes), jump.size(), dates.MinuteOfYear(jump.at.In(r.At.Location()))),
			message.New("Find what writes it; in a bitmap, one very large offset is enough."))
	}
	if key.Bytes > oversizedBytes && key.Gauge != conn.OnDisk {
		add(Oversized, key.Bytes-oversizedBytes, message.New("At %s, a command on all of it holds up every other client.", size(key.Bytes)),
			message.New("Split it, a bitmap into a key for each million ids."))
	}
	return f
}

// finding is about the keys of a family other than those told of already. It may be of no kind.
// The family keeps only a few of its keys, so it is given others that are large.
func (f *Family) finding(told, others []Key, attached Attached) Finding {
	if f.Own() {
		return Finding{}
	}
	keys, bytes, lasting, lastingBytes := f.Keys, f.Bytes, f.Lasting, f.LastingBytes
	for _, key := range told {
		if keys, bytes = keys-1, bytes-key.Bytes; key.TTL == conn.Lasting {
			lasting, lastingBytes = lasting-1, lastingBytes-key.Bytes
		}
	}
	examples := slices.Concat(others, f.Largest)
	if f.smallLasting.TTL == conn.Lasting {
		examples = append(examples, f.smallLasting)
	}
	examples = slices.DeleteFunc(examples, func(key Key) bool {
		_, isTold := slices.BinarySearchFunc(told, key, largerFirst)
		return isTold
	})
	slices.SortFunc(examples, largerFirst)

	if len(examples) > 0 && f.leftover(examples[0].Key) && attached(examples[0]) == "" {
		found := Finding{Kind: Leftover, Role: f.Role, Key: &examples[0], Bytes: bytes, Advice: message.New("Delete only what nothing reads any more.")}
		if found.Alone = !f.leftover(f.Pattern); found.Alone {
			keys, found.Bytes = 1, examples[0].Bytes
		}
		found.problems = []message.Message{message.Plural(keys,
			"%d key is named like the temporary result of a BITOP.", "%d keys are named like the temporary result of a BITOP.")}
		return found
	}
	at := slices.IndexFunc(examples, func(key Key) bool { return key.TTL == conn.Lasting })
	if at < 0 || !f.dated() && (f.bitmaps || f.Expiring == 0 && lastingBytes <= largeBytes) {
		return Finding{}
	}
	if kind := attached(examples[at]); kind == store.Tag || kind == store.Dimension {
		return Finding{}
	}
	problem := message.Plural(lasting,
		"%d key has no expiry, so the memory is never given back.", "%d keys have no expiry, so the memory is never given back.")
	if examples[at].Gauge == conn.OnDisk {
		problem = message.Plural(lasting,
			"%d key has no expiry, so the disk space is never given back.", "%d keys have no expiry, so the disk space is never given back.")
	}
	if f.Expiring > 0 {
		problem = message.Paragraph(
			message.Plural(lasting, "%d key has no expiry, unlike the rest of the family.", "%d keys have no expiry, unlike the rest of the family."),
			message.New("SET drops a TTL, and a late write recreates a key without one."))
	}
	return Finding{
		Kind: NoExpiry, Role: f.Role, Key: &examples[at], Bytes: lastingBytes, Advice: message.New("Unless that is meant, set one with each write."),
		problems: []message.Message{problem},
	}
}

// temporary matches the words that applications and libraries put in the name of a BITOP's result.
var temporary = regexp.MustCompile(`(?i)(^|[^a-z])(bitop|(tmp|temp|result)[^a-z]+(and|or|xor|not|union|intersect|retention)|(and|or|xor|union)[^a-z]+(tmp|temp|dest|result))([^a-z]|$)`)

// scratch matches words that mean the same only on a bitmap. Within a name, temp and dest are as often a temperature or a destination.
var scratch = regexp.MustCompile(`(?i)(^|[^a-z])(tmp|destkey)([^a-z]|$)|^temp([^a-z]|$)|^dest($|[^a-z]+(and|or|xor|not)([^a-z]|$))`)

// leftover judges a key of the family, or its pattern.
func (f *Family) leftover(name string) bool {
	return temporary.MatchString(name) || f.bitmaps && scratch.MatchString(name)
}

func (s Server) eviction() message.Message {
	drops := message.New("The server at %s has the policy %s, so it drops keys without a word when it is full.", s.Addr, s.Policy)
	switch {
	case s.Evicted != nil && *s.Evicted > 0:
		return message.Paragraph(drops, message.New("It has dropped %s so far.", humanize.Comma(*s.Evicted)))
	case s.Max != nil && *s.Max == 0:
		return message.New("The server at %s has the policy %s, so it drops keys without a word when it is full, once a maxmemory is set.", s.Addr, s.Policy)
	}
	return drops
}

func size(bytes int64) string { return table.Bytes(bytes).String() }
