package store

import (
	"context"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/ledger"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Stage says which kind of write an Intent announces.
type Stage int

// The stages.
const (
	LiveWrite Stage = iota
	LoadBegins
	LoadEnds
	CopyBegins // of archiving
	CopyEnds
)

// End is the stage that ends a bulk write which began with this one.
func (s Stage) End() Stage { return s + 1 }

// Intent is what a write is about to do to one name.
type Intent struct {
	Name  string
	Kind  Kind
	Stage Stage
	// Checksum tells bulk writes apart by their data, so that only the same one, run again, mends one that was cut short.
	Checksum uint64
	Segments map[Segment]bool
	// Days holds WithHours for a day whose write knows the hour, WithoutHours for
	// one that does not, or both.
	Days map[period.Day]Marks
	// Through is the last day of the file being loaded, if the write is an import.
	Through *period.Day
	// Lifetime is that of a tag, if this is its first write. 0 means none.
	Lifetime time.Duration
	// Hourly switches counting by the hour on.
	Hourly bool
	// Keeps is added to what the event keeps. A live write keeps all of that, and a bulk write only this.
	Keeps Keeps
	// Combinations has those of each day that has properties. A bulk write that leaves it nil writes no totals.
	Combinations map[period.Day][]ledger.Combination
	// Effects has what an import does to the totals of days that are stored already.
	Effects map[period.Day]Effect
	// Whole lists the days that archiving copies whole.
	Whole []period.Day
	// New makes Declare refuse a name that anyone else has created.
	New bool

	// life is the name's life as Declare last created or found it.
	life life
	// ended says that Declare has sent the end of its bulk write.
	ended bool
}

// NewIntent returns an intent with no days and no segments yet.
func NewIntent(name string, kind Kind) *Intent {
	return &Intent{Name: name, Kind: kind, Segments: map[Segment]bool{}, Days: map[period.Day]Marks{}}
}

// AddCombination notes that an occurrence on a day has some properties.
func (i *Intent) AddCombination(day period.Day, c ledger.Combination) {
	if i.Combinations == nil {
		i.Combinations = map[period.Day][]ledger.Combination{}
	}
	if at, found := slices.BinarySearch(i.Combinations[day], c); !found {
		i.Combinations[day] = slices.Insert(i.Combinations[day], at, c)
	}
}

// Check refuses intents that the catalog cannot take, and writes nothing.
func (s *Store) Check(ctx context.Context, intents []*Intent) error {
	_, err := s.readDrafts(ctx, intents)
	return err
}

// Declare enters in the catalog what the intents will write, and returns the
// record of each name, with only the days and segments of its intent.
func (s *Store) Declare(ctx context.Context, zone *time.Location, intents []*Intent) (map[string]*Record, error) {
	for range 200 {
		drafts, err := s.readDrafts(ctx, intents)
		if err != nil {
			return nil, err
		}
		records := make(map[string]*Record, len(drafts))
		for _, d := range drafts {
			records[d.Name] = d.record
			d.amend(zone, s.now())
		}
		// An answer from a replica that lags does no harm so far: the scripts check what it said.
		ctx = conn.OnMaster(ctx)
		if drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.changes)+len(d.lists) == 0 }); len(drafts) == 0 {
			return records, s.countImports(ctx, intents)
		}
		if err := s.enter(ctx, drafts); err != nil {
			return nil, err
		}
	}
	return nil, errContended(message.New("the catalog"))
}

// enter tries once to make the changes of drafts.
func (s *Store) enter(ctx context.Context, drafts []*draft) error {
	if ready, err := s.openIndexes(ctx, drafts); err != nil || !ready {
		return err
	}
	calls := make([]*conn.Call, len(drafts))
	var together []*conn.Call
	for i, d := range drafts {
		calls[i] = s.amendRecord(d.Name, d.Kind, d.known(), life(d.stored[fieldLife]), d.changes)
		if d.revives == nil {
			if err := s.listCombinations(ctx, d); err != nil {
				return err
			}
			together = append(together, calls[i])
		} else if err := s.revive(ctx, d, calls[i]); err != nil {
			return err
		}
	}
	if err := s.redis.Run(ctx, together...); err != nil {
		return err
	}
	for i, d := range drafts {
		if len(calls[i].Reply) > 0 {
			d.ended = d.Stage == LoadEnds || d.Stage == CopyEnds
		} else if err := s.abandon(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// revive amends a record so that days which had expired or been deleted can be written again. It first removes what a
// stopped deletion has left of them, which must not pass to the new day, and notes how many users the expired ones had.
func (s *Store) revive(ctx context.Context, d *draft, amend *conn.Call) error {
	return s.withLockedRecord(ctx, d.Name, func(ctx context.Context, record *Record) error {
		if err := s.clearDays(ctx, record, func(day period.Day) bool { return d.revives[day] }); err != nil {
			return err
		}
		if err := s.keepLastCounts(ctx, record, s.now()); err != nil {
			return err
		}
		if err := s.listCombinations(ctx, d); err != nil {
			return err
		}
		return s.redis.Run(ctx, amend)
	})
}

// amendScript lists a name and sets those fields of its record that still have the value that was
// read. It does nothing if the name has been created or deleted since, or days of it have.
//
// KEYS: names, record. ARGV: name, kind, 1 if the name was known or else 0, its life, then field,
// old value or "", new value. Reply: "done", or nothing; the caller reads again.
var amendScript = conn.NewScript(amendLua)

const amendLua = `
local record = redis.call('HMGET', KEYS[2], 'kind', 'life', 'deleting')
local known = (record[1] or redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1) and '1' or '0'
if (record[1] or ARGV[2]) ~= ARGV[2] or known ~= ARGV[3] or (record[2] or '') ~= ARGV[4] or record[3] then return {} end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
for i = 5, #ARGV, 3 do
	if (redis.call('HGET', KEYS[2], ARGV[i]) or '') == ARGV[i+1] then
		redis.call('HSET', KEYS[2], ARGV[i], ARGV[i+2])
	end
end
redis.call('HINCRBY', KEYS[2], 'version', 1)
return {'done'}
`

// amendCall changes a record that has been looked up.
func (s *Store) amendCall(record *Record, changes []any) *conn.Call {
	return s.amendRecord(record.Name, record.Kind, true, record.life, changes)
}

// amendEvenIfFullScript is amendScript for a Redis that may be out of memory.
var amendEvenIfFullScript = conn.NewScript(conn.EvenIfFull + amendLua)

// amendEvenIfFull changes a record that has been looked up, also on a full Redis, where the change may be a step in making room.
func (s *Store) amendEvenIfFull(ctx context.Context, record *Record, changes []any) error {
	call := s.amendCall(record, changes)
	call.Script = amendEvenIfFullScript
	return s.redis.Run(ctx, call)
}

func (s *Store) amendRecord(name string, kind Kind, known bool, read life, changes []any) *conn.Call {
	return &conn.Call{
		Script: amendScript,
		Keys:   []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, name)},
		Args:   append([]any{name, string(kind), known, string(read)}, changes...),
	}
}

// Accept returns an error if a name of this kind is to be used as one of another kind.
func (k Kind) Accept(name string, as Kind) error {
	if k == as {
		return nil
	}
	return fault.New(fault.Conflict, "%q is %s, so it cannot be %s too; choose another name", name, k.WithArticle(), as.WithArticle())
}
