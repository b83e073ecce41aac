package store

import (
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// Flaw is something wrong that a check found.
type Flaw struct {
	// Name is empty for the store's own bookkeeping.
	Name string
	What message.Message
	// Count is how many keys, segments or ids have it.
	Count int
	// Mendable says that a check can repair it from what is left in the store.
	Mendable bool
}

// Checked is the result of a check: how many names, segments and ids it read, and what it found wrong.
type Checked struct {
	Names, Segments, IDs int
	Flaws                []Flaw
}

// checker is the state of one run of Verify.
type checker struct {
	*Store
	mend   bool
	result Checked
	// indexes has the segments in which a scan found an index of each name.
	indexes map[string][]Segment
	// segments has the segments in which that scan found a set or an index of any name.
	segments map[Segment]bool
	// watch tells which users were erased during the check. Their absence from a set is no flaw.
	watch Watch
	// unnamed has each segment's text users whose offset leads to no id. named has those of them to whom an id still leads.
	unnamed map[Segment]bitmap.Set
	named   map[Segment]*bitmap.Builder
	// shown has what the totals of each event showed.
	shown map[string]*shownByTotals
}

// found adds count to a flaw. A count of 0 reports nothing.
func (c *checker) found(name string, what message.Message, mendable bool, count int) {
	at := slices.IndexFunc(c.result.Flaws, func(f Flaw) bool { return f.Name == name && f.What.Equal(what) })
	switch {
	case count == 0:
	case at < 0:
		c.result.Flaws = append(c.result.Flaws, Flaw{name, what, count, mendable})
	default:
		c.result.Flaws[at].Count += count
	}
}

// apply sends a repair, unless the check is only to look.
func (c *checker) apply(ctx context.Context, fill func(redis.Pipeliner)) error {
	if !c.mend {
		return nil
	}
	return c.redis.Pipe(ctx, fill)
}

// Verify reads the whole store and, if told to, mends what can be derived. Writes may go on meanwhile.
func (s *Store) Verify(ctx context.Context, mend bool, progress func(done, total int)) (Checked, error) {
	if mend {
		ctx = conn.OnMaster(ctx)
	}
	c := &checker{Store: s, mend: mend, indexes: map[string][]Segment{}, segments: map[Segment]bool{}}
	c.unnamed, c.named, c.shown = map[Segment]bitmap.Set{}, map[Segment]*bitmap.Builder{}, map[string]*shownByTotals{}
	if err := c.checkLists(ctx); err != nil {
		return Checked{}, err
	}
	records, err := c.checkRecords(ctx)
	if err == nil {
		err = c.checkErasures(ctx)
	}
	if err == nil {
		err = c.checkDeletedDays(ctx, records)
	}
	if err == nil {
		err = c.checkSets(ctx, records, progress)
	}
	if err == nil {
		err = c.checkTotals(ctx)
	}
	if err == nil {
		err = c.checkUnions(ctx, records)
	}
	if err == nil {
		err = c.checkDictionary(ctx, records)
	}
	if err == nil {
		err = c.checkLinks(ctx)
	}
	return c.result, err
}

// checkLists checks the two keys with the settings, and the list of names.
func (c *checker) checkLists(ctx context.Context) error {
	settings, err := c.Settings(ctx)
	if err != nil {
		return err
	}
	names, whole, err := c.listedNames(ctx)
	if err != nil {
		return err
	}
	var meta, copied *redis.BoolCmd
	err = c.redis.Pipe(ctx, func(p redis.Pipeliner) {
		meta, copied = p.HExists(ctx, keyspace.Meta.Key(c.prefix), "format"), p.HExists(ctx, keyspace.MetaCopy.Key(c.prefix), "format")
	})
	if err != nil {
		return err
	}
	if !settings.stamped && len(names) > 0 {
		c.found("", message.New("the settings are lost, so the time zone and the kind of ids are now those that commands give"), false, 1)
	} else if meta.Val() != copied.Val() {
		c.found("", message.New("one of the two keys with the settings is lost"), true, 1)
	}
	if c.mend && (settings.stamped || len(names) > 0) {
		if err := c.fix(ctx, settings, "", ""); err != nil {
			return err
		}
	}
	if whole {
		return nil
	}
	c.found("", message.New("the list of names is lost"), true, 1)
	if err := c.scanNames(ctx, names); err != nil {
		return err
	}
	if err := c.scanSets(ctx, names); err != nil {
		return err
	}
	return c.apply(ctx, func(p redis.Pipeliner) {
		for name, kind := range names {
			p.HSetNX(ctx, keyspace.Names.Key(c.prefix), name, string(kind))
		}
		p.HSet(ctx, keyspace.Names.Key(c.prefix), fieldMark, "")
	})
}

// checkRecords rebuilds lost records from their indexes, and returns the catalog.
func (c *checker) checkRecords(ctx context.Context) ([]*Record, error) {
	sets := map[string]int{}
	err := c.scanKinds(ctx, isSetOrIndex, func(keys []scannedKey) error {
		for _, key := range keys {
			c.segments[Segment(key.Segment)] = true
			if key.Kind.Check == keyspace.CheckedAsIndex {
				c.indexes[key.Name] = append(c.indexes[key.Name], Segment(key.Segment))
			} else {
				sets[key.Name]++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	records, err := c.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		switch delete(sets, record.Name); {
		case record.Deleting:
			c.found(record.Name, message.New("its deletion has not ended; if that was stopped, delete it again"), false, 1)
		case record.LostAt != 0:
			err = c.rebuild(ctx, record)
		case record.Kind == Dimension:
			err = c.checkValues(ctx, record)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		c.found(name, message.New("keys have data of a name that the catalog lacks; nothing reads them"), false, sets[name])
	}
	records, err = c.Catalog(ctx)
	return slices.DeleteFunc(records, func(r *Record) bool { return r.Deleting }), err
}

func (c *checker) checkValues(ctx context.Context, dimension *Record) error {
	_, known, err := c.Codes(ctx, dimension.Name, nil)
	c.found(dimension.Name, message.New("the names of values are lost; delete the dimension and import it again"), false, max(0, dimension.Values-known))
	return err
}

// rebuild writes a lost record again from the name's indexes. Days that they lack stay missing. Each term is dated to
// the distant past, so that any lost index counts as having had it. A term is marked Incomplete unless every segment of
// the store has an index from before the loss, since the name may have had users there.
func (c *checker) rebuild(ctx context.Context, record *Record) error {
	found := &Record{Name: record.Name, Kind: record.Kind, Segments: c.indexes[record.Name]}
	fields, terms, intactIndexes := hash{}, map[string]Term{}, map[Segment]bool{}
	err := c.EachIndex(ctx, []*Record{found}, func(listings []Listing) error {
		for _, l := range listings {
			if !record.HasSegment(l.Segment) {
				fields[segmentField(l.Segment)] = "1"
			}
			for part, entry := range l.Entries {
				if record.termOf(part).Has(Written) {
					continue
				}
				intactIndexes[l.Segment] = true
				field, marks := fieldUndated, Written
				if day, hourly := part.day(); record.Kind == Event {
					if field = fieldDay + day.String(); hourly {
						marks |= WithHours
					} else {
						marks |= WithoutHours // some writes may have had none
					}
				}
				terms[field] = Term{Created: 1, Deadline: max(entry.deadline, terms[field].Deadline), Marks: marks | terms[field].Marks}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for field, term := range terms {
		if len(intactIndexes) < len(c.segments) {
			term.Marks |= Incomplete
		}
		fields[field] = term.String()
	}
	c.found(record.Name, message.New("its record in the catalog was lost, with its settings, and its indexes have entries that it lacks"), true, len(fields))
	if !c.mend {
		return nil
	}
	changes := []any{fieldKind, "", string(record.Kind), fieldLost, "", record.LostAt}
	for field, value := range fields {
		changes = append(changes, field, "", value)
	}
	if record.Kind == Dimension {
		_, known, err := c.Codes(ctx, record.Name, nil)
		if changes = append(changes, fieldValues, "", known); err != nil {
			return err
		}
	}
	return c.redis.Run(ctx, c.amendCall(record, changes))
}
