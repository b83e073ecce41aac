package write

import (
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
)

// edits gathers a live write into one atomic edit for each segment.
type edits struct {
	order   []*edit
	byPlace map[place]*edit
	guards  map[script]*store.Guard
	// ordered says that some ticket is of an ordered stream, so that no user may be written ahead of the others.
	ordered bool
}

// script is one atomic edit.
type script struct {
	segment store.Segment
	// ticketed says that its occurrences are told from a repeat by their tickets, so it needs no receipt.
	ticketed bool
}

// target is a user in the script that changes them.
type target struct {
	script
	position uint32
}

func targetOf(offset store.Offset) target {
	segment, position := offset.Split()
	return target{script{segment: segment}, position}
}

type place struct {
	script
	set store.Set
}

type edit struct {
	place
	add, remove []uint32
	change      store.Change
}

func (e *edits) at(where place) *edit {
	if e.byPlace[where] == nil {
		if e.byPlace == nil {
			e.byPlace = map[place]*edit{}
		}
		e.byPlace[where] = &edit{place: where}
		e.order = append(e.order, e.byPlace[where])
	}
	return e.byPlace[where]
}

func (e *edits) add(set store.Set, user target) *edit {
	one := e.at(place{user.script, set})
	one.add = append(one.add, user.position)
	return one
}

func (e *edits) remove(set store.Set, user target) *edit {
	one := e.at(place{user.script, set})
	one.remove = append(one.remove, user.position)
	return one
}

// addRow adds an occurrence to the totals of a day.
func (e *edits) addRow(day store.Set, user target, c ledger.Combination, cells []ledger.Cell) {
	one := e.add(day.Totals(), user)
	if one.change.Rows == nil {
		one.change.Rows = new(ledger.Sheet)
	}
	one.change.Rows.Add(user.position, c, cells...)
}

// guard returns what a script checks before it writes.
func (e *edits) guard(of script) *store.Guard {
	if e.guards[of] == nil {
		if e.guards == nil {
			e.guards = map[script]*store.Guard{}
		}
		e.guards[of] = new(store.Guard)
	}
	return e.guards[of]
}

// addUser adds a user to the set of all users, as every write that adds them to anything does.
func (e *edits) addUser(all *store.Record, id string, user target) {
	if e.add(all.Tag(), user); store.IsAnonymous(id) {
		guard := e.guard(user.script)
		guard.Anonymous = append(guard.Anonymous, user.position)
	}
}

// bySegment makes one atomic edit of all that goes to each segment. Under an idempotency key, what is ticketed is another.
func (e *edits) bySegment(request store.Request) []store.Edit {
	var all []store.Edit
	places := map[script]int{}
	for _, one := range e.order {
		if _, ok := places[one.script]; !ok {
			places[one.script] = len(all)
			if all = append(all, store.Edit{Segment: one.segment, Guard: e.guards[one.script]}); !one.ticketed {
				all[len(all)-1].Receipt = request.Nonce
			}
		}
		one.change.Set, one.change.Add, one.change.Remove = one.set, bitmap.FromList(one.add), bitmap.FromList(one.remove)
		into := &all[places[one.script]]
		into.Changes = append(into.Changes, &one.change)
	}
	return all
}
