package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
	"rollcall/service/message"
)

// setsPerStep is about the most sets that one step of a merge reads or changes. A question has to fetch those again.
const setsPerStep = 48

// holding is some sets that change together, such as a day with its hours and totals, and the users to be moved whom they have.
type holding struct {
	sets  []Set
	users bitmap.Set
}

// look reads groups of sets in the round's segment, each as of one instant. If dayAlone is set, a day that has not been harmed
// stands for its hours and totals, which have no other users.
func (r *round) look(ctx context.Context, groups [][]Set, dayAlone bool, visit func(sets []Set, pieces []*piece)) error {
	var (
		jobs   = make([]job, len(groups))
		harmed [][]Set
	)
	for i, sets := range groups {
		read := sets
		if dayAlone && sets[0].Part.isDay() {
			read = sets[:1]
		}
		jobs[i] = job{segment: r.segment, sets: read, change: func(pieces []*piece, _ erasures) {
			if len(read) < len(sets) && pieces[0].entry.Harm != Unharmed {
				harmed = append(harmed, sets)
			} else {
				visit(sets, pieces)
			}
		}}
	}
	if _, err := r.rewrite(ctx, jobs); err != nil || harmed == nil {
		return err
	}
	return r.look(ctx, harmed, false, visit)
}

// among returns those of the round's users who are in any of some pieces.
func (r *round) among(pieces []*piece) (users bitmap.Set) {
	for _, p := range pieces {
		users = bitmap.Union(users, r.users.Among(p.members))
	}
	return users
}

// moveInSteps calls move with the users of a few owners' segments at a time. So a question meanwhile finds nearly all
// that it has cached unchanged.
func (r *round) moveInSteps(ctx context.Context, record *Record, found []holding, move func(context.Context, *Record, []holding, []Segment) error) error {
	bySegment := map[Segment]map[int][]uint32{}
	for i, h := range found {
		for _, position := range h.users.Members() {
			to, _ := r.owners[position].Split()
			if bySegment[to] == nil {
				bySegment[to] = map[int][]uint32{}
			}
			bySegment[to][i] = append(bySegment[to][i], position)
		}
	}
	for left := slices.Sorted(maps.Keys(bySegment)); len(left) > 0; {
		users, sets, n := map[int][]uint32{}, 0, 0
		for ; n < len(left) && (n == 0 || sets+len(bySegment[left[n]]) <= setsPerStep); n++ {
			for i, positions := range bySegment[left[n]] {
				users[i], sets = append(users[i], positions...), sets+1
			}
		}
		var some []holding
		for i, positions := range users {
			some = append(some, holding{found[i].sets, bitmap.FromList(positions)})
		}
		if err := r.step(ctx, func(ctx context.Context) error { return move(ctx, record, some, left[:n]) }); err != nil {
			return err
		}
		left = left[n:]
	}
	return nil
}

// move gives the owners what their aliases have in some sets, and then takes it from those.
func (r *round) move(ctx context.Context, record *Record, some []holding, segments []Segment) error {
	tickets, err := r.copyToOwners(ctx, record, some, segments)
	if err == nil {
		err = r.clear(ctx, some)
	}
	if err != nil {
		return err
	}
	err = r.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, t := range tickets {
			p.ZRem(ctx, r.ticketsKey(t.Segment, t.Stream), t.member())
		}
	})
	if err != nil {
		return err
	}
	return r.reunite(ctx, record.Name, segments)
}

// addOwners is move for the set of all users, which has no totals, and which the aliases leave only at the end of the round.
func (r *round) addOwners(ctx context.Context, record *Record, some []holding, segments []Segment) error {
	_, err := r.copyToOwners(ctx, record, some, segments)
	return err
}

// mergeStream has the tickets of the totals that an owner has been given and their alias may still have.
var mergeStream = &Stream{Name: "merges"}

// gift is what the aliases of one segment's owners have in a group of sets.
type gift struct {
	to   Segment
	sets []Set
	// members has, for each set, the aliases in it. rows is those of the totals.
	members []bitmap.Set
	rows    *ledger.Sheet
}

// copyToOwners adds to the owners what their aliases have in some sets, which it reads afresh. It returns the tickets of the totals.
func (r *round) copyToOwners(ctx context.Context, record *Record, some []holding, segments []Segment) (map[int]PlacedTicket, error) {
	if err := r.reachInto(ctx, record, segments); err != nil {
		return nil, err
	}
	groups, users := make([][]Set, len(some)), map[Part]bitmap.Set{}
	for i, h := range some {
		groups[i], users[h.sets[0].Part] = h.sets, h.users
	}
	var gifts []gift
	err := r.look(ctx, groups, false, func(sets []Set, pieces []*piece) { gifts = r.appendGifts(gifts, sets, pieces, users[sets[0].Part]) })
	if err != nil {
		return nil, err
	}
	tickets := map[int]PlacedTicket{}
	for _, g := range gifts {
		for _, alias := range g.counted().Members() {
			tickets[len(tickets)] = PlacedTicket{r.ticket(g, alias), g.to}
		}
	}
	taken, err := r.Taken(ctx, tickets)
	if err != nil {
		return nil, err
	}
	given := map[uint64]bool{}
	for i, t := range tickets {
		given[t.ID] = taken[i]
	}
	// Only a script can note tickets or spare values. Other sets are rewritten, which leaves them packed.
	var live, packed []Edit
	for _, g := range gifts {
		switch {
		case record.Kind == Dimension:
			live = append(live, r.valuesEdit(g))
		case g.counted().Len() > 0:
			live = append(live, r.totalsEdit(g, given))
		default:
			packed = append(packed, r.setsEdit(g))
		}
	}
	if err := r.WriteBulk(ctx, packed); err != nil {
		return nil, err
	}
	if err := r.Write(ctx, live, nil); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(live, func(edit Edit) bool { return edit.Guard != nil && edit.Guard.Refused }) {
		return nil, errContended(message.New("a segment"))
	}
	return tickets, r.repack(ctx, live)
}

// repack packs the earlier days that live edits have unpacked. Until upkeep did, their sums would take far longer to ask for.
func (r *round) repack(ctx context.Context, edits []Edit) error {
	var jobs []job
	for _, edit := range edits {
		set := edit.Changes[0].Set
		if day, _ := set.Part.day(); !set.Part.isDay() || day >= r.today(r.zone) {
			continue
		}
		jobs = append(jobs, job{segment: edit.Segment, sets: set.withPartner(), change: func(pieces []*piece, _ erasures) {
			for _, p := range pieces {
				p.dirty = p.live && !p.altered // a lost segment stays as it is
				p.live = p.live && !p.dirty
			}
		}})
	}
	_, err := r.rewrite(ctx, jobs)
	return err
}

// reachInto lists segments in a name's record, unless the name has been deleted.
func (r *round) reachInto(ctx context.Context, record *Record, segments []Segment) error {
	intent := NewIntent(record.Name, record.Kind)
	intent.Stage, intent.life = CopyEnds, record.life // a stage that never creates its name
	for _, segment := range segments {
		if !record.HasSegment(segment) {
			intent.Segments[segment] = true
		}
	}
	if len(intent.Segments) == 0 {
		return nil
	}
	_, err := r.Declare(ctx, r.zone, []*Intent{intent})
	return err
}

func (r *round) appendGifts(gifts []gift, sets []Set, pieces []*piece, users bitmap.Set) []gift {
	bySegment := map[Segment][]uint32{}
	for _, alias := range users.Among(r.among(pieces)).Members() {
		to, _ := r.owners[alias].Split()
		bySegment[to] = append(bySegment[to], alias)
	}
	var rows *ledger.Sheet
	if totals := pieces[len(pieces)-1]; totals.table != nil {
		rows = totals.table.SheetOf(users)
	}
	for to, aliases := range bySegment {
		g, aliases := gift{to: to, sets: sets, rows: rows}, bitmap.FromList(aliases)
		for _, p := range pieces {
			g.members = append(g.members, aliases.Among(p.members))
		}
		gifts = append(gifts, g)
	}
	return gifts
}

// counted is the aliases who have totals.
func (g gift) counted() bitmap.Set {
	if g.rows == nil {
		return bitmap.Set{}
	}
	return g.members[len(g.members)-1]
}

func (r *round) ticket(g gift, alias uint32) Ticket {
	day := g.sets[0]
	return Ticket{Stream: mergeStream, ID: xxhash.Sum64String(fmt.Sprint(r.segment.Offset(alias), " ", day.Part, " ", day.Name))}
}

func (r *round) ownerOf(alias uint32) uint32 {
	_, position := r.owners[alias].Split()
	return position
}

func (r *round) ownersOf(aliases bitmap.Set) bitmap.Set {
	owners := make([]uint32, aliases.Len())
	for i, alias := range aliases.Members() {
		owners[i] = r.ownerOf(alias)
	}
	return bitmap.FromList(owners)
}

// setsEdit adds the owners to a tag, or to a day and its hours.
func (r *round) setsEdit(g gift) Edit {
	edit := Edit{Segment: g.to, Watch: r.watch}
	for i, set := range g.sets {
		if aliases := g.members[i]; i == 0 { // also those whom a damaged day has only in its hours or totals
			edit.Changes = append(edit.Changes, &Change{Set: set, Add: r.ownersOf(bitmap.Union(g.members...))})
		} else if set.Part.IsTotals() { // which may borrow their users from the day
			edit.Changes = append(edit.Changes, &Change{Set: set})
		} else if aliases.Len() > 0 {
			edit.Changes = append(edit.Changes, &Change{Set: set, Add: r.ownersOf(aliases)})
		}
	}
	return edit
}

// totalsEdit is setsEdit with the rows of the aliases whose tickets have not been given yet.
func (r *round) totalsEdit(g gift, given map[uint64]bool) Edit {
	edit, rows, fresh := r.setsEdit(g), new(ledger.Sheet), map[uint32]bool{}
	edit.Guard = new(Guard)
	for _, alias := range g.counted().Members() {
		if t := r.ticket(g, alias); !given[t.ID] {
			fresh[alias], edit.Guard.Tickets = true, append(edit.Guard.Tickets, HeldTicket{t, r.ownerOf(alias)})
		}
	}
	g.rows.Move(func(alias uint32) (*ledger.Sheet, uint32) {
		if !fresh[alias] {
			return nil, 0
		}
		return rows, r.ownerOf(alias)
	})
	rows.Inherit(g.rows) // a file that is imported again now names the owners, and must be known there
	totals := edit.Changes[len(edit.Changes)-1]
	totals.Add, totals.Rows = rows.Users(), rows
	return edit
}

// valuesEdit gives each owner who has no value that of their first alias who has one.
func (r *round) valuesEdit(g gift) Edit {
	first := map[uint32]uint32{}
	for _, alias := range slices.Backward(bitmap.Union(g.members...).Members()) {
		first[r.ownerOf(alias)] = alias
	}
	chosen := bitmap.FromList(slices.Collect(maps.Values(first)))
	edit, owners := Edit{Segment: g.to, Watch: r.watch}, r.ownersOf(chosen)
	for bit, set := range g.sets {
		add := r.ownersOf(chosen.Among(g.members[bit]))
		edit.Changes = append(edit.Changes, &Change{Set: set, Add: add, Remove: owners.Without(add), Mode: IfUnset})
	}
	return edit
}

// clear takes the aliases out of their sets.
func (r *round) clear(ctx context.Context, some []holding) error {
	edits := make([]Edit, len(some))
	for i, h := range some {
		edits[i].Segment = r.segment
		for _, set := range h.sets {
			edits[i].Changes = append(edits[i].Changes, &Change{Set: set, Remove: h.users})
		}
	}
	return r.WriteBulk(ctx, edits)
}

// reunite brings the unions of a name's segments up to date, if they have any. Questions about months would be slow until upkeep did.
func (r *round) reunite(ctx context.Context, name string, segments []Segment) error {
	records, err := r.Lookup(ctx, name)
	if err != nil || records[0] == nil || records[0].Kind != Event {
		return err
	}
	indexes := make([]Listing, len(segments))
	for i, segment := range segments {
		indexes[i] = Listing{Record: records[0], Segment: segment}
	}
	return r.readListings(ctx, indexes, func(listings []Listing) error {
		united := slices.DeleteFunc(listings, func(l Listing) bool { return len(l.Unions) == 0 })
		return r.unite(ctx, united, r.today(r.zone))
	})
}
