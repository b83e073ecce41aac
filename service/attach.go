package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// Attachment maps keys that an application writes to a name. Their offsets are taken to be user ids.
type Attachment struct {
	Name string `json:"name" form:"name"`
	// Pattern is the form of the keys: sign:<yyyy-MM-dd>, vip_users, city:<value>, page_uv:<name>.
	Pattern string `json:"pattern" form:"pattern"`
	// Archive has Upkeep copy an event's days into the store. Keys laid out per user are always archived.
	Archive bool `json:"archive" form:"archive,omitempty"`
	// SegmentSize is the ids in each key of a pattern with <segment>. The default is 1,000,000.
	SegmentSize int64 `json:"segment_size,omitempty" form:"segment_size,omitempty"`
	// FirstDayBit is the bit, 0 or 1, of the first day in a key laid out per user.
	FirstDayBit int `json:"first_day_bit,omitempty" form:"first_day_bit,omitempty"`
}

// AttachedKeys is an attachment and the keys that it matches.
type AttachedKeys struct {
	Attachment
	Kind  Kind  `json:"kind"`
	Keys  int64 `json:"keys"`
	Bytes int64 `json:"bytes"`
	// First and Last are the oldest and newest day of an event's keys.
	First *period.Day `json:"first"`
	Last  *period.Day `json:"last"`
	// Expires says that some of the keys have a TTL.
	Expires bool     `json:"expires"`
	Notes   []string `json:"notes"`
}

// maxAttachments bounds what each question goes through.
const maxAttachments = 1000

// Attach makes an attachment, or replaces the one of that name. It only reads the source,
// and copies nothing: see Archive. The days of a stored event of that name become its archive.
func (s *Service) Attach(ctx context.Context, attachment Attachment) (*AttachedKeys, error) {
	settings, err := s.store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	stored, form, err := attachment.check(settings)
	if err != nil {
		return nil, err
	}
	if err := s.checkClaims(ctx, stored); err != nil {
		return nil, err
	}
	finds, err := s.source.Inspect(ctx, stored)
	if err != nil {
		return nil, err
	}
	if finds.Keys == 0 {
		return nil, s.errNoKeys(ctx, form, period.DayOf(s.now().In(settings.Zone)))
	}
	if err := s.checkFinds(stored, form, finds); err != nil {
		return nil, err
	}
	if stored.Expires = finds.Expires; stored.Kind == store.Event {
		stored.First = finds.Days.From
	}
	if err := s.store.Fix(ctx, settings, false); err != nil {
		return nil, err
	}
	return attachedKeys(stored, finds), s.store.Attach(ctx, stored)
}

func (a Attachment) check(settings store.Settings) (store.Attachment, source.Pattern, error) {
	form, err := source.Parse(a.Pattern)
	if err != nil {
		return store.Attachment{}, form, err
	}
	stored := store.Attachment{
		Name: strings.TrimSpace(a.Name), Pattern: a.Pattern, Kind: form.Kind(), Family: form.Family(),
		SegmentSize: a.SegmentSize, FirstDayBit: a.FirstDayBit, Archive: a.Archive || form.PerUser(),
	}
	if form.Segmented() {
		stored.SegmentSize = cmp.Or(a.SegmentSize, bitmap.Size)
	}
	others := slices.DeleteFunc(slices.Clone(settings.Attached), func(other store.Attachment) bool { return other.Name == stored.Name })
	rival := slices.IndexFunc(others, func(other store.Attachment) bool { return other.Claims(stored.Name) || stored.Claims(other.Name) })
	switch {
	case settings.IDs == store.TextIDs:
		err = fault.New(fault.Conflict, "the offsets of attached keys are numeric ids, and this store keeps all ids as text; use another --prefix")
	case stored.Name == store.All && (stored.Kind != store.Tag || stored.Family):
		err = fault.Invalid("name", "all stands for every user, so its pattern has no date, <name> or <value>")
	case a.SegmentSize != 0 && !form.Segmented():
		err = fault.Invalid("segment_size", "a segment size needs <segment> in the pattern")
	case stored.SegmentSize < 0 || stored.SegmentSize > int64(store.FirstTextOffset):
		err = fault.Invalid("segment_size", "a segment size is from 1 to %d, not %d", store.FirstTextOffset, a.SegmentSize)
	case a.FirstDayBit != 0 && (a.FirstDayBit != 1 || !form.PerUser()):
		err = fault.Invalid("first_day_bit", "the first day's bit is 0 or 1, and only for a pattern with <user>")
	case a.Archive && stored.Kind != store.Event:
		err = fault.Invalid("archive", "only an event can be archived, and %s has no date", a.Pattern)
	case rival >= 0:
		err = fault.InField("name", fault.New(fault.Conflict, "the names of %s would overlap with those of the attachment %s",
			query.Quote(stored.Name), query.Quote(others[rival].Name)))
	case len(others) >= maxAttachments:
		err = fault.New(fault.OverLimit, "a store may have %d attachments; attach many events at once with <name> in a pattern", maxAttachments)
	case stored.Name != store.All:
		if err = checkName(stored.Kind, stored.Name); err != nil {
			err = fault.Invalid("name", "%w", err)
		}
	}
	return stored, form, err
}

// checkClaims refuses to hide a stored name.
func (s *Service) checkClaims(ctx context.Context, a store.Attachment) error {
	kinds, err := s.store.Names(ctx)
	for name, kind := range kinds {
		if a.Claims(name) && name != store.All && (kind != store.Event || a.Kind != store.Event) {
			return fault.InField("name", fault.New(fault.Conflict, "%s is already %s; choose another name", query.Quote(name), kind.WithArticle()))
		}
	}
	return err
}

func (s *Service) errNoKeys(ctx context.Context, form source.Pattern, today period.Day) error {
	near, err := s.source.Near(ctx, form, today)
	if err != nil {
		return err
	}
	advice := "the source has no keys but Rollcall's own, so check --source and its database number"
	if len(near) > 0 {
		advice = "the nearest are " + strings.Join(near, ", ")
	}
	return fault.Invalid("pattern", "no key matches %s; %s", form, advice)
}

func (s *Service) checkFinds(a store.Attachment, form source.Pattern, finds source.Finds) error {
	limits := s.store.Limits()
	switch {
	case finds.Readable == 0:
		return fault.Invalid("pattern", "no key that matches %s is a string that may be read, so none is a bitmap", form)
	case form.Segmented() && finds.LongestBytes > a.SegmentSize/8+1:
		return fault.Invalid("segment_size", "%s has room for %d ids, more than a segment of %d; give the size that the application divides ids by",
			finds.Longest, 8*finds.LongestBytes, a.SegmentSize)
	case a.Kind == store.Dimension:
		return limits.CheckValues(a.Name, finds.Members)
	case a.Family:
		return limits.CheckNames(finds.Names[len(finds.Names)-1], finds.Members)
	}
	return nil
}

func attachedKeys(a store.Attachment, finds source.Finds) *AttachedKeys {
	keys := &AttachedKeys{
		Attachment: attachmentOf(a), Kind: Kind(a.Kind), Keys: finds.Keys, Bytes: finds.Bytes, Expires: finds.Expires, Notes: []string{},
	}
	if a.Kind == store.Event && finds.Keys > 0 {
		keys.First, keys.Last = &finds.Days.From, &finds.Days.To
	}
	if skipped := finds.Keys - finds.Readable; skipped > 0 {
		keys.Notes = append(keys.Notes, fmt.Sprintf("Of these keys, %d cannot be read as bitmaps.", skipped))
	}
	if finds.Wide && !a.Archive {
		keys.Notes = append(keys.Notes, "Some ids are past 4,294,967,295. They are counted only in an event's archive.")
	}
	if finds.Expires && a.Kind == store.Event && !a.Archive {
		keys.Notes = append(keys.Notes, "These keys expire, and their days with them, unless they are archived.")
	}
	return keys
}

func attachmentOf(a store.Attachment) Attachment {
	return Attachment{Name: a.Name, Pattern: a.Pattern, Archive: a.Archive, SegmentSize: a.SegmentSize, FirstDayBit: a.FirstDayBit}
}

// Table is the attachment as one row.
func (k *AttachedKeys) Table() table.Table {
	t := table.New("name", "kind", "pattern", "keys", "bytes", "first", "last")
	first, last, _ := Name{First: k.First, Last: k.Last}.dayCells()
	t.Add(table.Text(k.Name), table.Text(string(k.Kind)), table.Text(k.Pattern), table.Count(k.Keys), table.Bytes(k.Bytes), first, last)
	return t
}
