package source

import (
	"context"

	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// todayPart holds the keys of today apart from the rest of all, which can be cached.
const todayPart store.Part = "today"

// portion is one set of an attached name.
type portion struct {
	of   *keyed
	part store.Part
}

// Everyone returns the record of all: the stored one, or nil, together with the key
// that is attached under that name, or else with every attached key.
func (v *View) Everyone(ctx context.Context, stored *store.Record) (*store.Record, error) {
	if len(v.attached) == 0 {
		return stored, nil
	}
	own, given := v.attached.Of(store.All)
	all := &keyed{record: attachedRecord(store.Attachment{Kind: store.Tag}, store.All, stored), parts: map[store.Part][]portion{}}
	keys := all.record.Attached
	keys.Standing, keys.Parts, all.stamp = store.Whole, []store.Part{store.TagPart, todayPart}, v.today.String()
	attached := store.Attachments{own}
	if !given {
		attached = v.attached
		keys.Notes = []message.Message{message.New("All users here means everyone who is stored, or in an attached key that still exists. " +
			"If a key holds all your users, attach it under the name all.")}
	}
	for _, a := range v.attached {
		if a.Rebuild != "" {
			keys.Standing = store.Lacking
			all.note(rebuildNote(a))
		}
	}
	for _, a := range attached {
		names, err := v.whole(ctx, a)
		if down(err) {
			keys.Standing = store.Lacking
			all.note(message.Sentence(message.Of(err)))
		} else if err != nil {
			return nil, err
		}
		for _, k := range names {
			all.takeIn(k)
		}
		if len(names) > 0 {
			all.stamp += names[0].stamp
		}
		if given && len(names) > 0 && names[0].record.Attached.Standing != store.Whole {
			keys.Standing = store.Lacking
			why := message.New("The key %s, attached as all, is gone.", a.Pattern)
			if notes := names[0].record.Attached.Notes; len(notes) > 0 {
				why = notes[0]
			}
			all.note(why)
		}
	}
	keys.Keys.Segments = distinct(keys.Keys.Segments)
	v.names[store.All] = all
	return all.record, nil
}

// whole resolves every name of an attachment, without its archive, whose users the stored all has.
func (v *View) whole(ctx context.Context, a store.Attachment) ([]*keyed, error) {
	if form, err := Parse(a.Pattern); err != nil || form.PerUser() || a.Rebuild.Discarding() {
		return nil, err
	}
	l, err := v.listing(ctx, a)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, member := range l.names() {
		names = append(names, l.nameOf(member))
	}
	archives, err := v.source.store.Lookup(ctx, names...)
	if err != nil {
		return nil, err
	}
	all := make([]*keyed, len(names))
	for i, name := range names {
		all[i] = &keyed{record: attachedRecord(a, name, archives[i])}
	}
	if err := v.resolve(ctx, a, all); err != nil {
		return nil, err
	}
	return all, nil
}

func (all *keyed) takeIn(k *keyed) {
	keys := all.record.Attached.Keys
	keys.Segments = distinct(append(keys.Segments, k.record.Attached.Keys.Segments...))
	add := func(into, part store.Part) { all.parts[into] = append(all.parts[into], portion{k, part}) }
	switch k.record.Kind {
	case store.Event:
		for _, day := range k.record.Days {
			if day.Day == k.listing.today {
				add(todayPart, store.DayPart(day.Day))
			} else if day.Standing.Read() && day.Standing != store.Vacant {
				add(store.TagPart, store.DayPart(day.Day))
			}
		}
	case store.Dimension:
		for _, value := range k.record.Attached.Values {
			add(store.TagPart, store.ValuePart(value))
		}
	default:
		add(store.TagPart, store.TagPart)
	}
}
