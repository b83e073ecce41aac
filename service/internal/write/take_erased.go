package write

import "context"

// leaveOutErased keeps a table from bringing an erased user back with rows that it still has. Those are the events up
// to the day of the erasure, and any row without an event until something else has stored the user anew.
func (t *taking) leaveOutErased(ctx context.Context) error {
	places := t.where(func(a *Arrival) bool { return a.Ticket.Stream != nil && a.Ticket.Stream.Rereads })
	ids := make([]string, len(places))
	for i, place := range places {
		ids[i] = t.arrivals[place].User
	}
	erasedOn, err := t.Store.ErasedOn(ctx, ids)
	if err != nil {
		return err
	}
	var undated []int
	for i, day := range erasedOn {
		if a := &t.arrivals[places[i]]; a.Event != "" {
			t.erased[places[i]] = a.At.Day <= day
		} else {
			undated = append(undated, i)
		}
	}
	if undated == nil {
		return nil
	}
	known, err := ArrivalsOf(t.Service).Known(ctx, pick(ids, undated))
	for n, back := range known {
		t.erased[places[undated[n]]] = !back
	}
	return err
}
