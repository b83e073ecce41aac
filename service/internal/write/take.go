package write

import (
	"context"
	"maps"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
)

// taking is one call of Take, for up to MaxBatch arrivals.
type taking struct {
	*Service
	settings store.Settings
	request  store.Request
	arrivals []Arrival
	// refused has the causes, by the arrivals' indexes.
	refused map[int]error
	// erased has the arrivals that are left out, since their users have been erased.
	erased map[int]bool
	// owners has that of each alias, once the links are made.
	owners map[string]string
}

// Take writes any number of arrivals. A bad one is refused alone, and the others are written. After an error any of them may
// have been written, and those with tickets can safely be given again.
func (w Arrivals) Take(ctx context.Context, arrivals []Arrival) (refusals []Refusal, err error) {
	s := w.service
	defer s.Engine.Writing()()
	for from := 0; from < len(arrivals); from += MaxBatch {
		t := taking{
			Service: s, request: store.Request{Time: s.Now()}, arrivals: arrivals[from:min(from+MaxBatch, len(arrivals))],
			refused: map[int]error{}, erased: map[int]bool{}, owners: map[string]string{},
		}
		if err := t.take(ctx); err != nil {
			return nil, err
		}
		for _, i := range slices.Sorted(maps.Keys(t.refused)) {
			refusals = append(refusals, Refusal{from + i, t.refused[i]})
		}
	}
	return refusals, nil
}

// take writes the events last, so that an arrival which the catalog refuses has added to no sum.
func (t *taking) take(ctx context.Context) (err error) {
	if t.settings, err = t.Store.Settings(ctx); err != nil {
		return err
	}
	occurrences := t.check()
	// What is wrong with the store is no arrival's fault.
	if err := t.Store.Fix(ctx, t.settings, slices.ContainsFunc(t.arrivals, func(a Arrival) bool { return a.Event != "" })); err != nil {
		return err
	}
	if err := t.leaveOutErased(ctx); err != nil {
		return err
	}
	if err := t.takeLinks(ctx); err != nil {
		return err
	}
	if err := t.takeValues(ctx); err != nil {
		return err
	}
	if err := t.takeTags(ctx); err != nil {
		return err
	}
	return t.isolating(t.unrepeated(occurrences), func(places []int) error {
		some := occurrences
		if len(places) < len(occurrences) {
			some = pick(occurrences, places)
		}
		_, err := retryUnwritten(ctx, t.request, some, func(ctx context.Context, request store.Request, some []occurrence) ([]bool, error) {
			return t.writeOccurrences(ctx, t.settings, request, some)
		})
		return err
	})
}

// check refuses what needs no look at the store, and returns the occurrence of each arrival that has an event.
func (t *taking) check() []occurrence {
	now, occurrences := t.request.Time.In(t.settings.Zone), make([]occurrence, len(t.arrivals))
	for i := range t.arrivals {
		a := &t.arrivals[i]
		err := a.check()
		if err == nil && a.Event != "" {
			occurrences[i], err = a.occurrence(now)
		}
		if err != nil {
			t.refused[i] = err
		}
	}
	return occurrences
}

func (a *Arrival) check() error {
	err := input.CheckID(a.User)
	if err == nil && (a.Alias != "" || a.UnderAlias) {
		err = pair{a.Alias, a.User}.check()
	}
	if err == nil && a.Tag != "" {
		err = input.CheckName(store.Tag, a.Tag)
	}
	for _, value := range a.Values {
		if err == nil {
			err = a.update(value).check()
		}
	}
	return err
}

func (a *Arrival) update(value DimensionValue) UserUpdate {
	update := UserUpdate{User: UserID(a.User), Dimensions: map[string]*string{value.Dimension: nil}}
	if value.Value != "" {
		update.Dimensions[value.Dimension] = &value.Value
	}
	return update
}

func (a *Arrival) occurrence(now time.Time) (o occurrence, err error) {
	o = occurrence{event: a.Event, given: a.User, when: eventTime{a.At, a.Timed}, ticket: a.Ticket}
	if a.UnderAlias {
		o.former = a.Alias
	}
	if err := input.CheckName(store.Event, a.Event); err != nil {
		return o, err
	}
	if err := o.when.check(now); err != nil {
		return o, err
	}
	o.cells, err = checkCells(a.Event, a.Amounts, a.Properties)
	o.keeps.Times = a.Times
	return o, err
}

// where returns the indexes of the arrivals that are wanted and have not been refused.
func (t *taking) where(wanted func(*Arrival) bool) (places []int) {
	for i := range t.arrivals {
		if wanted(&t.arrivals[i]) && t.refused[i] == nil && !t.erased[i] {
			places = append(places, i)
		}
	}
	return places
}

// unrepeated returns the indexes of the events to be written. Of those that share a ticket it takes the first.
func (t *taking) unrepeated(occurrences []occurrence) []int {
	seen, unordered := map[store.Ticket]bool{}, map[*store.Stream]*store.Stream{}
	return slices.DeleteFunc(t.where(func(a *Arrival) bool { return a.Event != "" }), func(i int) bool {
		o := &occurrences[i]
		switch stream := o.ticket.Stream; {
		case stream != nil && o.ticket.Position < stream.Floor:
			return true
		// A segment knows only how far an ordered stream has come in it, and a link sends an anonymous user's events to another.
		case o.ticket.IsOrdered() && store.IsAnonymous(o.given):
			if unordered[stream] == nil {
				unordered[stream] = &store.Stream{Name: stream.Name + "-anonymous", Floor: stream.Floor, Lifetime: stream.Lifetime}
			}
			o.ticket = store.Ticket{Stream: unordered[stream], Position: o.ticket.Position, ID: uint64(o.ticket.Position)}
		case o.hasTicket() && !o.ticket.IsOrdered():
			named := store.Ticket{Stream: stream, ID: o.ticket.ID}
			repeated := seen[named]
			seen[named] = true
			return repeated
		}
		return false
	})
}

// isolating calls write with the indexes of some arrivals. If the catalog refuses them, which it does before any is written, it
// halves them until it has the ones at fault. The earlier half goes first, as an ordered stream needs.
func (t *taking) isolating(places []int, write func(places []int) error) error {
	if len(places) == 0 {
		return nil
	}
	switch err := write(places); {
	case store.DeletedMeanwhile(err):
		return fault.New(fault.Unavailable, "%w", err)
	case err == nil || fault.Passing(err):
		return err
	case len(places) == 1:
		t.refused[places[0]] = err
		return nil
	}
	if err := t.isolating(places[:len(places)/2], write); err != nil {
		return err
	}
	return t.isolating(places[len(places)/2:], write)
}

func (t *taking) takeLinks(ctx context.Context) error {
	return t.isolating(t.where(func(a *Arrival) bool { return a.Alias != "" }), func(places []int) error {
		pairs := make([]pair, len(places))
		for i, place := range places {
			pairs[i] = pair{t.arrivals[place].Alias, t.arrivals[place].User}
		}
		owners, err := t.link(ctx, pairs)
		maps.Copy(t.owners, owners)
		return err
	})
}

// takeValues writes the values that replace others, and then those that are set once. That gives what their own order would,
// since one that is set once is left out if the same user's is set or cleared later.
func (t *taking) takeValues(ctx context.Context) error {
	type slot struct{ user, dimension string }
	places, lastSet := t.where(func(a *Arrival) bool { return len(a.Values) > 0 || a.Event+a.Tag == "" }), map[slot]int{}
	for _, i := range places {
		for _, value := range t.arrivals[i].Values {
			if !value.Once {
				lastSet[slot{t.arrivals[i].User, value.Dimension}] = i
			}
		}
	}
	return t.isolating(places, func(places []int) error {
		byMode := map[store.Mode][]UserUpdate{}
		for _, i := range places {
			a := &t.arrivals[i]
			if a.Event+a.Tag == "" && (a.Alias == "" || t.owners[a.Alias] == a.User) { // it still says that there is such a user
				byMode[store.Silent] = append(byMode[store.Silent], UserUpdate{User: UserID(a.User)})
			}
			for _, value := range a.Values {
				if !value.Once {
					byMode[store.Silent] = append(byMode[store.Silent], a.update(value))
				} else if value.Value != "" && lastSet[slot{a.User, value.Dimension}] <= i {
					byMode[store.IfUnset] = append(byMode[store.IfUnset], a.update(value))
				}
			}
		}
		for _, mode := range []store.Mode{store.Silent, store.IfUnset} {
			for updates := range slices.Chunk(byMode[mode], MaxBatch) {
				if _, err := retryUnwritten(ctx, t.request, updates, t.updater(mode)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (t *taking) takeTags(ctx context.Context) error {
	return t.isolating(t.where(func(a *Arrival) bool { return a.Tag != "" }), func(places []int) error {
		users := map[string][]UserID{}
		for _, i := range places {
			users[t.arrivals[i].Tag] = append(users[t.arrivals[i].Tag], UserID(t.arrivals[i].User))
		}
		for tag, add := range users {
			if _, err := retryUnwritten(ctx, t.request, TagChange{Tag: tag, Add: add}, t.changeTag); err != nil {
				return err
			}
		}
		return nil
	})
}
