package store

import (
	"context"
	"slices"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/period"
)

// IdleAfter is how long a segment goes unwritten before it is packed.
const IdleAfter = time.Hour

// namesPerPack bounds the records that Pack has in memory, and how old they are when it uses them.
const namesPerPack = 100

// Pack gives idle segments their smallest form, and brings the stored unions up to date. A segment that is written
// meanwhile is not idle, and is left. progress, which may be nil, counts names.
func (s *Store) Pack(ctx context.Context, progress func(done, total int)) error {
	settings, err := s.Settings(ctx)
	if err != nil {
		return err
	}
	names, err := s.sortedNames(ctx)
	for done := 0; done < len(names) && err == nil; {
		some := names[done:min(len(names), done+namesPerPack)]
		if done, err = done+len(some), s.packNames(ctx, some, settings); progress != nil {
			progress(done, len(names))
		}
	}
	return err
}

func (s *Store) packNames(ctx context.Context, names []string, settings Settings) error {
	records, err := s.Lookup(ctx, names...)
	if err != nil {
		return err
	}
	return s.EachIndex(ctx, slices.DeleteFunc(records, func(r *Record) bool { return r == nil }), func(listings []Listing) error {
		if err := s.mergeShadowed(ctx, listings); err != nil {
			return err
		}
		today := s.today(settings.Zone)
		var jobs []job
		for _, l := range listings {
			jobs = s.appendPackJobs(jobs, l, today)
		}
		if _, err := s.rewrite(ctx, jobs); err != nil || settings.Format < 2 {
			return err
		}
		if len(jobs) == 0 {
			return s.unite(ctx, listings, today)
		}
		return s.readListings(ctx, listings, func(packed []Listing) error { return s.unite(ctx, packed, today) })
	})
}

func (s *Store) appendPackJobs(jobs []job, l Listing, today period.Day) []job {
	for part, entry := range l.Entries {
		if part.IsTotals() { // they are packed with their day
			continue
		}
		sets, entries := []Set{l.Record.set(part, Term{Deadline: entry.deadline})}, []Entry{entry}
		if part.isDay() {
			set := sets[0].Totals()
			if totals, listed := l.Entries[set.Part]; listed {
				set.Term.Deadline = totals.deadline
				sets, entries = append(sets, set), append(entries, totals)
			}
		}
		due := entry.Live()
		// Today's set would soon need its key again, and so may one that an older Rollcall is still importing.
		if !entry.tiny && s.fitsIndex(part, entry.Count, entry.Harm) {
			day, _ := part.day()
			due = day < today && l.Record.Term(day).Loads == ""
		}
		if !due && !slices.ContainsFunc(entries[1:], Entry.Live) || slices.ContainsFunc(entries, s.unripe) {
			continue
		}
		jobs = append(jobs, job{segment: l.Segment, sets: sets, change: func(pieces []*piece, _ erasures) {
			for i, p := range pieces {
				// A lost segment stays as it is: packing it would turn missing into partial.
				p.dirty = p.entry == entries[i] && !p.altered && (due || i > 0)
				p.live = p.live && !p.dirty
			}
		}})
	}
	return jobs
}

// unripe reports whether an entry is not to be packed, since it is not idle or has expired.
func (s *Store) unripe(entry Entry) bool {
	return entry.written > s.now()-int64(IdleAfter/time.Second) || entry.Expired(s.now())
}

// dropScript drops entries that are still as they were read, with their data. If
// our clock has run ahead of Redis's, data left without its entry would be taken
// up again by the next write.
//
// KEYS: the index, then the data keys. ARGV: the part and entry of each. Reply: nothing.
var dropScript = conn.NewScript(tinyLua + `
for i = 2, #KEYS do
	local part, entry = ARGV[2*i - 3], ARGV[2*i - 2]
	if entryOf(KEYS[1], part) == entry then
		redis.call('DEL', KEYS[i])
		dropEntry(KEYS[1], part)
	end
end
return {}
`)

// appendDrop adds the script that drops those of some entries of an index that are unwanted, if there are any.
func (s *Store) appendDrop(calls []*conn.Call, l Listing, entries map[Part]Entry, unwanted func(Part, Entry) bool) []*conn.Call {
	var call *conn.Call
	for part, entry := range entries {
		if !unwanted(part, entry) {
			continue
		}
		if call == nil {
			call = &conn.Call{Script: dropScript, Keys: []string{s.indexKey(l.Segment, l.Record.Name)}}
			calls = append(calls, call)
		}
		call.Keys, call.Args = append(call.Keys, s.dataKey(l.Segment, l.Record.Name, part)), append(call.Args, string(part), entry.String())
	}
	return calls
}

// Trim drops the index entries of what has expired. The catalog goes on listing
// the days, so that they read as missing and not as zero. It also gives early
// entries their term's deadline, so it must not run during a Retime, and finishes
// deletions of days that were stopped.
func (s *Store) Trim(ctx context.Context) error {
	ctx = conn.OnMaster(ctx)
	records, err := s.Catalog(ctx)
	if err != nil {
		return err
	}
	return s.trim(ctx, records)
}

func (s *Store) trim(ctx context.Context, records []*Record) error {
	now, stopped := s.now(), map[string]bool{}
	for _, record := range records {
		if err := s.keepLastCounts(ctx, record, now); err != nil {
			return err
		}
		if err := s.dropCombinations(ctx, record); err != nil {
			return err
		}
	}
	err := s.EachIndex(ctx, records, func(listings []Listing) error {
		calls := s.retimeCalls(listings, Entry.early)
		for _, l := range listings {
			if l.hasDeletedDays() {
				stopped[l.Record.Name] = true
			}
			calls = s.appendDrop(calls, l, l.Entries, func(part Part, e Entry) bool { return e.Expired(now) && !l.expiredEarly(part, now) })
		}
		return s.redis.Run(ctx, calls...)
	})
	for name := range stopped {
		if err == nil {
			err = s.finishDeleteDays(ctx, name)
		}
	}
	return err
}
