package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// draft works out how a name's record must change for an intent. It holds only the fields of the record that bear on
// that.
type draft struct {
	*Intent
	listed      bool
	stored      hash
	record      *Record // nil for a new name
	changes     []any
	newSegments []Segment
	// lists is the changes to the lists of combinations.
	lists []any
	// revives has the days to be written that had expired or been deleted.
	revives map[period.Day]bool
}

func (d *draft) known() bool { return d.listed || d.stored[fieldKind] != "" }

// overtaken reports whether a bulk write that is about to end has had its name, or one of its days, deleted under it.
func (d *draft) overtaken() bool {
	if d.Stage != LoadEnds && d.Stage != CopyEnds {
		return false
	}
	if d.stored[fieldKind] == "" || !d.record.continues(d.life) {
		return true
	}
	return d.record.life != d.life && slices.ContainsFunc(d.record.Days, func(day Day) bool {
		return day.Has(Deleted) || !slices.Contains(strings.Fields(day.Loads), d.load()) && !d.ended
	})
}

func (s *Store) readDrafts(ctx context.Context, intents []*Intent) ([]*draft, error) {
	if len(intents) == 0 {
		return nil, nil
	}
	names := make([]string, len(intents))
	fields := make([][]string, len(intents))
	for i, intent := range intents {
		names[i] = intent.Name
		fields[i] = []string{fieldKind, fieldKeep, fieldHourly, fieldLive, fieldThrough, fieldValues, fieldLost, fieldUndated, fieldDeleting, fieldLife}
		if intent.Kind == Event {
			fields[i] = append(fields[i], fieldTimes, fieldAmounts, fieldProperties)
		}
		for day := range intent.Days {
			fields[i] = append(fields[i], fieldDay+day.String())
		}
		for segment := range intent.Segments {
			fields[i] = append(fields[i], segmentField(segment))
		}
	}
	var (
		listed *redis.SliceCmd
		total  *redis.IntCmd
		whole  *redis.BoolCmd
		reads  = make([]*redis.SliceCmd, len(intents))
	)
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		total, whole = p.HLen(ctx, keyspace.Names.Key(s.prefix)), p.HExists(ctx, keyspace.Names.Key(s.prefix), fieldMark)
		listed = p.HMGet(ctx, keyspace.Names.Key(s.prefix), names...)
		for i, name := range names {
			reads[i] = p.HMGet(ctx, keyspace.Record.Key(s.prefix, name), fields[i]...)
		}
	})
	if err != nil {
		return nil, err
	}
	drafts := make([]*draft, len(intents))
	count := max(0, int(total.Val())-2) // All and the mark of a whole list are there too
	for i, kind := range texts(listed) {
		d := &draft{Intent: intents[i], listed: kind != "", stored: hash{}}
		for j, value := range texts(reads[i]) {
			if value != "" {
				d.stored[fields[i][j]] = value
			}
		}
		d.record = d.stored.record(d.Name, Kind(kind), s.now())
		if d.stored[fieldDeleting] != "" {
			return nil, errDeleting(d.Name)
		}
		if d.overtaken() {
			return nil, errDeleted(d.Name)
		}
		if d.New && d.known() && (d.life == "" || !d.record.continues(d.life)) {
			return nil, fault.New(fault.Conflict, "%q has just been created by someone else; choose another name", d.Name)
		}
		if d.record == nil && d.Name != All {
			count++
			if err := s.options.Limits.CheckNames(d.Name, count); err != nil {
				return nil, err
			}
		} else if d.record != nil {
			if err := d.record.Kind.Accept(d.Name, d.Kind); err != nil {
				return nil, err
			}
		}
		// While the list of names is lost, a name that looks new may have lost its record too.
		if d.record == nil && !whole.Val() {
			d.record = d.stored.record(d.Name, d.Kind, s.now())
		}
		if err := CheckKeeps(d.Name, d.stored.keeps().With(d.Keeps)); err != nil {
			return nil, err
		}
		if err := s.draftCombinations(ctx, d); err != nil {
			return nil, err
		}
		drafts[i] = d
	}
	return drafts, nil
}

func segmentField(segment Segment) string { return fieldSegment + strconv.Itoa(int(segment)) }

func (d *draft) set(field, value string) {
	if d.stored[field] != value {
		d.changes = append(d.changes, field, d.stored[field], value)
	}
}

// amend works out the changes that make the record say what the intent needs.
func (d *draft) amend(zone *time.Location, now int64) {
	r := cmp.Or(d.record, &Record{Keep: DefaultKeep})
	created := d.stored[fieldKind] != ""
	if !created || !d.listed {
		d.changes = append(d.changes, fieldKind, "", string(d.Kind))
	}
	if !created {
		d.life = life(newStamp())
		d.set(fieldLife, string(d.life))
	} else if d.Stage != LoadEnds && d.Stage != CopyEnds {
		d.life = r.life
	}
	if r.LostAt != 0 {
		d.set(fieldLost, strconv.FormatInt(r.LostAt, 10))
	}
	for segment := range d.Segments {
		if created && !r.HasSegment(segment) { // an index takes the life of a record that exists
			d.set(segmentField(segment), "1")
			d.newSegments = append(d.newSegments, segment)
		}
	}
	if d.Kind != Event {
		d.set(fieldUndated, d.staged(d.undatedTerm(r, now)).String())
		return
	}
	if d.Hourly {
		d.set(fieldHourly, "1")
	}
	if d.setKeeps(r) { // the days wait for the next round, since their coverage goes by the places of these names
		return
	}
	if d.Through != nil {
		d.set(fieldThrough, max(d.stored[fieldThrough], d.Through.String()))
	} else if len(d.Days) > 0 {
		d.set(fieldLive, "1")
	}
	for day, hours := range d.Days {
		term := dayTerm(r, day, zone, now)
		term.Coverage = d.coverage(r, term.Coverage, d.Effects[day], !r.Term(day).Has(Written) || r.Term(day).Expired(now))
		if r.Term(day).Expired(now) {
			if d.revives == nil {
				d.revives = map[period.Day]bool{}
			}
			d.revives[day] = true
		}
		if !r.Hourly && !d.Hourly {
			hours = WithoutHours
		}
		term.Marks |= hours
		switch {
		case d.Stage == CopyEnds && slices.Contains(d.Whole, day):
			term.Marks = term.Marks&^Fragment | Sealed
		case d.Stage == CopyBegins && (!r.Term(day).Has(Written) || r.Term(day).Expired(now) || now < (day+1).Start(zone).Unix()):
			term.Marks |= Fragment
		}
		d.set(fieldDay+day.String(), d.staged(term).String())
	}
}

// undatedTerm starts a tag afresh once its lifetime is over.
func (d *draft) undatedTerm(r *Record, now int64) Term {
	if r.Undated.Has(Written) && !r.Undated.Expired(now) {
		return r.Undated
	}
	term := Term{Created: now, Deadline: deadline(now, d.Lifetime), Marks: Written}
	if r.LostAt != 0 && !r.Undated.Has(Written) {
		term.Marks |= Incomplete
	}
	return term
}

// dayTerm gives a day its one deadline at its first write, counted from now if
// the day is over, so that a backfill does not vanish.
func dayTerm(r *Record, day period.Day, zone *time.Location, now int64) Term {
	old := r.Term(day)
	if old.Has(Written) && !old.Expired(now) {
		return old
	}
	term := Term{Created: now, Deadline: deadline(max((day+1).Start(zone).Unix(), now), r.Keep), Marks: Written}
	if !old.Has(Deleted) && (old.Has(Written) || r.LostAt != 0 && day.Start(zone).Unix() <= r.LostAt) {
		term.Marks |= Incomplete
	}
	return term
}

// deadline is a lifetime after a start, or 0 for none or Forever.
func deadline(start int64, lifetime time.Duration) int64 {
	if lifetime <= 0 {
		return 0
	}
	return start + int64(lifetime/time.Second)
}

// load is the word that stands for this bulk write in a term's Loads.
func (i *Intent) load() string { return loadOf(i.Checksum) }

func loadOf(checksum uint64) string { return strconv.FormatUint(checksum, 36) }

// Loading reports whether the bulk write with a checksum has begun and not ended.
func (t Term) Loading(checksum uint64) bool {
	return slices.Contains(strings.Fields(t.Loads), loadOf(checksum))
}

// OnlyLoading reports whether the bulk write with a checksum has not ended, and no other is under way.
func (t Term) OnlyLoading(checksum uint64) bool { return t.Loads == loadOf(checksum) }

// staged adds the bulk write to a term's Loads as it begins, and takes it out as it ends.
func (d *draft) staged(term Term) Term {
	load, loads := d.load(), strings.Fields(term.Loads)
	switch {
	case d.Stage == LoadBegins && !slices.Contains(loads, load):
		term.Loads = strings.Join(append(loads, load), " ")
	case d.Stage == LoadEnds:
		term.Loads = strings.Join(slices.DeleteFunc(loads, func(other string) bool { return other == load }), " ")
	}
	return term
}
