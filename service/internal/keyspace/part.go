package keyspace

import (
	"strconv"
	"strings"
)

// A part is the text of a key between its segment's hash tag and its name, such as "day:2026-12-01"
// or "tag". It tells the sets of one name apart, and is a set's field in the name's index.

// Part spells the part of a pattern that has one slot before its name, or none if value is empty.
func (p *Pattern) Part(value string) string {
	if value == "" {
		return strings.TrimSuffix(p.lead, ":")
	}
	return p.lead + value
}

// HasPart reports whether a part is of this pattern.
func (p *Pattern) HasPart(part string) bool {
	return p.perSegment && (strings.HasPrefix(part, p.lead) || len(part)+1 == len(p.lead) && strings.HasPrefix(p.lead, part))
}

// OfPart returns the kind of the keys that have a part, or nil if it is no part of a name.
func OfPart(part string) *Kind {
	for _, kind := range table {
		if kind.Deletion == DeletedByPart && kind.HasPart(part) {
			return kind
		}
	}
	return nil
}

// PartKey spells the key of a part of any kind. A question spells thousands of these, so it looks no row up.
func PartKey(prefix string, segment uint32, part, name string) string {
	return prefix + "{" + strconv.FormatUint(uint64(segment), 10) + "}:" + part + ":" + name
}
