package keyspace

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/internal/conn"
)

// Pattern spells the keys of one kind, after the store's prefix. It is literal text with slots:
//
//	{<segment>}:  at the start, the hash tag of a segment
//	<name>        at the end, a name, which may hold colons and so needs no escaping
//	<unknown>     at the end, the rest of a key that no other row matches
//	<n>           a decimal number
//	<other>       under any other word, text without a colon
//
// Colons separate a slot from the text around it. So a store whose prefix is that of
// another with more after it, such as "a:lock" beside "a", keeps its own keys.
type Pattern struct {
	text       string
	perSegment bool
	// lead is the text before the first slot, not counting a segment's hash tag.
	lead  string
	slots []slot
}

// slot is a variable piece of a pattern, with the literal text that follows it.
type slot struct {
	holds content
	after string
}

// content is what a slot holds.
type content int

const (
	aWord content = iota
	aNumber
	aName
	anything
)

const segmentTag = "{<segment>}:"

func newPattern(text string) Pattern {
	rest, perSegment := strings.CutPrefix(text, segmentTag)
	pieces := strings.Split(rest, "<")
	p := Pattern{text: text, perSegment: perSegment, lead: pieces[0]}
	for _, piece := range pieces[1:] {
		label, after, _ := strings.Cut(piece, ">")
		p.slots = append(p.slots, slot{map[string]content{"n": aNumber, "name": aName, "unknown": anything}[label], after})
	}
	return p
}

// String is the pattern as the table has it.
func (p *Pattern) String() string { return p.text }

// Fixed reports whether the pattern has no slot, so that a store has at most one such key.
func (p *Pattern) Fixed() bool { return !p.perSegment && len(p.slots) == 0 }

// Unknown reports whether the pattern stands for keys that this Rollcall does not write.
func (p *Pattern) Unknown() bool { return len(p.slots) > 0 && p.slots[0].holds == anything }

// Key spells a key that belongs to no segment, from a value for each slot. Here and below, prefix ends with its colon.
func (p *Pattern) Key(prefix string, values ...string) string {
	return prefix + p.lead + p.fill(false, values)
}

// SegmentKey spells a key of a segment, from a value for each slot after the hash tag.
func (p *Pattern) SegmentKey(prefix string, segment uint32, values ...string) string {
	return prefix + "{" + strconv.FormatUint(uint64(segment), 10) + "}:" + p.lead + p.fill(true, values)
}

// fill spells what follows the lead. It panics on a mistake in the caller's code, which would otherwise write a key that cannot be parsed.
func (p *Pattern) fill(perSegment bool, values []string) (text string) {
	if p.perSegment != perSegment || len(values) != len(p.slots) {
		panic("keyspace: the values do not fit the slots of " + p.text)
	}
	if len(values) == 1 && p.slots[0].after == "" { // the common case, which needs no copy
		return values[0]
	}
	for i, value := range values {
		text += value + p.slots[i].after
	}
	return text
}

// Describe is the pattern of one name's keys, for people to read.
func (p *Pattern) Describe(prefix, name string) string {
	return prefix + strings.TrimSuffix(p.text, "<name>") + name
}

// Glob returns a pattern for SCAN that matches every key of some kinds. It may match others too, so the caller parses what it finds.
func Glob(prefix string, kinds iter.Seq[*Kind]) string {
	var starts []string
	for kind := range kinds {
		if kind.perSegment {
			starts = append(starts, "{")
		} else {
			starts = append(starts, kind.lead)
		}
	}
	shared := slices.Min(starts)
	for !strings.HasPrefix(slices.Max(starts), shared) {
		shared = shared[:len(shared)-1]
	}
	glob := conn.GlobEscape(prefix + shared)
	if slices.Contains(starts, shared) {
		return glob + "*"
	}
	// The next letter of each kind keeps the many keys of segments out of a scan for other hash tags.
	var next []byte
	for _, start := range starts {
		next = append(next, start[len(shared)])
	}
	slices.Sort(next)
	return glob + "[" + strings.ReplaceAll(string(slices.Compact(next)), "-", `\-`) + "]*"
}
