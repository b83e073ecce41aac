package attach

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// CopiedTags is the tags that the keys of a pattern were copied into.
type CopiedTags struct {
	Tags  []CopiedTag `json:"tags"`
	Notes []string    `json:"notes" said:""`

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (c *CopiedTags) NoteMessages() []message.Message { return c.said.RecallAll(c.Notes) }

// MessageOf implements message.Recaller.
func (c *CopiedTags) MessageOf(text string) message.Message { return c.said.Recall(text) }

func (c *CopiedTags) note(notes ...message.Message) {
	for _, note := range notes {
		c.Notes = append(c.Notes, c.said.Add(note))
	}
}

// CopiedTag is a tag, and how many users its keys gave it.
type CopiedTag struct {
	Name  string `json:"name"`
	Users int64  `json:"users"`
}

// Table has a row for each tag.
func (c *CopiedTags) Table() table.Table {
	t := table.Headed("tag", "users")
	for _, tag := range c.Tags {
		t.Add(table.Text(tag.Name), table.Count(tag.Users))
	}
	return t
}

// CopyTags gives a stored tag to the users of a key of the source.
func (s *Service) CopyTags(ctx context.Context, name, pattern string) (*CopiedTags, error) {
	batch, err := s.Writes.NewSetBatch(ctx, store.LoadBegins)
	if err != nil {
		return nil, err
	}
	meant, err := s.asMeant(ctx, batch.Settings(), Attachment{Name: name, Pattern: pattern})
	if err != nil {
		return nil, err
	}
	a, err := unattachedPattern(batch.Settings(), meant.Name, meant.Pattern)
	if err != nil {
		return nil, err
	}
	if a.Kind != store.Tag {
		return nil, fault.Invalid("pattern", "%s makes %s, not a tag; write <name> for what varies, or attach it with --archive", a.Pattern, a.Kind.WithArticle())
	}
	sets, notes, err := s.listBitmaps(ctx, a, batch.Settings())
	if err != nil {
		return nil, err
	}
	erased, err := s.Store.Erased(ctx)
	if err != nil {
		return nil, err
	}
	copied := &CopiedTags{Notes: []string{}}
	copied.note(notes...)
	for _, set := range sets {
		addSet, err := batch.OpenTag(set.Name)
		if err != nil {
			return nil, err
		}
		tag := CopiedTag{Name: set.Name}
		_, err = s.readUnerased(ctx, set, period.Calendar().From, erased, func(segment store.Segment, users bitmap.Set) {
			addSet(segment, users)
			tag.Users += int64(users.Len())
		}, func(id string) error {
			tag.Users++
			return batch.AddTag(set.Name, id)
		})
		if err != nil {
			return nil, err
		}
		copied.Tags = append(copied.Tags, tag)
	}
	return copied, batch.Commit(ctx, nil)
}

// AsTags is a pattern with a tag in place of each value of a dimension.
func AsTags(pattern string) string { return strings.ReplaceAll(pattern, "<value>", "<name>") }

// unattachedPattern checks a pattern whose keys are to be read once, under a name that is stored.
// If the keys are attached under another name, their bits stand for the same users as there.
func unattachedPattern(settings store.Settings, name, pattern string) (store.Attachment, error) {
	if other, attached := settings.Attached.Named(name); attached {
		return store.Attachment{}, fault.InField("name", fault.New(fault.Conflict,
			"%s is attached to the keys %s, so it has no stored users of its own; choose another name", query.Quote(other.Name), other.Pattern))
	}
	var wanted Attachment
	if at := slices.IndexFunc(settings.Attached, func(other store.Attachment) bool { return AsTags(other.Pattern) == pattern }); at >= 0 {
		wanted = attachmentOf(settings.Attached[at])
	}
	wanted.Name, wanted.Pattern = name, pattern
	a, _, err := wanted.check(settings)
	return a, err
}

// listBitmaps lists the keys of a pattern, and refuses one that has none.
func (s *Service) listBitmaps(ctx context.Context, a store.Attachment, settings store.Settings) (sets []source.Original, notes []message.Message, err error) {
	sets, others, err := s.Source.Bitmaps(ctx, a, s.Now().In(settings.Zone))
	if others > 0 {
		notes = append(notes, message.New("Keys that match but are no bitmaps, and are left out: %d.", others))
	}
	if err == nil && len(sets) == 0 {
		err = fault.Invalid("pattern", "no bitmap matches %s; check --source and its database number", a.Pattern)
	}
	return sets, notes, err
}

// readUnerased is source.Read without those who were erased on a day or later, whom it counts.
func (s *Service) readUnerased(ctx context.Context, set source.Original, day period.Day, erased store.Erased,
	numeric func(store.Segment, bitmap.Set), other func(id string) error,
) (barred int64, err error) {
	_, err = s.Source.Read(ctx, set, func(_ int, segment store.Segment, users bitmap.Set) {
		kept := users.Without(erased.Barred(segment, day))
		if barred += int64(users.Len() - kept.Len()); kept.Len() > 0 {
			numeric(segment, kept)
		}
	}, func(_ int, id string) error {
		if erased.Bars(id, day) {
			barred++
			return nil
		}
		return other(id)
	})
	return barred, err
}
