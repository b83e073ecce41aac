package keyspace

import (
	"slices"
	"strings"
	"testing"
)

const prefix = "p:"

// sample spells a key of a kind, with 7 in every slot.
func sample(kind *Kind) string {
	values := slices.Repeat([]string{"7"}, len(kind.slots))
	if kind.perSegment {
		return kind.SegmentKey(prefix, 7, values...)
	}
	return kind.Key(prefix, values...)
}

func TestEachRowParsesWhatItSpells(t *testing.T) {
	for kind := range Kinds() {
		key := sample(kind)
		parsed := Parse(prefix, key)
		if parsed.Kind != kind {
			t.Errorf("%s, a key of %s, is taken for one of %v", key, kind, parsed.Kind)
		}
		if kind.Deletion == DeletedByPart && (OfPart(parsed.Part) != kind || PartKey(prefix, 7, parsed.Part, "7") != key) {
			t.Errorf("the part %q does not lead back to %s", parsed.Part, key)
		}
		if allocations := testing.AllocsPerRun(10, func() { Parse(prefix, key) }); allocations > 0 {
			t.Errorf("parsing %s allocates", key)
		}
	}
}

func TestTheDecisionsOfEachRowFitItsPattern(t *testing.T) {
	for kind := range Kinds() {
		named := strings.HasSuffix(kind.text, ":<name>")
		nameOnly := named && len(kind.slots) == 1
		numbered := !kind.perSegment && len(kind.slots) == 1 && kind.slots[0].holds == aNumber
		for rule, holds := range map[string]bool{
			"every column has a value": kind.Type != "" && kind.Owner != "" && kind.Group != nil &&
				kind.Backup != 0 && kind.Restore != 0 && kind.Check != 0 && kind.Deletion != 0 && kind.Erasure != 0,
			"a name comes last": named == strings.Contains(kind.text, "<name>"),
			"a key has a name if, and only if, a name owns it":   named == (kind.Owner != OfStore),
			"a name's keys are deleted with it":                  !named || kind.Deletion != Kept,
			"DeletedFirst needs a segment and a name alone":      kind.Deletion != DeletedFirst || kind.perSegment && nameOnly,
			"DeletedByPart needs a segment and one kind of name": kind.Deletion != DeletedByPart || kind.perSegment && named && kind.Owner != OfAnyName,
			"DeletedLast needs {catalog} and a name alone":       kind.Deletion != DeletedLast || strings.HasPrefix(kind.text, "{catalog}:") && nameOnly,
			"CopiedLast needs one key, or numbered hashes":       kind.Backup != CopiedLast || kind.Fixed() || numbered && kind.Type == Hash,
			"a restore removes or refuses what it may write":     kind.Backup == NotCopied || kind.Restore != Ignored,
			"only a row of unknown keys leaves the type open":    kind.Unknown() == (kind.Type == AnyType),
		} {
			if !holds {
				t.Errorf("the row %s breaks the rule that %s", kind, rule)
			}
		}
	}
}

func TestABackupEndsAgainstTheOrderOfAWrite(t *testing.T) {
	got := slices.Collect(Where(func(kind *Kind) bool { return kind.Backup == CopiedLast }))
	if want := []*Kind{Aliases, Merges, Buckets, IDs, Offsets, MetaCopy, Meta}; !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

func TestParse(t *testing.T) {
	for key, want := range map[string]Key{
		"p:{4294}:hour:2026-12-01T09:page:home": {Kind: HourSet, Segment: 4294, Part: "hour:2026-12-01T09", Name: "page:home"},
		"p:{0}:tag:{1}:tag:vip":                 {Kind: TagSet, Part: "tag", Name: "{1}:tag:vip"},
		"p:{catalog}:name:a:b":                  {Kind: Record, Name: "a:b"},
		"p:{catalog}:names":                     {Kind: Names},
		"p:offsets:12":                          {Kind: Offsets, Number: 12},
		// These belong to stores whose prefixes begin as this one's does.
		"p:lock:{catalog}:meta": {}, "p:ids:1:lock:trim": {}, "p:request:ids:1": {}, "pp:{catalog}:meta": {},
		// These are an application's.
		"p:": {}, "p:{": {}, "p:{0}:": {}, "p:ids:": {}, "p:ids:x": {}, "p:{0}:day": {}, "p:{0}:tags:vip": {},
		"p:{4294967296}:tag:vip": {}, "p:{-1}:tag:vip": {}, "p:{cart}:1": {},
	} {
		if got := Parse(prefix, key); got != want {
			t.Errorf("%s is %+v, want %+v", key, got, want)
		}
	}
}

func TestGlob(t *testing.T) {
	for want, kinds := range map[string][]*Kind{
		`p\*:{catalog}:name:*`: {Record},
		`p\*:{*`:               {Index, Runs},
		`p\*:{[ar]*`:           {People, Runs, RunAnswers},
		`p\*:[io{]*`:           {IDs, Offsets, DaySet},
	} {
		if got := Glob("p*:", slices.Values(kinds)); got != want {
			t.Errorf("the glob of %v is %s, want %s", kinds, got, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, key := range []string{"p:{12}:day:2026-12-01:signin", "p:ids:40000", "p:{catalog}:name:signin", "app:sign:2026-12-01"} {
		b.Run(key, func(b *testing.B) {
			for b.Loop() {
				Parse(prefix, key)
			}
		})
	}
}
