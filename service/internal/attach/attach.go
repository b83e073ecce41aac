package attach

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// Attachment maps keys that an application writes to a name. Their offsets are taken to be user ids,
// unless the pattern or IDBase says how they become ids.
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
	// IDBase is what the application takes from each id before it finds the key and the offset.
	IDBase int64 `json:"id_base,omitempty" form:"id_base,omitempty"`
	// Shards is N for a pattern with <shard>: the key has id % N, and the offset is id / N.
	Shards int64 `json:"shards,omitempty" form:"shards,omitempty"`
	// FirstSegment is the number that <segment> counts from.
	FirstSegment int64 `json:"first_segment,omitempty" form:"first_segment,omitempty"`
	// FirstDay is the first day, as in 2026-01-01, for a pattern with <user> and no date.
	FirstDay string `json:"first_day,omitempty" form:"first_day,omitempty"`
	// Replace has Attach discard the name's archive or stored days. It is not kept.
	Replace bool `json:"replace,omitempty" form:"replace,omitempty"`
}

// AttachedKeys is an attachment and the keys that it matches.
type AttachedKeys struct {
	Attachment
	Kind  analysis.Kind `json:"kind"`
	Keys  int64         `json:"keys"`
	Bytes int64         `json:"bytes"`
	// First and Last are the oldest and newest day of an event's keys.
	First *period.Day `json:"first"`
	Last  *period.Day `json:"last"`
	// Expires says that some of the keys have a TTL.
	Expires bool     `json:"expires"`
	Notes   []string `json:"notes" said:""`

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (k *AttachedKeys) NoteMessages() []message.Message { return k.said.RecallAll(k.Notes) }

// MessageOf implements message.Recaller.
func (k *AttachedKeys) MessageOf(text string) message.Message { return k.said.Recall(text) }

func (k *AttachedKeys) note(notes ...message.Message) {
	for _, note := range notes {
		k.Notes = append(k.Notes, k.said.Add(note))
	}
}

// maxAttachments bounds what each question goes through.
const maxAttachments = 1000

// Attach makes an attachment, or replaces the one of that name, and says in its notes what that changed.
func (s *Service) Attach(ctx context.Context, attachment Attachment) (*AttachedKeys, error) {
	p, err := s.planAttach(ctx, attachment)
	if err != nil {
		return nil, err
	}
	if err := s.Store.Fix(ctx, p.settings, false); err != nil {
		return nil, err
	}
	if err := s.apply(ctx, p); err != nil {
		return nil, err
	}
	keys := attachedKeys(p.next, p.finds)
	keys.note(p.changes...)
	keys.note(warningsOf(p.next, p.finds)...)
	if p.former.Archive && p.next.Archive && !attachment.Archive && !attachment.PerUser() {
		keys.note(message.New("The days of %s are still archived. To stop that, detach it and attach it again.", query.Quote(p.next.Name)))
	}
	return keys, nil
}

func (a Attachment) check(settings store.Settings) (store.Attachment, source.Pattern, error) {
	form, err := source.Parse(a.Pattern)
	if err != nil {
		return store.Attachment{}, form, err
	}
	stored := store.Attachment{
		Name: strings.TrimSpace(a.Name), Pattern: a.Pattern, Kind: form.Kind(), Family: form.Family(), Archive: a.Archive || form.PerUser(),
	}
	if err := a.checkMapping(&stored, form); err != nil {
		return stored, form, err
	}
	others := slices.DeleteFunc(slices.Clone(settings.Attached), func(other store.Attachment) bool { return other.Name == stored.Name })
	rival := slices.IndexFunc(others, func(other store.Attachment) bool { return other.Claims(stored.Name) || stored.Claims(other.Name) })
	switch {
	case settings.IDs == store.TextIDs:
		err = fault.New(fault.Conflict, "the offsets of attached keys are numeric ids, and this store keeps all ids as text; use another --prefix")
	case stored.Name == store.All && (stored.Kind != store.Tag || stored.Family):
		err = fault.Invalid("name", "all stands for every user, so its pattern has no date, <name> or <value>")
	case a.Archive && stored.Kind != store.Event:
		err = fault.Invalid("archive", "only an event can be archived, and %s has no date", a.Pattern)
	case rival >= 0:
		err = fault.InField("name", fault.New(fault.Conflict, "the names of %s would overlap with those of the attachment %s",
			query.Quote(stored.Name), query.Quote(others[rival].Name)))
	case len(others) >= maxAttachments:
		err = fault.New(fault.OverLimit, "a store may have %d attachments; attach many events at once with <name> in a pattern", maxAttachments)
	case stored.Name != store.All:
		if err = input.CheckName(stored.Kind, stored.Name); err != nil {
			err = fault.Invalid("name", "%w", err)
		}
	}
	return stored, form, err
}

func (s *Service) errNoKeys(ctx context.Context, form source.Pattern, today period.Day) error {
	near, err := s.Source.Near(ctx, form, today)
	if err != nil {
		return err
	}
	advice := message.New("the source has no keys but Rollcall's own, so check --source and its database number")
	if len(near) > 0 {
		advice = message.New("the nearest are %s", message.List(near))
	}
	return fault.Invalid("pattern", "no key matches %s; %s", form, advice)
}

func (s *Service) checkFinds(a store.Attachment, form source.Pattern, finds source.Finds) error {
	limits := s.Store.Limits()
	switch {
	case finds.Stray != "" && form.Sharded():
		return fault.Invalid("shards", "%s is not one of the shards 0 to %d; give the number that the application divides ids by", finds.Stray, a.Shards-1)
	case finds.Stray != "":
		return fault.Invalid("first_segment", "%s comes before segment %d; give the number that the application counts from", finds.Stray, a.FirstSegment)
	case finds.Readable == 0 && finds.TooLong:
		return fault.Invalid("pattern", "Kvrocks does not send the keys that match %s, which are longer than its max-bitmap-to-string-mb; raise that setting", form)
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
		Attachment: attachmentOf(a), Kind: analysis.Kind(a.Kind), Keys: finds.Keys, Bytes: finds.Bytes, Expires: finds.Expires, Notes: []string{},
	}
	if a.Kind == store.Event && finds.Keys > 0 {
		keys.First, keys.Last = &finds.Days.From, &finds.Days.To
	}
	if skipped := finds.Keys - finds.Readable; skipped > 0 {
		keys.note(message.New("Of these keys, %d cannot be read as bitmaps.", skipped))
	}
	if finds.Wide && !a.Archive {
		keys.note(message.New("Some ids are past 4,294,967,295. They are counted only in an event's archive."))
	}
	if finds.Expires && a.Kind == store.Event && !a.Archive {
		keys.note(message.New("These keys expire, and their days with them, unless they are archived."))
	}
	return keys
}

// Table is the attachment as one row.
func (k *AttachedKeys) Table() table.Table {
	t := table.Headed("name", "kind", "pattern", "keys", "bytes", "first", "last")
	first, last := analysis.DayCell(k.First), analysis.DayCell(k.Last)
	t.Add(table.Text(k.Name), table.Words(k.Kind.Words()), table.Text(k.Pattern), table.Count(k.Keys), table.Bytes(k.Bytes), first, last)
	return t
}
