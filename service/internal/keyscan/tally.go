package keyscan

import (
	"context"
	"hash/maphash"
	"slices"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/family"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// tally adds up the keys of one pass.
type tally struct {
	pass
	sets    *store.Store
	today   period.Day
	tiny    TinySets
	repeats repeats
	ours    map[ownID]*Family
	grouper *family.Grouper
	groups  []*Family
	// large has every foreign key over largeBytes, and small the largest of the rest.
	large, small []Key
	gauges       [conn.Unmeasured + 1]int64
}

func newTally(sets *store.Store, p pass, now time.Time, tiny TinySets) *tally {
	return &tally{
		pass: p, sets: sets, today: period.DayOf(now), tiny: tiny, repeats: repeats{seed: maphash.MakeSeed()},
		ours: map[ownID]*Family{}, grouper: family.New(),
	}
}

// repeats knows the keys that SCAN gives twice. It does so only when its table shrinks, and then
// repeats keys from just behind its cursor, so the last ones are enough to remember.
type repeats struct {
	seed         maphash.Seed
	newer, older map[uint64]bool
}

func (r *repeats) seen(key string) bool {
	const generation = 1 << 16
	if r.newer == nil || len(r.newer) == generation {
		r.newer, r.older = map[uint64]bool{}, r.newer
	}
	hash := maphash.String(r.seed, key)
	seen := r.newer[hash] || r.older[hash]
	r.newer[hash] = true
	return seen
}

func (t *tally) scan(ctx context.Context, glob string, measured func(keys int)) error {
	return t.redis.ScanKeys(ctx, glob, func(keys []string) error {
		keys = slices.DeleteFunc(keys, func(key string) bool {
			own := t.parse(key).Kind != nil
			return own && !t.own || !own && !t.foreign || t.repeats.seen(key)
		})
		weights, err := t.redis.Weigh(ctx, keys)
		for _, weight := range weights {
			t.add(Key{Weight: weight, redis: t.redis})
		}
		measured(len(keys))
		return err
	})
}

// parse takes every key of another keyspace for a foreign one, whatever its name.
func (t *tally) parse(key string) keyspace.Key {
	if t.role == InSource {
		return keyspace.Key{}
	}
	return keyspace.Parse(t.sets.Prefix(), key)
}

func (t *tally) add(key Key) {
	t.gauges[key.Gauge]++
	if parsed := t.parse(key.Key); parsed.Kind != nil {
		key.totals = parsed.Kind == keyspace.DayTotals
		t.ownFamily(parsed).add(key, t.today)
		return
	}
	key.group = t.grouper.Add(key.Key)
	if int(key.group) == len(t.groups) {
		t.groups = append(t.groups, &Family{})
	}
	t.groups[key.group].add(key, t.today)
	if key.Bytes > largeBytes {
		t.large = append(t.large, key)
	} else {
		t.small = ranked(t.small, key, recordedKeys)
	}
}

// ownID tells Rollcall's own families apart: there is one for each group of key kinds, and for sets one for each name.
type ownID struct {
	group *keyspace.Group
	name  string
}

func (t *tally) ownFamily(key keyspace.Key) *Family {
	id, kind := ownID{group: key.Kind.Group}, store.Kind(key.Kind.Owner)
	tiny := t.tiny[key.Name]
	if tiny != nil && key.Kind == keyspace.Index {
		id.group, kind = keyspace.Sets, store.Event
	}
	if id.group == keyspace.Sets {
		id.name = key.Name
	}
	if t.ours[id] == nil {
		pattern := t.sets.Prefix() + id.group.Pattern
		if id.group == keyspace.Sets {
			pattern = t.sets.Pattern(key.Name, kind)
		}
		t.ours[id] = &Family{Pattern: pattern, Role: t.role, Purpose: id.group, Name: id.name}
		if tiny != nil && id.group == keyspace.Sets {
			t.ours[id].recent = *tiny
		}
	}
	return t.ours[id]
}

// report settles the families, looks into the keys that may deserve it, and adds all to r.
func (t *tally) report(ctx context.Context, r *Report) error {
	var families []*Family
	for _, settled := range t.grouper.Families() {
		f := &Family{Pattern: settled.Pattern, Role: t.role, Apart: t.apart}
		for _, group := range settled.Groups {
			f.merge(t.groups[group])
			t.groups[group] = f
		}
		if err := f.judgeContent(ctx); err != nil {
			return err
		}
		families = append(families, f)
	}
	largest := slices.Concat(t.large, t.small)
	for i := range largest {
		key := &largest[i]
		if key.Family = t.groups[key.group]; key.Bytes > largeBytes && key.Gauge != conn.OnDisk {
			v, err := open(ctx, *key)
			if err == nil {
				key.Sparse, err = v.sparse(ctx)
			}
			if err != nil {
				return err
			}
		}
	}
	for _, f := range t.ours {
		families = append(families, f)
	}
	for _, f := range families {
		f.smallLasting.Family = f
		for i := range f.Largest {
			f.Largest[i].Family = f
		}
	}
	r.Families, r.Largest = append(r.Families, families...), append(r.Largest, largest...)
	if n := t.gauges[conn.ByLength]; n > 0 {
		r.Notes = append(r.Notes, message.New("The %s does not allow MEMORY USAGE for %s. STRLEN stands in, which leaves out Redis's overhead.", t.role, message.Count(n, "key")))
	}
	if n := t.gauges[conn.Unmeasured]; n > 0 {
		r.Partial = true
		r.Notes = append(r.Notes, message.New("The %s allows neither MEMORY USAGE nor STRLEN for %s, whose bytes are left out.", t.role, message.Count(n, "key")))
	}
	return nil
}
