package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

const (
	// patience is how long a question waits for the lengths of today's keys, before it takes the source to be down.
	patience = 10 * time.Second
	// maxNotes bounds what is said of the keys of one name.
	maxNotes = 3
)

// keyed is an attached name in one question.
type keyed struct {
	record  *store.Record
	listing *listing
	member  *member
	// today is the name's keys of today, measured for this question.
	today run
	// parts is set for all, whose sets are unions of those of other names.
	parts map[store.Part][]portion
	stamp string
}

// merge replaces the records of attached names with ones that take in their keys.
func (v *View) merge(ctx context.Context, names []string, records []*store.Record, strict bool) error {
	for _, a := range v.attached {
		var places []int
		for i, name := range names {
			if a.Claims(name) && name != store.All {
				places = append(places, i)
			}
		}
		if len(places) == 0 {
			continue
		}
		if a.Rebuild.Discarding() {
			for _, at := range places {
				records[at] = attachedRecord(a, names[at], nil)
				records[at].Attached.Standing, records[at].Attached.Notes = store.Unreadable, []message.Message{rebuildNote(a)}
			}
			continue
		}
		wanted := make([]*keyed, len(places))
		for i, at := range places {
			wanted[i] = &keyed{record: attachedRecord(a, names[at], records[at])}
		}
		err := v.resolve(ctx, a, wanted)
		for i, at := range places {
			switch k := wanted[i]; {
			case err != nil && (!down(err) || strict && len(k.record.Days) == 0):
				return err
			case err != nil:
				k.record.Attached.Standing, records[at] = store.Unreadable, k.record
				k.note(message.Sentence(message.Of(err)))
			case !a.Family || len(k.member.days)+len(k.today) > 0 || records[at] != nil || v.OneUser:
				v.names[k.record.Name], records[at] = k, k.record
			}
		}
	}
	return nil
}

func rebuildNote(a store.Attachment) message.Message {
	return message.New("The archive of %s is being rebuilt. If that was stopped, attach it again in the same way.", a.Pattern)
}

func attachedRecord(a store.Attachment, name string, archive *store.Record) *store.Record {
	record := &store.Record{Name: name, Kind: a.Kind, Keep: store.DefaultKeep}
	if archive != nil && archive.Kind == a.Kind {
		*record = *archive
	}
	record.Through = nil
	record.Attached = &store.Attached{
		Pattern: a.Pattern, Standing: store.Keyless, Keys: &store.Record{Name: name, Kind: a.Kind, Outside: true},
	}
	return record
}

func (k *keyed) note(note message.Message) {
	k.record.Attached.Notes = appendNote(k.record.Attached.Notes, note)
}

func appendNote(notes []message.Message, note message.Message) []message.Message {
	if note.IsZero() || len(notes) == maxNotes || slices.ContainsFunc(notes, note.Equal) {
		return notes
	}
	return append(notes, note)
}

// resolve finds the keys of names of one attachment, and judges them.
func (v *View) resolve(ctx context.Context, a store.Attachment, names []*keyed) error {
	shape, err := layoutOf(a, v.today)
	if err != nil {
		return err
	}
	if shape.form.PerUser() {
		names[0].member = new(member)
		names[0].note(message.New("The keys of %s are read by archiving, so later writes show after its next run.", a.Pattern))
		return nil
	}
	l, err := v.listing(ctx, a)
	if err == nil && v.OneUser {
		l, err = v.recheck(ctx, l)
	}
	if err != nil {
		return err
	}
	for _, k := range names {
		text := l.memberOf(k.record.Name)
		k.listing, k.member, k.stamp = l, cmp.Or(l.members[text], &member{raw: text}), l.stamp
	}
	keyToday, err := v.measureToday(ctx, l, names)
	if err != nil {
		return err
	}
	if v.asOf.IsZero() || l.at.Before(v.asOf) {
		v.asOf = l.at
	}
	standings := l.standings(v.today, keyToday)
	for _, k := range names {
		if a.Kind == store.Event {
			k.judgeDays(standings, v.now)
		} else {
			k.judgeUndated()
		}
		if l.policy != "" {
			k.note(EvictionNote(l.policy))
		}
	}
	return nil
}

// recheck lists again if a key has appeared where a listing would have nothing read.
func (v *View) recheck(ctx context.Context, l *listing) (*listing, error) {
	var absent []piece
	switch {
	case l.form.open():
	case l.Kind == store.Event:
		standings := l.standings(v.today, false)
		for day := min(l.oldest, v.today) - 1; day < v.today; day++ {
			if standings[day] == store.NotRead {
				absent = l.appendDay(absent, Place{Hour: period.Hour{Day: day}})
			}
		}
	case l.keys == 0:
		absent = []piece{l.piece(Place{})}
	}
	if appeared, err := v.source.measure(ctx, absent); err != nil || len(appeared) == 0 {
		return l, err
	}
	v.source.forget(l)
	delete(v.listings, l.Name)
	return v.listing(ctx, l.Attachment)
}

// measureToday also finds out that the source is up, so for undated names it asks for a key all the same.
func (v *View) measureToday(ctx context.Context, l *listing, names []*keyed) (bool, error) {
	candidates, byRaw := []piece{l.piece(Place{})}, map[string]*keyed{}
	if l.Kind == store.Event {
		candidates = nil
		for _, k := range names {
			candidates, byRaw[k.member.raw] = l.todays(candidates, k.member.raw), k
		}
	}
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	pieces, err := v.source.measure(bounded, candidates)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = v.source.noteFailure(fault.New(fault.Unavailable, "no answer in %v", patience))
	}
	for _, p := range pieces {
		if k := byRaw[p.Text]; k != nil {
			k.today = append(k.today, p)
		}
	}
	return len(pieces) > 0, err
}
