package write

import (
	"cmp"
	"context"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
)

// occurrence is an event that has been checked.
type occurrence struct {
	event string
	// given is the id as it came, and user the one that it stood for when it was last looked up.
	given, user string
	// former is an anonymous id, already linked, under which it may have been taken before.
	former string
	when   eventTime
	cells
	ticket store.Ticket
	// mode is store.Reported if someone waits to hear whether it is the user's first.
	mode store.Mode
}

func (o occurrence) id() UserID { return UserID(o.user) }

func (o *occurrence) hasTicket() bool { return o.ticket != store.Ticket{} }

// writeOccurrences is the live write of events. It reports for each whether it was the user's first of that name that day.
// One whose ticket has been taken before is left out.
func (s *Service) writeOccurrences(ctx context.Context, settings store.Settings, request store.Request, all []occurrence) ([]bool, error) {
	in, ids := intents{}, make([]string, len(all))
	for i := range all {
		o := &all[i]
		intent := in.of(o.event, store.Event)
		if !o.keeps.IsZero() {
			intent.Keeps = intent.Keeps.With(o.keeps)
			if err := store.CheckKeeps(o.event, intent.Keeps); err != nil {
				return nil, inItem("events", i, len(all), err)
			}
		}
		if o.combination != "" {
			intent.AddCombination(o.when.Day, o.combination)
		}
		intent.Days[o.when.Day] |= o.when.marks()
		ids[i] = cmp.Or(o.former, o.given)
	}
	repeated, err := s.followLinks(ctx, all, ids)
	if err != nil {
		return nil, err
	}
	offsets, err := s.enrol(ctx, settings, in, ids)
	if err != nil {
		return nil, err
	}
	for i := range all {
		in.addSegment(all[i].event, store.Event, offsets[i])
	}
	records, err := s.Store.Declare(ctx, settings.Zone, in.list())
	if err != nil {
		return nil, err
	}
	var e edits
	items := make([]*edit, len(all))
	for i := range all {
		if o := &all[i]; !repeated[i] {
			user := targetOf(offsets[i])
			user.ticketed = request.Nonce != "" && o.hasTicket()
			e.addUser(records[store.All], o.user, user)
			items[i] = e.addOccurrence(records[o.event], o, user)
		}
	}
	write := func(ctx context.Context, request store.Request, some []occurrence) ([]bool, error) {
		return s.writeOccurrences(ctx, settings, request, some)
	}
	retried, err := sendEdits(ctx, s, request, &e, all, ids, offsets, write)
	if err != nil {
		return nil, err
	}
	flags := changed(items, offsets, retried)
	places, err := s.turnedAway(ctx, &e, all, items, retried)
	if err != nil || places == nil {
		return flags, err
	}
	again, err := retryUnwritten(conn.OnMaster(ctx), request, pick(all, places), write)
	for i, flag := range again {
		flags[places[i]] = flag
	}
	return flags, err
}

// addOccurrence returns the edit of the occurrence's day.
func (e *edits) addOccurrence(event *store.Record, o *occurrence, user target) *edit {
	day := event.Day(o.when.Day)
	added := e.add(day, user)
	added.change.Mode = o.mode
	if event.Hourly && o.when.timed {
		e.add(event.Hour(o.when.Hour), user)
	}
	if event.Keeps.IsZero() { // adding to a set is safe to repeat, so it needs no ticket
		return added
	}
	amounts := o.amounts
	if event.Keeps.Times {
		amounts = append(amounts, once)
	}
	e.addRow(day, user, o.combination, amounts)
	if o.hasTicket() {
		guard := e.guard(user.script)
		guard.Tickets = append(guard.Tickets, store.HeldTicket{Ticket: o.ticket, User: user.position})
		e.ordered = e.ordered || o.ticket.IsOrdered()
	}
	return added
}

// followLinks puts in the place of each id the user whose occurrence it is. It returns the occurrences that their anonymous user took before the link,
// by their indexes. No more can be taken there, so that answer is final.
func (s *Service) followLinks(ctx context.Context, all []occurrence, ids []string) (repeated map[int]bool, err error) {
	links, err := s.Store.Links(ctx, ids)
	if err != nil {
		return nil, err
	}
	tickets := map[int]store.PlacedTicket{}
	for i, link := range links {
		if ids[i] = link.Owner; all[i].hasTicket() {
			segment, _ := link.Alias.Split()
			tickets[i] = store.PlacedTicket{Ticket: all[i].ticket, Segment: segment}
		}
	}
	for i := range all {
		if all[i].former != "" { // whose owner may be someone else
			ids[i] = all[i].given
		}
		all[i].user = ids[i]
	}
	return s.Store.Taken(ctx, tickets)
}

// turnedAway returns the indexes of the occurrences that are still to be written, because they shared a script with one whose
// ticket had been taken.
func (s *Service) turnedAway(ctx context.Context, e *edits, all []occurrence, items []*edit, retried map[int]bool) (places []int, err error) {
	tickets := map[int]store.PlacedTicket{}
	for i, item := range items {
		if _, written := retried[i]; item == nil || written || e.guards[item.script] == nil || !e.guards[item.script].Refused {
			continue
		}
		if places = append(places, i); all[i].hasTicket() {
			tickets[i] = store.PlacedTicket{Ticket: all[i].ticket, Segment: item.segment}
		}
	}
	taken, err := s.Store.Taken(ctx, tickets)
	if places = slices.DeleteFunc(places, func(i int) bool { return taken[i] }); len(places) == 0 {
		return nil, err
	}
	return places, err
}

func pick[Item any](items []Item, places []int) []Item {
	picked := make([]Item, len(places))
	for i, place := range places {
		picked[i] = items[place]
	}
	return picked
}
