package store

import (
	"context"
	"slices"
	"strconv"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
	"rollcall/service/period"
)

// setScript sets fields of a record, unless it has been deleted.
//
// KEYS: record. ARGV: fields and values. Reply: nothing.
var setScript = conn.NewScript(conn.EvenIfFull + `
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], unpack(ARGV)) end
return {}
`)

func (s *Store) setField(ctx context.Context, name, field, value string) error {
	return s.redis.Run(ctx, &conn.Call{Script: setScript, Keys: []string{keyspace.Record.Key(s.prefix, name)}, Args: []any{field, value}})
}

// SetHourly switches counting by the hour for an event.
func (s *Store) SetHourly(ctx context.Context, name string, on bool) error {
	value := "0"
	if on {
		value = "1"
	}
	return s.setField(ctx, name, fieldHourly, value)
}

// SetDescription describes a name.
func (s *Store) SetDescription(ctx context.Context, name, text string) error {
	return s.setField(ctx, name, fieldDescription, text)
}

// Keeping returns the record of an event or a tag as it would be under another lifetime. What has expired stays so.
func (r *Record) Keeping(keep time.Duration, zone *time.Location, now int64) *Record {
	next := *r
	next.Days = slices.Clone(r.Days)
	for i, day := range next.Days {
		if !day.Expired(now) {
			next.Days[i].Deadline = deadline(max((day.Day+1).Start(zone).Unix(), day.Created), keep)
		}
	}
	if r.Undated.Has(Written) && !r.Undated.Expired(now) {
		next.Undated.Deadline = deadline(r.Undated.Created, keep)
	}
	return &next
}

// Retime gives an event or a tag another lifetime, for what it holds too. Data must
// never go before the catalog says so, or it would read as zero: so deadlines are
// put off before the catalog changes, and brought forward after.
func (s *Store) Retime(ctx context.Context, name string, keep time.Duration, zone *time.Location) error {
	ctx = conn.OnMaster(ctx)
	if err := s.setField(ctx, name, fieldKeep, strconv.Itoa(int(keep/time.Second))); err != nil {
		return err
	}
	record, err := s.revise(ctx, name, func(r *Record) (*Record, error) {
		next := r.Keeping(keep, zone, s.now())
		return next, s.retime(ctx, next, Entry.early)
	})
	if err != nil || record == nil {
		return err
	}
	if err := s.dropUnions(ctx, record); err != nil {
		return err
	}
	if err := s.retime(ctx, record, func(e Entry, term Term) bool { return term.Has(Written) && e.deadline != term.Deadline }); err != nil {
		return err
	}
	return s.trim(ctx, []*Record{record}) // no TTL takes away the tiny sets that have just expired
}

// revise changes the terms of a record, and its Through, until change finds nothing
// more to do. It returns the record as it then is, or nil if it is gone or going.
func (s *Store) revise(ctx context.Context, name string, change func(*Record) (*Record, error)) (*Record, error) {
	ctx = conn.OnMaster(ctx)
	for range 50 {
		records, err := s.Lookup(ctx, name)
		if err != nil || records[0] == nil || records[0].Deleting {
			return nil, err
		}
		old := records[0]
		next, err := change(old)
		if err != nil {
			return nil, err
		}
		changes := old.changesTo(next)
		if len(changes) == 0 {
			return old, nil
		}
		if err := s.amendEvenIfFull(ctx, old, changes); err != nil {
			return nil, err
		}
	}
	return nil, errContended(message.New("the catalog"))
}

func (r *Record) changesTo(next *Record) []any {
	var changes []any
	for i, day := range r.Days {
		if next.Days[i] != day {
			changes = append(changes, fieldDay+day.Day.String(), day.String(), next.Days[i].String())
		}
	}
	if next.Undated != r.Undated {
		changes = append(changes, fieldUndated, r.Undated.String(), next.Undated.String())
	}
	if next.life != r.life {
		changes = append(changes, fieldLife, string(r.life), string(next.life))
	}
	if next.Through != r.Through {
		changes = append(changes, fieldThrough, r.Through.String(), next.Through.String())
	}
	return changes
}

func (s *Store) retime(ctx context.Context, record *Record, wrong func(Entry, Term) bool) error {
	return s.EachIndex(ctx, []*Record{record}, func(listings []Listing) error {
		return s.redis.Run(ctx, s.retimeCalls(listings, wrong)...)
	})
}

// retimeScript moves the deadlines of entries that have not expired, with their data's.
//
// KEYS: the index, then the data keys. ARGV: now, then for each: the part, the deadline, the same as a
// tiny entry begins, and the time to live (0 for none). Reply: nothing.
var retimeScript = conn.NewScript(conn.EvenIfFull + tinyLua + `
local function running(deadline) return deadline == 0 or deadline and deadline > tonumber(ARGV[1]) end
for i = 2, #KEYS do
	local part, deadline, tinyHead, ttl = ARGV[4*i - 6], ARGV[4*i - 5], ARGV[4*i - 4], ARGV[4*i - 3]
	local entry = entryOf(KEYS[1], part)
	if isTiny(entry) then
		local old = 0
		for at = 1, math.min(#entry, #tinyHead) do old = 256*old + string.byte(entry, at) end
		if running(old) then redis.call('HSET', KEYS[1], tinyField(part), tinyHead .. string.sub(entry, #tinyHead + 1)) end
	else
		local head, old, tail = string.match(entry, '^(%d+:%d+:%d+:)(%d+)(:.*)$')
		if running(old and tonumber(old)) then
			if ttl == '0' then redis.call('PERSIST', KEYS[i]) else redis.call('PEXPIRE', KEYS[i], ttl) end
			redis.call('HSET', KEYS[1], part, head .. deadline .. tail)
		end
	end
end
return {}
`)

// retimeCalls returns the scripts that give each entry which is wrong the deadline of its term.
func (s *Store) retimeCalls(listings []Listing, wrong func(Entry, Term) bool) []*conn.Call {
	var calls []*conn.Call
	now := s.options.Now()
	for _, l := range listings {
		call := &conn.Call{Script: retimeScript, Keys: []string{s.indexKey(l.Segment, l.Record.Name)}, Args: []any{now.Unix()}}
		for part, entry := range l.Entries {
			if term := l.Record.termOf(part); !entry.Expired(now.Unix()) && wrong(entry, term) {
				call.Keys = append(call.Keys, s.dataKey(l.Segment, l.Record.Name, part))
				call.Args = append(call.Args, string(part), term.Deadline, appendDeadline(nil, term.Deadline), ttl(term.Deadline, now))
			}
		}
		if len(call.Keys) > 1 {
			calls = append(calls, call)
		}
	}
	return calls
}

// Kept lists the days of a range that have not expired.
func (r *Record) Kept(days period.Range, now int64) []period.Day {
	var kept []period.Day
	for _, day := range r.Within(days) {
		if !day.Expired(now) {
			kept = append(kept, day.Day)
		}
	}
	return kept
}
