package store

import (
	"context"
	"encoding/binary"
	"iter"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/period"
)

// A key and its entry take about 250 bytes, however few members they have. So from format 2 a day's set of a few members
// has no key: they stand in the index, after the deadline. Its field there is the date's digits alone, which Redis keeps as
// a number. A live write first gives the set a key again.

const (
	// deadlineBytes begin a tiny entry, big-endian. The first is below any digit, with which other entries begin.
	deadlineBytes = 5
	// MaxTiny is the most members of a tiny set. It keeps an entry within Redis's default hash-max-listpack-value, past which the index would take five times as much.
	MaxTiny = (64 - deadlineBytes) / 3
)

// tinyLua begins a script that handles entries.
const tinyLua = `
local function tinyField(part)
	local year, month, day = string.match(part, '^day:(%d+)%-(%d+)%-(%d+)$')
	return year and year .. month .. day
end
local function isTiny(entry) return entry ~= '' and string.byte(entry, 1) < 48 end
local function entryOf(index, part)
	local entry = redis.call('HGET', index, part)
	local field = not entry and tinyField(part)
	return entry or field and redis.call('HGET', index, field) or ''
end
local function dropEntry(index, part) redis.call('HDEL', index, part, tinyField(part) or part) end
`

// tinyField turns day:2026-12-01 into 20261201.
func tinyField(day Part) [8]byte {
	date := day[len(dayLead):]
	return [8]byte{date[0], date[1], date[2], date[3], date[5], date[6], date[8], date[9]}
}

// tinyFieldDay is the reverse of tinyField. It reports whether the field is that of a tiny set.
func tinyFieldDay(field string) (Part, bool) {
	if len(field) != 8 || field[0] > '9' {
		return "", false
	}
	return Part(dayLead + field[:4] + "-" + field[4:6] + "-" + field[6:]), true
}

func isTiny(entry string) bool { return entry != "" && entry[0] < '0' }

// fitsIndex reports whether a set with so many members is stored as a tiny one, once it is packed.
func (s *Store) fitsIndex(part Part, count int, harm Harm) bool {
	return s.Format() >= 2 && part.isDay() && count > 0 && count <= MaxTiny && harm == Unharmed
}

func appendDeadline(entry []byte, deadline int64) []byte {
	return binary.BigEndian.AppendUint32(append(entry, byte(deadline>>32)), uint32(deadline))
}

func formatTiny(deadline int64, members bitmap.Set) string {
	return string(bitmap.AppendList(appendDeadline(nil, deadline), members.Members()))
}

func parseTiny(text string) Entry {
	entry := Entry{Stamp: text, tiny: true}
	bytes := len(text) - deadlineBytes
	if bytes <= 0 || bytes%3 != 0 {
		entry.Harm = Lost
		return entry
	}
	for i := range deadlineBytes {
		entry.deadline = entry.deadline<<8 | int64(text[i])
	}
	entry.Count, entry.Bytes = bytes/3, bytes
	return entry
}

// list is the members of a tiny set, encoded as a key would hold them. It is empty for any other.
func (e Entry) list() string {
	if !e.tiny {
		return ""
	}
	return e.Stamp[len(e.Stamp)-e.Bytes:]
}

// firstOf reads the first position of a list.
func firstOf(list string) uint32 { return uint32(list[0])<<16 | uint32(list[1])<<8 | uint32(list[2]) }

// Tiny returns the members of a set that need no fetching, since its entry holds them, and whether it is one.
func (e Entry) Tiny() (bitmap.Set, bool) {
	if !e.tiny {
		return bitmap.Set{}, false
	}
	members, err := decode(e.list())
	return members, err == nil && e.Harm == Unharmed
}

// withoutMembers is a tiny entry as it would be if the set had had a key, which has expired.
func (e Entry) withoutMembers() Entry {
	return Entry{Count: e.Count, Stamp: newStamp(), deadline: e.deadline}
}

// mergeShadowed mends the days that an older Rollcall wrote while the store was being upgraded. It knew nothing of
// their tiny sets, and gave them an entry of its own, which hides those.
func (s *Store) mergeShadowed(ctx context.Context, listings []Listing) error {
	for _, l := range listings {
		for part, entry := range l.shadowed {
			members, _ := entry.Tiny()
			if set := l.Record.set(part, l.Record.termOf(part)); !entry.Expired(s.now()) && !set.Term.Expired(s.now()) {
				if err := s.WriteBulk(ctx, []Edit{{Segment: l.Segment, Changes: []*Change{{Set: set, Add: members}}}}); err != nil {
					return err
				}
			}
			call := &conn.Call{Script: unshadowScript, Keys: []string{s.indexKey(l.Segment, l.Record.Name)}, Args: []any{string(part)}}
			if err := s.redis.Run(ctx, call); err != nil {
				return err
			}
		}
	}
	return nil
}

// unshadowScript drops a tiny set if its day has another entry.
//
// KEYS: the index. ARGV: the part. Reply: nothing.
var unshadowScript = conn.NewScript(tinyLua + `
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then redis.call('HDEL', KEYS[1], tinyField(ARGV[1])) end
return {}
`)

// TinyOverhead is about what a tiny set takes in Redis beside its members.
const TinyOverhead = 15

// TinyDays yields the days whose sets stand in the index, with about the bytes that each takes there.
func (l Listing) TinyDays() iter.Seq2[period.Day, int] {
	return func(yield func(period.Day, int) bool) {
		for part, entry := range l.Entries {
			if day, _ := part.day(); entry.tiny && !yield(day, TinyOverhead+entry.Bytes) {
				return
			}
		}
	}
}
