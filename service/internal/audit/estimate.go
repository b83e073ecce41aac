package audit

import (
	"context"
	"slices"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// estimateNotes says how the estimates of some groups were made, if they have any. It names no key.
func estimateNotes(groups []KeyGroup) []message.Message {
	if !slices.ContainsFunc(groups, func(g KeyGroup) bool { return g.PlainBytes != nil }) {
		return nil
	}
	return []message.Message{message.New("Plain bitmaps and sets are estimates: a bit for every id up to the highest, " +
		"and 48 bytes a member (4 in a set of up to 512 numbers; Valkey 9 takes about 30).")}
}

// Redis keeps a small set of numbers as an array, and any other as a hash table.
const (
	maxIntsetMembers  = 512
	intsetMemberBytes = 4
	tableMemberBytes  = 48
)

func setBytes(members int64) int64 {
	if members <= maxIntsetMembers {
		return members * intsetMemberBytes
	}
	return members * tableMemberBytes
}

// idSpan is how many bits a plain bitmap needs for every user of the store, with
// the text ids numbered right after the highest numeric one.
type idSpan struct{ numeric, text int64 }

// upTo is the bits needed for the users up to the end of a segment.
func (span idSpan) upTo(segment store.Segment) int64 {
	end := (segment + 1).Offset(0)
	return min(span.numeric, int64(end)) + min(span.text, max(0, int64(end)-int64(store.FirstTextOffset)))
}

func (s *Service) idSpan(ctx context.Context, all *store.Record) (idSpan, error) {
	shared, _ := store.FirstTextOffset.Split() // the one segment with ids of both kinds
	var reads []*store.Read
	for i, segment := range all.Segments {
		if i+1 == len(all.Segments) || segment <= shared && all.Segments[i+1] >= shared {
			reads = append(reads, &store.Read{Segment: segment, Sets: []store.Set{all.Tag()}})
		}
	}
	if err := s.Store.Survey(ctx, reads); err != nil {
		return idSpan{}, err
	}
	if err := s.Store.Fetch(ctx, reads); err != nil {
		return idSpan{}, err
	}
	var span idSpan
	for _, read := range reads {
		for _, position := range read.Members[0].Members() {
			if offset := read.Segment.Offset(position); offset < store.FirstTextOffset {
				span.numeric = int64(offset) + 1
			} else {
				span.text = int64(offset-store.FirstTextOffset) + 1
			}
		}
	}
	return span, nil
}

// extent is the users of one set, and the bits that reach the last of them.
type extent struct{ members, bits int64 }

// namedGroups returns an empty group for each name, with what its users would
// take as a plain bitmap or a Redis set for each day, tag or value. It also notes the tiny sets.
func (s *Service) namedGroups(ctx context.Context, today period.Day, tiny keyscan.TinySets) (map[string]*KeyGroup, error) {
	records, err := s.Store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	var everyone idSpan
	if at := slices.IndexFunc(records, func(r *store.Record) bool { return r.Name == store.All }); at >= 0 {
		if everyone, err = s.idSpan(ctx, records[at]); err != nil {
			return nil, err
		}
	}
	extents := map[string]map[store.Part]extent{}
	err = s.Store.EachIndex(ctx, records, func(listings []store.Listing) error {
		for _, l := range listings {
			if extents[l.Record.Name] == nil {
				extents[l.Record.Name] = map[store.Part]extent{}
			}
			for day, bytes := range l.TinyDays() {
				tiny.Add(l.Record.Name, today-day, bytes)
			}
			for part, entry := range l.Entries {
				if parts := extents[l.Record.Name]; entry.Count > 0 && !part.IsTotals() && !entry.Expired(s.Now().Unix()) {
					parts[part] = extent{parts[part].members + int64(entry.Count), everyone.upTo(l.Segment)}
				}
			}
		}
		return nil
	})
	groups := make(map[string]*KeyGroup, len(records))
	for _, record := range records {
		g := &KeyGroup{Pattern: s.Store.Pattern(record.Name, record.Kind), Name: record.Name, Kind: analysis.Kind(record.Kind)}
		if !s.Conn.Kvrocks() { // the estimates are of Redis's memory
			plain, sets := estimate(record, extents[record.Name], extents[store.All][store.TagPart].members)
			g.PlainBytes, g.SetBytes = &plain, &sets
		}
		g.Lifetime, groups[record.Name] = g.said.Add(lifetimeOf(record)), g
	}
	return groups, err
}

func estimate(record *store.Record, parts map[store.Part]extent, users int64) (plain, sets int64) {
	var whole extent
	for _, part := range parts {
		plain, sets = plain+(part.bits+7)/8, sets+setBytes(part.members)
		whole = extent{whole.members + part.members, max(whole.bits, part.bits)}
	}
	if values := int64(record.Values); values > 0 {
		return values * ((whole.bits + 7) / 8), values * setBytes(min(whole.members, users)/values)
	}
	return plain, sets
}
