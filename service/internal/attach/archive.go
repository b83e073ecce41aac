package attach

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/table"
)

// ArchiveResult says what one run of archiving read.
type ArchiveResult struct {
	Name string `json:"name"`
	// Days counts the days that were read, and Whole those that were over and had all their keys.
	Days  int      `json:"days"`
	Whole int      `json:"whole"`
	Notes []string `json:"notes" said:""`

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (r *ArchiveResult) NoteMessages() []message.Message { return r.said.RecallAll(r.Notes) }

// MessageOf implements message.Recaller.
func (r *ArchiveResult) MessageOf(text string) message.Message { return r.said.Recall(text) }

func (r *ArchiveResult) note(notes ...message.Message) {
	for _, note := range notes {
		r.Notes = append(r.Notes, r.said.Add(note))
	}
}

// Table is the result as one row.
func (r *ArchiveResult) Table() table.Table {
	t := table.Headed("name", "days", "whole")
	t.Add(table.Text(r.Name), table.Count(int64(r.Days)), table.Count(int64(r.Whole)))
	return t
}

// Archive copies the days of an attached event into the store, and has Upkeep go on doing so.
func (s *Service) Archive(ctx context.Context, name string, progress func(done, total int)) (*ArchiveResult, error) {
	a, err := s.attachment(ctx, strings.TrimSpace(name))
	if err != nil {
		return nil, err
	}
	if a.Kind != store.Event {
		return nil, fault.Invalid("name", "%s is %s, and only an event has days to archive", query.Quote(name), a.Kind.WithArticle())
	}
	// An archived day is read from the store alone, so late writes would never show without later runs.
	if !a.Archive {
		err := s.whileAttached(ctx, a, func(ctx context.Context, current store.Attachment) error {
			current.Archive = true
			return s.Store.Attach(ctx, current)
		})
		if err != nil {
			return nil, err
		}
	}
	return s.archive(ctx, a, nil, progress)
}
