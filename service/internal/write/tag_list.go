package write

import (
	"context"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// TagList gives a tag to a list of users of any length, or takes it from them.
type TagList struct {
	Tag    string
	IDs    []UserID
	Remove bool
	// Keep is the lifetime of a tag that this write begins.
	Keep string
}

// TagListResult counts the distinct users of a list.
type TagListResult struct {
	Changed   int64 `json:"changed"`
	Unchanged int64 `json:"unchanged"`
	// Sentence says the same to a person.
	Sentence string `json:"-"`

	tag     string
	removed bool
}

// EditTag checks a whole list, and then applies it in batches.
func (s *Service) EditTag(ctx context.Context, list TagList) (TagListResult, error) {
	ids, err := list.distinct()
	if err != nil {
		return TagListResult{}, err
	}
	if list.Remove {
		record, err := s.Existing(ctx, list.Tag)
		if err != nil {
			return TagListResult{}, err
		}
		if record.Undated.Expired(s.Now().Unix()) { // a write would begin it again, with no lifetime
			return list.result(0, len(ids)), nil
		}
	}
	changed := 0
	for batch := range slices.Chunk(ids, MaxBatch) {
		change := TagChange{Tag: list.Tag, Add: batch, Keep: strings.TrimSpace(list.Keep)}
		if list.Remove {
			change.Add, change.Remove = nil, batch
		}
		flags, err := s.ChangeTag(ctx, change)
		if err != nil {
			return TagListResult{}, err
		}
		for _, flag := range slices.Concat(flags.Added, flags.Removed) {
			if flag {
				changed++
			}
		}
	}
	return list.result(changed, len(ids)), nil
}

func (l TagList) distinct() ([]UserID, error) {
	if err := input.CheckName(store.Tag, l.Tag); err != nil {
		return nil, err
	}
	if len(l.IDs) == 0 {
		return nil, fault.Invalid("ids", "there are no ids; give at least one")
	}
	var ids []UserID
	seen := make(map[UserID]bool, len(l.IDs))
	for i, id := range l.IDs {
		if err := input.CheckID(string(id)); err != nil {
			return nil, fault.Invalid("ids", "id number %d: %w", i+1, err)
		}
		if !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids, nil
}

func (l TagList) result(changed, of int) TagListResult {
	r := TagListResult{Changed: int64(changed), Unchanged: int64(of - changed), tag: l.Tag, removed: l.Remove}
	r.Sentence = r.SentenceWords().String()
	return r
}

// SentenceWords is Sentence as a value, for a page or a command to word.
func (r TagListResult) SentenceWords() message.Message {
	users, tag, others := message.Count(r.Changed, "user"), query.Quote(r.tag), humanize.Comma(r.Unchanged)
	switch {
	case r.removed && r.Unchanged > 0:
		return message.New("Removed %s from %s; %s did not have it.", users, tag, others)
	case r.removed:
		return message.Sense("users and tag", "Removed %s from %s.", users, tag)
	case r.Unchanged > 0:
		return message.New("Added %s to %s; %s already had it.", users, tag, others)
	default:
		return message.Sense("users and tag", "Added %s to %s.", users, tag)
	}
}
