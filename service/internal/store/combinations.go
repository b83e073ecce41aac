package store

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/ledger"
	"rollcall/service/period"
)

// The catalog lists the combinations of properties that each day of an event has. Totals spell their own, so the lists
// serve only to keep the limits and to tell which values there are.

// The limits on one day of an event. They keep a property that is really an id from filling Redis.
const (
	MaxPropertyValues = 1_000
	MaxCombinations   = 5_000
)

// begunAgain stands in a list that was written after it had been lost, until a check has made it whole. No occurrence has it.
const begunAgain ledger.Combination = "\x00\x00"

func unionOf(lists ...[]ledger.Combination) []ledger.Combination {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// CheckCombinations refuses the distinct combinations of a day if they pass a limit, and names the property with the most values.
func CheckCombinations(event string, day period.Day, list []ledger.Combination) error {
	if len(list) <= MaxPropertyValues {
		return nil
	}
	type pair struct{ property, value string }
	seen, values, most := map[pair]bool{}, map[string]int{}, ""
	for _, c := range list {
		for property, value := range c.All() {
			if !seen[pair{property, value}] {
				seen[pair{property, value}] = true
				if values[property]++; values[property] > values[most] {
					most = property
				}
			}
		}
	}
	switch {
	case values[most] > MaxPropertyValues:
		return fault.InField("properties", fault.New(fault.OverLimit, "the property %q of %q would have more than %d values on %s; "+
			"a property is for groups such as platforms, so leave out ids, times and free text", most, event, MaxPropertyValues, day))
	case len(list) > MaxCombinations:
		return fault.InField("properties", fault.New(fault.OverLimit, "%q would have more than %d combinations of properties on %s; "+
			"leave out or coarsen %q, which has the most values, %d", event, MaxCombinations, day, most, values[most]))
	}
	return nil
}

// listedDays remembers the combinations that this process has seen listed, which spares most writes the reading of a list.
type listedDays struct {
	mutex sync.Mutex
	lists map[dayOfLife][]ledger.Combination
	size  int
}

// dayOfLife tells a day from the same one before it expired or was deleted.
type dayOfLife struct {
	name    string
	life    life
	day     period.Day
	created int64
}

// mostRemembered bounds the combinations of listedDays.
const mostRemembered = 100_000

func (l *listedDays) hasAll(day dayOfLife, wanted []ledger.Combination) bool {
	l.mutex.Lock()
	list := l.lists[day]
	l.mutex.Unlock()
	return !slices.ContainsFunc(wanted, func(c ledger.Combination) bool { _, found := slices.BinarySearch(list, c); return !found })
}

func (l *listedDays) keep(day dayOfLife, list []ledger.Combination) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.size += len(list) - len(l.lists[day]); l.lists == nil || l.size > mostRemembered {
		l.lists, l.size = map[dayOfLife][]ledger.Combination{}, len(list)
	}
	l.lists[day] = list
}

// draftCombinations checks the limits on a draft's days, and works out how their lists must change.
func (s *Store) draftCombinations(ctx context.Context, d *draft) error {
	r := d.record
	if r == nil {
		r = &Record{}
	}
	if len(r.Keeps.Properties)+len(d.Keeps.Properties) == 0 || d.Stage != LiveWrite && d.Combinations == nil {
		return nil
	}
	wanted := func(day period.Day) []ledger.Combination {
		if d.Combinations[day] == nil {
			return []ledger.Combination{""}
		}
		return d.Combinations[day]
	}
	at := func(day period.Day) dayOfLife { return dayOfLife{d.Name, r.life, day, r.Term(day).Created} }
	var (
		days   []period.Day
		fields []string
		read   *redis.SliceCmd
	)
	for _, day := range slices.Sorted(maps.Keys(d.Days)) {
		if r.Term(day).Expired(s.now()) || !s.listed.hasAll(at(day), wanted(day)) {
			days, fields = append(days, day), append(fields, day.String())
		}
	}
	if days == nil {
		return nil
	}
	if err := s.redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.HMGet(ctx, s.combinationsKey(d.Name), fields...) }); err != nil {
		return err
	}
	for i, stored := range texts(read) {
		day, expired := days[i], r.Term(days[i]).Expired(s.now())
		var old []ledger.Combination
		list := wanted(day)
		if expired { // revive drops the old list
			stored = ""
		} else if old, _ = ledger.DecodeCombinations([]byte(stored)); old == nil && r.Term(day).Coverage.Some >= firstProperty {
			list = append([]ledger.Combination{begunAgain}, list...)
		}
		list = unionOf(old, list)
		if len(list) == len(old) {
			s.listed.keep(at(day), list)
		} else if err := CheckCombinations(d.Name, day, list); err != nil {
			return err
		} else {
			d.lists = append(d.lists, fields[i], stored, ledger.EncodeCombinations(list))
		}
	}
	return nil
}

func (s *Store) combinationsKey(name string) string { return keyspace.Combinations.Key(s.prefix, name) }

// listScript replaces those lists of combinations that are still as they were read.
//
// KEYS: record, combinations. ARGV: the name's life, then day, old list or "", new list. Reply: nothing; the caller reads again.
var listScript = conn.NewScript(`
local record = redis.call('HMGET', KEYS[1], 'kind', 'life', 'deleting')
if not record[1] or (record[2] or '') ~= ARGV[1] or record[3] then return {} end
for i = 2, #ARGV, 3 do
	if (redis.call('HGET', KEYS[2], ARGV[i]) or '') == ARGV[i+1] then redis.call('HSET', KEYS[2], ARGV[i], ARGV[i+2]) end
end
return {}
`)

func (s *Store) listCall(name string, of life, lists []any) *conn.Call {
	return &conn.Call{Script: listScript, Keys: []string{keyspace.Record.Key(s.prefix, name), s.combinationsKey(name)}, Args: append([]any{string(of)}, lists...)}
}

// listCombinations comes before a draft's days are declared, so that a day with properties and no list is known to have lost it.
func (s *Store) listCombinations(ctx context.Context, d *draft) error {
	if d.lists == nil {
		return nil
	}
	return s.redis.Run(ctx, s.listCall(d.Name, life(d.stored[fieldLife]), d.lists))
}

// unlistDaysScript drops the lists of those days whose terms are still as they were read.
//
// KEYS: record, combinations. ARGV: each day and its term. Reply: nothing.
var unlistDaysScript = conn.NewScript(`
for i = 1, #ARGV, 2 do
	if redis.call('HGET', KEYS[1], 'day:' .. ARGV[i]) == ARGV[i+1] then redis.call('HDEL', KEYS[2], ARGV[i]) end
end
return {}
`)

// dropCombinations drops the lists of an event's days that have expired or been deleted.
func (s *Store) dropCombinations(ctx context.Context, event *Record) error {
	if len(event.Keeps.Properties) == 0 {
		return nil
	}
	call := &conn.Call{Script: unlistDaysScript, Keys: []string{keyspace.Record.Key(s.prefix, event.Name), s.combinationsKey(event.Name)}}
	for _, day := range event.Days {
		if day.Expired(s.now()) {
			call.Args = append(call.Args, day.Day.String(), day.String())
		}
	}
	if call.Args == nil {
		return nil
	}
	return s.redis.Run(ctx, call)
}

// propertyDays is what the lists of an event say.
type propertyDays struct {
	// of has the days on which each value of each property occurs.
	of     map[string]map[string][]period.Day
	listed map[period.Day]bool
}

func (s *Store) readPropertyDays(ctx context.Context, event string) (*propertyDays, error) {
	r, at := s.recollect(ctx), place{inCatalog, event}
	if item, found := r.find(ofProperties, at); found {
		return item.properties, nil
	}
	var stored hash
	reading, err := r.read(func() (err error) {
		stored, err = s.readHash(ctx, s.combinationsKey(event))
		return err
	})
	if err != nil {
		return nil, err
	}
	p, bytes := &propertyDays{of: map[string]map[string][]period.Day{}, listed: map[period.Day]bool{}}, 0
	for field, encoded := range stored {
		day := storedDay(field)
		list, err := ledger.DecodeCombinations([]byte(encoded))
		p.listed[day], bytes = err == nil && !slices.Contains(list, begunAgain), bytes+2*len(encoded)
		for _, c := range list {
			p.add(c, day)
		}
	}
	for _, values := range p.of {
		bytes += valueBytes * len(values)
	}
	r.keep(ofProperties, at, memoItem{read: reading, bytes: bytes, properties: p})
	return p, nil
}

func (p *propertyDays) add(c ledger.Combination, day period.Day) {
	for property, value := range c.All() {
		if p.of[property] == nil {
			p.of[property] = map[string][]period.Day{}
		}
		if days := p.of[property][value]; len(days) == 0 || days[len(days)-1] != day {
			p.of[property][value] = append(days, day)
		}
	}
}

// PropertyValues returns the sorted values that each property of an event has on those of some days that are still kept.
func (s *Store) PropertyValues(ctx context.Context, event *Record, days period.Range) (map[string][]string, error) {
	values, _, err := s.ListedValues(ctx, event, days)
	return values, err
}

// ListedValues is PropertyValues that also reports whether the values are all there. They are not if a list was lost.
func (s *Store) ListedValues(ctx context.Context, event *Record, days period.Range) (values map[string][]string, whole bool, err error) {
	values = map[string][]string{}
	if len(event.Keeps.Properties) == 0 {
		return values, true, nil
	}
	p, err := s.readPropertyDays(ctx, event.Name)
	if err != nil {
		return nil, false, err
	}
	kept, whole := map[period.Day]bool{}, true
	for _, day := range event.Within(days) {
		if kept[day.Day] = !day.Expired(s.now()); kept[day.Day] && day.Coverage.Some >= firstProperty {
			whole = whole && p.listed[day.Day]
		}
	}
	for _, property := range event.Keeps.Properties {
		for value, on := range p.of[property] {
			if slices.ContainsFunc(on, func(day period.Day) bool { return kept[day] }) {
				values[property] = append(values[property], value)
			}
		}
		slices.Sort(values[property])
	}
	return values, whole, nil
}
