package write

import (
	"maps"
	"slices"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// BatchSummary is what a batch holds.
type BatchSummary struct {
	Events, Tags, Dimensions []string
	// Days runs from the first day of any event to the last. It is nil without events.
	Days  *period.Range
	Users int64
	Notes []string

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (s BatchSummary) NoteMessages() []message.Message { return s.said.RecallAll(s.Notes) }

// scatteredSegments is how many segments it takes before thin ones are worth a note.
const scatteredSegments = 500

// Summary describes the batch so far.
func (b *Batch) Summary() BatchSummary {
	summary := BatchSummary{Days: b.days()}
	for _, name := range slices.Sorted(maps.Keys(b.names)) {
		switch b.names[name].intent.Kind {
		case store.Event:
			summary.Events = append(summary.Events, name)
		case store.Tag:
			summary.Tags = append(summary.Tags, name)
		default:
			summary.Dimensions = append(summary.Dimensions, name)
		}
	}
	summary.Users = b.allUsers().count()
	numeric := summary.Users - int64(len(b.textIDs))
	summary.Users -= b.countLinked()
	if segments := len(b.all); segments >= scatteredSegments && numeric < 1000*int64(segments) {
		summary.Notes = append(summary.Notes, summary.said.Add(message.New("The numeric ids are scattered thinly over a wide range. "+
			"A new store made with --ids text would hold them in less memory, and answer faster.")))
	}
	return summary
}

// countLinked counts the users who, by the batch's own links, are the same as another of its users.
func (b *Batch) countLinked() int64 {
	if len(b.links.pairs) == 0 {
		return 0
	}
	users := slices.Clone(b.textIDs)
	for _, p := range b.links.pairs {
		if offset, known := b.textOffsets[p.alias]; known {
			users[offset-store.FirstTextOffset] = p.owner
		}
	}
	return b.countTwice(b.allUsers(), b.mergedAmong(users), users)
}

func (b *Batch) days() *period.Range {
	var days *period.Range
	for _, data := range b.names {
		for day := range data.days {
			if days == nil {
				days = &period.Range{From: day, To: day}
			}
			days.From, days.To = min(days.From, day), max(days.To, day)
		}
	}
	return days
}
