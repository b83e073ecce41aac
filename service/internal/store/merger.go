package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/period"
)

// mergesPerRound is the most merges that share one reading of a segment.
const mergesPerRound = 10_000

// Merger moves all that linked anonymous users have to their owners. Any step may be repeated, by any process.
// It is not safe for concurrent use.
type Merger struct {
	*Store
	// rest is called after each step with the time that it took. It is nil for a Merger whose caller holds movesLock.
	rest func(ctx context.Context, worked time.Duration)
	// reach has the highest member of each day that the last round saw. New ids have the highest offsets, so most days need not be read again.
	reach map[dayOfSegment]reach
}

type dayOfSegment struct {
	place
	part Part
}

type reach struct {
	stamp   string
	highest uint32
}

// NewMerger returns a Merger that calls rest between its steps, when other jobs can have their turn.
func (s *Store) NewMerger(rest func(ctx context.Context, worked time.Duration)) *Merger {
	return &Merger{Store: s, rest: rest}
}

// Finish does the merges that wait when it is called.
func (m *Merger) Finish(ctx context.Context) error {
	ctx = conn.OnMaster(ctx)
	var queued []Link
	// Under the lock, no import is still writing to these users.
	err := m.step(ctx, func(ctx context.Context) (err error) {
		queued, err = m.readQueue(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return m.finish(ctx, queued)
}

// FinishFor does the merges that wait for some users.
func (m *Merger) FinishFor(ctx context.Context, owners []string) error {
	ctx = conn.OnMaster(ctx)
	links, err := m.listedLinks(ctx, owners)
	if err != nil {
		return err
	}
	done, err := m.unqueued(ctx, links)
	if links = slices.DeleteFunc(links, func(link Link) bool { return slices.Contains(done, link) }); err != nil || len(links) == 0 {
		return err
	}
	if err := m.step(ctx, func(context.Context) error { return nil }); err != nil { // which waits for any import of these users
		return err
	}
	return m.finish(ctx, links)
}

func (m *Merger) finish(ctx context.Context, queued []Link) (err error) {
	for links := range slices.Chunk(queued, mergesPerRound) {
		if err == nil {
			err = m.mergeAll(ctx, links)
		}
		for errors.Is(err, errOvertaken) { // a name or a day has been deleted, and the next try finds what is left
			err = m.mergeAll(ctx, links)
		}
	}
	return err
}

// step runs work under movesLock.
func (m *Merger) step(ctx context.Context, work func(context.Context) error) error {
	if m.rest == nil {
		return work(ctx)
	}
	var worked time.Duration
	err := m.redis.AwaitLock(ctx, m.LockKey(movesLock), func(ctx context.Context) error {
		defer func(began time.Time) { worked = time.Since(began) }(time.Now())
		return work(ctx)
	})
	if err == nil {
		m.rest(ctx, worked)
	}
	return err
}

// round is the merges of some anonymous users of one segment.
type round struct {
	*Merger
	segment Segment
	// owners has the offset that each of the users, by their position, moves to.
	owners map[uint32]Offset
	users  bitmap.Set
	watch  Watch
	zone   *time.Location
}

func (m *Merger) mergeAll(ctx context.Context, links []Link) error {
	settings, err := m.Settings(ctx)
	if err != nil {
		return err
	}
	owners, err := m.settleLinks(ctx, links) // whose writer may have been stopped
	if err != nil {
		return err
	}
	var (
		aliases []Offset
		ids     []string
	)
	for i, owner := range owners {
		if owner != "" { // else the user has been erased
			aliases, ids = append(aliases, links[i].Alias), append(ids, owner)
		}
	}
	// The watch begins before anything is read, so an owner who is erased meanwhile gets nothing.
	watch, rounds := Watch{}, map[Segment]*round{}
	offsets, err := m.EnrolForLoad(ctx, watch, settings.IDs, ids)
	if err != nil {
		return err
	}
	for i, alias := range aliases {
		segment, position := alias.Split()
		if rounds[segment] == nil {
			rounds[segment] = &round{Merger: m, segment: segment, owners: map[uint32]Offset{}, watch: watch, zone: settings.Zone}
		}
		rounds[segment].owners[position] = offsets[i]
	}
	for _, r := range rounds {
		if err := r.run(ctx); err != nil {
			return err
		}
	}
	return m.changeQueue(ctx, links, false)
}

// run moves the users in every name. Owners join the set of all users first and their aliases leave it last, so that it
// never lacks a user whom another set has.
func (r *round) run(ctx context.Context) error {
	all, err := r.Lookup(ctx, All)
	if err != nil || all[0] == nil || !all[0].HasSegment(r.segment) {
		return err
	}
	r.users = bitmap.FromList(slices.Collect(maps.Keys(r.owners)))
	err = r.look(ctx, [][]Set{{all[0].Tag()}}, false, func(_ []Set, pieces []*piece) {
		if pieces[0].entry.Harm == Unharmed { // many ids log in before they have done anything
			r.users = r.among(pieces)
		}
	})
	if err != nil || r.users.Len() == 0 {
		return err
	}
	found := []holding{{[]Set{all[0].Tag()}, r.users}}
	if err := r.moveInSteps(ctx, all[0], found, r.addOwners); err != nil {
		return err
	}
	names, err := r.sortedNames(ctx)
	seen := map[dayOfSegment]reach{}
	for some := range slices.Chunk(slices.DeleteFunc(names, func(name string) bool { return name == All }), namesPerSweep) {
		if err == nil {
			err = r.moveNames(ctx, some, seen)
		}
	}
	if err != nil {
		return err
	}
	r.reach = seen
	return r.step(ctx, func(ctx context.Context) error { return r.clear(ctx, found) })
}

func (r *round) moveNames(ctx context.Context, names []string, seen map[dayOfSegment]reach) error {
	records, err := r.Lookup(ctx, names...)
	if err != nil {
		return err
	}
	var indexes []Listing
	for _, record := range records {
		if record != nil && !record.Deleting && record.HasSegment(r.segment) && !record.keepsMerged() {
			indexes = append(indexes, Listing{Record: record, Segment: r.segment})
		}
	}
	return r.readListings(ctx, indexes, func(listings []Listing) error {
		for _, l := range listings {
			found, err := r.search(ctx, l, seen)
			if err == nil && found != nil {
				err = r.moveInSteps(ctx, l.Record, found, r.move)
			}
			if err == nil && found != nil {
				err = r.step(ctx, func(ctx context.Context) error { return r.reunite(ctx, l.Record.Name, []Segment{r.segment}) })
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// search finds the round's users in the sets of an index. It adds the days that it knows the reach of to seen.
func (r *round) search(ctx context.Context, index Listing, seen map[dayOfSegment]reach) (found []holding, err error) {
	lowest := r.users.Members()[0]
	groups := slices.DeleteFunc(index.Record.Sets(period.Calendar()), func(sets []Set) bool {
		at, entry := dayOfSegment{place{r.segment, sets[0].Name}, sets[0].Part}, index.Entries[sets[0].Part]
		if known := r.reach[at]; known.stamp == entry.Stamp && known.stamp != "" {
			if seen[at] = known; known.highest < lowest {
				return true
			}
		}
		return sets[0].Term.Expired(r.now()) || !slices.ContainsFunc(sets, func(set Set) bool { return index.mayHoldAny(set, r.users) })
	})
	for some := range slices.Chunk(groups, setsPerStep) {
		began := time.Now()
		err := r.look(ctx, some, true, func(sets []Set, pieces []*piece) {
			if day := pieces[0]; sets[0].Part.isDay() && day.entry.Harm == Unharmed && !day.entry.tiny {
				seen[dayOfSegment{place{r.segment, sets[0].Name}, sets[0].Part}] = reach{day.entry.Stamp, day.members.Highest()}
			}
			if users := r.among(pieces); users.Len() > 0 {
				found = append(found, holding{sets: sets, users: users})
			}
		})
		if err != nil {
			return nil, err
		}
		if r.rest != nil {
			r.rest(ctx, time.Since(began))
		}
	}
	return found, nil
}
