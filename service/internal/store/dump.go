package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/backup"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/ledger"
	"rollcall/service/period"
)

// dumper is the state of one run of Dump.
type dumper struct {
	*Store
	emit func(backup.Item) error
}

// Dump gives emit every key that the table of key kinds says to copy. It only reads, and has every write that was
// acknowledged before it began. It reads against the order of a write (sets, the set of all users, values, the
// dictionary, its counter), so that any user it has of a later write can still be named.
func (s *Store) Dump(ctx context.Context, emit func(backup.Item) error, progress func(done, total int)) error {
	d := dumper{s, emit}
	settings, err := s.Settings(ctx)
	if err != nil {
		return err
	}
	kinds, err := s.Names(ctx)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(name string) bool { return name == All })
	if kinds[All] != "" {
		names = append(names, All)
	}
	watch, err := s.WatchAll(ctx)
	if err != nil {
		return err
	}
	listed := hash{}
	// A store that was never written must come back with no key, or its dictionary would never start.
	if settings.stamped || len(names) > 0 {
		listed[fieldMark] = ""
	}
	for i, name := range names {
		if err := d.name(ctx, name, listed); err != nil {
			return err
		}
		if progress != nil {
			progress(i+1, len(names)+1)
		}
	}
	if err := d.hash(keyspace.Names.Key(s.prefix), listed); err != nil {
		return err
	}
	if err := d.copyAsIs(ctx); err != nil {
		return err
	}
	if err := d.copyLast(ctx); err != nil {
		return err
	}
	return d.erasures(ctx, watch)
}

// erasures dumps the erasures that overlapped the backup as unfinished, since the backup may have their users in some
// sets.
func (d dumper) erasures(ctx context.Context, watch Watch) error {
	// A segment that began during the backup had no line when it did.
	later, err := d.WatchAll(ctx)
	if err != nil {
		return err
	}
	for segment, last := range later {
		if last == watch[segment] && last.pending().Len() == 0 {
			continue
		}
		users, err := d.erasedSince(ctx, watch, segment)
		if err != nil {
			return err
		}
		// Readers take the pending users from the last line alone.
		lines := make([]string, users.Len())
		for i, position := range users.Members() {
			if lines[i] = string(newErasureLine(position, d.now(), nil)); i+1 == len(lines) {
				lines[i] = string(newErasureLine(position, d.now(), users.Members()))
			}
		}
		if err := d.chunks(d.erasuresKey(segment), keyspace.List, lines); err != nil {
			return err
		}
	}
	return nil
}

func (d dumper) item(key string, redisType keyspace.Type, deadline int64, values ...string) error {
	return d.emit(backup.Item{Key: strings.TrimPrefix(key, d.prefix), Type: string(redisType), Values: values, Deadline: deadline})
}

func (d dumper) hash(key string, fields hash) error {
	pairs := make([]string, 0, 2*len(fields))
	for field, value := range fields {
		pairs = append(pairs, field, value)
	}
	return d.chunks(key, keyspace.Hash, pairs)
}

// chunks dumps a long key as several items, to keep the commands of a restore short. Their size is even, so no pair is
// split.
func (d dumper) chunks(key string, redisType keyspace.Type, values []string) error {
	for chunk := range slices.Chunk(values, 2*keysPerCommand) {
		if err := d.item(key, redisType, 0, chunk...); err != nil {
			return err
		}
	}
	return nil
}

// name dumps a name's keys and adds it to listed, unless it has been deleted or is being deleted.
func (d dumper) name(ctx context.Context, name string, listed hash) error {
	var (
		kind *redis.StringCmd
		read *redis.MapStringStringCmd
	)
	err := d.redis.Pipe(ctx, func(p redis.Pipeliner) {
		read, kind = p.HGetAll(ctx, keyspace.Record.Key(d.prefix, name)), p.HGet(ctx, keyspace.Names.Key(d.prefix), name)
	})
	fields := hash(read.Val())
	record := fields.record(name, Kind(kind.Val()), d.now())
	if err != nil || record == nil || record.Deleting {
		return err
	}
	listed[name] = string(record.Kind)
	for _, segment := range record.Segments {
		if err := d.segment(ctx, record, segment); err != nil {
			return err
		}
	}
	values, err := d.readHash(ctx, keyspace.Values.Key(d.prefix, name))
	if err != nil {
		return err
	}
	combinations, err := d.readHash(ctx, d.combinationsKey(name))
	if err != nil {
		return err
	}
	later, err := d.Lookup(ctx, name)
	if err != nil {
		return err
	}
	if !later[0].continues(record.life) || !record.sameTerms(later[0], d.now()) {
		return fault.New(fault.Conflict, "%q was deleted, or given another lifetime, during the backup; make it again", name)
	}
	if len(values) > record.Values && len(fields) > 0 {
		fields[fieldValues] = strconv.Itoa(len(values))
	}
	if err := d.hash(keyspace.Values.Key(d.prefix, name), values); err != nil {
		return err
	}
	if err := d.hash(d.combinationsKey(name), combinations); err != nil {
		return err
	}
	return d.hash(keyspace.Record.Key(d.prefix, name), fields)
}

// sameTerms reports whether the terms that have not expired are the same in a later reading.
func (r *Record) sameTerms(later *Record, now int64) bool {
	same := func(a, b Term) bool {
		return !a.Has(Written) || a.Expired(now) || a.Created == b.Created && a.Deadline == b.Deadline && !b.Has(Deleted)
	}
	return same(r.Undated, later.Undated) && !slices.ContainsFunc(r.Days, func(day Day) bool { return !same(day.Term, later.Term(day.Day)) })
}

// segment dumps a name's sets in one segment, with an index that fits the bytes that were read.
func (d dumper) segment(ctx context.Context, record *Record, segment Segment) error {
	before, err := d.readHash(ctx, d.indexKey(segment, record.Name))
	if err != nil {
		return err
	}
	index := hash{}
	for field, value := range before {
		if partOf(field) == "" {
			index[field] = value
		}
	}
	var (
		sets  []Set
		bytes int
	)
	groups := record.Sets(period.Calendar())
	for i, group := range groups {
		for _, set := range group {
			// All the slices of a dimension are read together, even the empty ones, since a user may just have moved into one.
			if text := before.entryOf(set.Part); !set.Term.Expired(d.now()) && (text != "" || record.Kind == Dimension) {
				sets, bytes = append(sets, set), bytes+parseEntry(text).Bytes
			}
		}
		if len(sets) > 0 && (bytes >= rewriteBytes || len(sets) >= keysPerCommand || i+1 == len(groups)) {
			if err := d.sets(ctx, segment, sets, bytes, before, index); err != nil {
				return err
			}
			sets, bytes = nil, 0
		}
	}
	return d.hash(d.indexKey(segment, record.Name), index)
}

// sets dumps some sets of one segment, and puts their entries into index. before is the index as it was read earlier.
func (d dumper) sets(ctx context.Context, segment Segment, sets []Set, bytes int, before, index hash) error {
	var (
		data  *redis.SliceCmd
		after indexRead
	)
	err := d.pipeBytes(ctx, bytes, func(p redis.Pipeliner) {
		data, after = d.readData(ctx, p, segment, sets), d.readIndex(ctx, p, segment, sets)
	})
	if err != nil {
		return err
	}
	for i, encoded := range texts(data) {
		part := string(sets[i].Part)
		settled, encoded, err := d.settle(ctx, segment, after, i, encoded)
		if err != nil {
			return err
		}
		entry, later := parseEntry(before.entryOf(sets[i].Part)), parseEntry(settled.stored(0))
		if later.tiny || entry.tiny && later.Stamp == "" {
			field := tinyField(sets[i].Part)
			index[string(field[:])] = cmp.Or(later.Stamp, entry.Stamp)
			continue
		}
		if moved := later.Stamp != "" && later.Stamp != entry.Stamp; moved && sets[i].Part.IsTotals() {
			entry = later
			entry.Count, entry.Stamp, entry.sums = len(encoded), newStamp(), ""
		} else if moved {
			members, _ := decode(encoded) // one that is unreadable reads as lost in the copy too
			entry = later
			entry.Count, entry.Stamp = members.Len(), newStamp()
		}
		if entry.Stamp == "" {
			continue
		}
		if day := sets[i].withPartner()[0].Part; sets[i].Part.IsTotals() && ledger.Borrows(bytesOf(encoded)) && index[string(day)] != "" {
			lender := parseEntry(index[string(day)]) // which may be from before it began to lend
			lender.lends = true
			index[string(day)] = lender.String()
		}
		entry.Bytes = len(encoded)
		if index[part] = entry.String(); encoded == "" {
			continue
		}
		if err := d.item(d.dataKey(segment, sets[i].Name, sets[i].Part), keyspace.String, entry.deadline, encoded); err != nil {
			return err
		}
	}
	return nil
}

// copyAsIs dumps the kinds that need no code of their own, such as accounts and reports.
func (d dumper) copyAsIs(ctx context.Context) error {
	var keys []string
	for kind := range keyspace.Kinds() {
		if kind.Backup == keyspace.CopiedAsIs && kind.Fixed() {
			keys = append(keys, kind.Key(d.prefix))
		}
	}
	scanned := func(kind *keyspace.Kind) bool { return kind.Backup == keyspace.CopiedAsIs && !kind.Fixed() }
	err := d.scanKinds(ctx, scanned, func(found []scannedKey) error {
		for _, key := range found {
			keys = append(keys, key.text)
		}
		return nil
	})
	slices.Sort(keys)
	// In reverse order of their names, a list of runs comes before its answers, and links before what they
	// froze. That is against the order in which they are written, so what the one lists, the other has.
	for _, key := range slices.Backward(slices.Compact(keys)) {
		if err == nil {
			err = d.key(ctx, key)
		}
	}
	return err
}

// key dumps one key whole, if it exists.
func (d dumper) key(ctx context.Context, key string) error {
	typeName, err := d.redis.Type(ctx, key).Result()
	redisType := keyspace.Type(typeName)
	var values []string
	switch redisType {
	case keyspace.Hash:
		fields, err := d.readHash(ctx, key)
		if err != nil {
			return err
		}
		return d.hash(key, fields)
	case keyspace.String, "bitmap": // what SETBIT makes in Kvrocks, where MGET takes it for absent
		var read *redis.StringCmd
		redisType, err = keyspace.String, d.redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.Get(ctx, key) })
		if read.Val() != "" {
			values = []string{read.Val()}
		}
	case keyspace.List:
		values, err = d.redis.LRange(ctx, key, 0, -1).Result()
	case keyspace.SortedSet:
		var members []redis.Z
		members, err = d.redis.ZRangeWithScores(ctx, key, 0, -1).Result()
		for _, z := range members {
			values = append(values, strconv.FormatFloat(z.Score, 'f', -1, 64), z.Member.(string))
		}
	}
	if err != nil {
		return d.redis.Explain(err)
	}
	return d.chunks(key, redisType, values)
}

// copyLast dumps the dictionary and the settings, in the order of the table of key kinds.
func (d dumper) copyLast(ctx context.Context) (err error) {
	for kind := range keyspace.Where(func(kind *keyspace.Kind) bool { return kind.Backup == keyspace.CopiedLast }) {
		if kind.Fixed() {
			err = d.key(ctx, kind.Key(d.prefix))
		} else {
			err = d.buckets(ctx, kind)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// buckets dumps the hashes of one direction of the dictionary.
func (d dumper) buckets(ctx context.Context, kind *keyspace.Kind) error {
	return d.eachHash(ctx, kind, func(hashes map[int]hash) error {
		for n, fields := range hashes {
			// The bucket may have been listed after the list was dumped. With this mark, its next new id lists it again.
			if fields[fieldMark] != "" {
				fields[fieldMark] = bucketOpening
			}
			if err := d.hash(kind.Key(d.prefix, strconv.Itoa(n)), fields); err != nil {
				return err
			}
		}
		return nil
	})
}
