package chart

import (
	"cmp"
	"context"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Annotation is a note on some days, such as a release or a holiday.
type Annotation struct {
	Days period.Range
	Text string
}

// Annotations is what the charts of one page know of notes.
type Annotations struct {
	// All gives the notes in the order of their days. Only a chart over time calls it.
	All func() ([]Annotation, error)
	// URL leads to the page of notes, if the reader may open it, and MayAdd says that they may write one there.
	URL    string
	MayAdd bool
}

type annotationsKey struct{}

// WithAnnotations has every chart that is drawn under the context mark the notes of its days. Without it none does.
func WithAnnotations(ctx context.Context, a Annotations) context.Context {
	return context.WithValue(ctx, annotationsKey{}, a)
}

const (
	// flagRoom is the width that a flag needs on a phone, in percent of the plot. Notes that begin closer share one.
	flagRoom = 6.5
	// A tooltip and the list under a chart show this many notes, and count the others.
	notesInTooltip = 3
	notesInSight   = 4
)

// placedNote is a note with the slots that it covers.
type placedNote struct {
	Annotation
	first, last int
	// earlier says that its days are those of the period that the chart is compared with.
	earlier bool
	// flag is the number that stands for it on the plot, from 1.
	flag int
}

func (n placedNote) when() message.Message {
	if n.earlier {
		return message.New("%s, in the earlier period", dates.Days(n.Days))
	}
	return dates.Days(n.Days)
}

// annotated is the notes of one chart, from left to right.
type annotated struct {
	url    string
	mayAdd bool
	placed []placedNote
	// unread says that there may be notes which could not be read.
	unread bool
}

// annotate finds the notes of a chart's days. One that both periods of a comparison have is placed in the later.
func (c Chart) annotate(ctx context.Context) Chart {
	source, ok := ctx.Value(annotationsKey{}).(Annotations)
	if !ok || len(c.Slots) == 0 || c.Slots[0].Days == (period.Range{}) {
		return c
	}
	all, err := source.All()
	c.notes = annotated{url: source.URL, mayAdd: source.MayAdd, unread: err != nil}
	own, earlier := c.slotDays()
	for _, note := range all {
		if first, last, ok := slotsOf(own, note.Days); ok {
			c.notes.placed = append(c.notes.placed, placedNote{Annotation: note, first: first, last: last})
		} else if first, last, ok := slotsOf(earlier, note.Days); ok {
			c.notes.placed = append(c.notes.placed, placedNote{Annotation: note, first: first, last: last, earlier: true})
		}
	}
	slices.SortStableFunc(c.notes.placed, func(a, b placedNote) int { return cmp.Compare(a.first, b.first) })
	number, at := 0, -flagRoom
	for i, note := range c.notes.placed {
		if x := c.x(note.first); x-at >= flagRoom {
			number, at = number+1, x
		}
		c.notes.placed[i].flag = number
	}
	return c
}

// slotDays lists the days of each slot, and those that it has in an earlier period, if any.
func (c Chart) slotDays() (own, earlier []period.Range) {
	for _, slot := range c.Slots {
		own = append(own, slot.Days)
	}
	if i := slices.IndexFunc(c.Series, func(s Series) bool { return s.Earlier }); i >= 0 {
		for _, point := range c.Series[i].Points {
			earlier = append(earlier, point.Days)
		}
	}
	return own, earlier
}

func slotsOf(slots []period.Range, days period.Range) (first, last int, ok bool) {
	for i, slot := range slots {
		if marked(slot, days) {
			if !ok {
				first, ok = i, true
			}
			last = i
		}
	}
	return first, last, ok
}

// marked reports whether a slot has any of a note's days. A slot that is no time has none.
func marked(slot, note period.Range) bool { return slot != period.Range{} && slot.Overlaps(note) }

// linesOn is what the tooltip of a point says of the notes on its days.
func (a annotated) linesOn(days period.Range) []message.Message {
	var on []placedNote
	for _, note := range a.placed {
		if marked(days, note.Days) {
			on = append(on, note)
		}
	}
	return noteLines(on, func(note placedNote) message.Message { return message.Sense("annotation", "Note: %s", note.Text) })
}

func noteLines(notes []placedNote, word func(placedNote) message.Message) (lines []message.Message) {
	shown, others := cutNotes(notes, notesInTooltip)
	for _, note := range shown {
		lines = append(lines, word(note))
	}
	if len(others) > 0 {
		lines = append(lines, moreNotes(others))
	}
	return lines
}

// cutNotes leaves out none or several, since counting one would take the room of showing it.
func cutNotes(notes []placedNote, most int) (shown, others []placedNote) {
	if len(notes) <= most {
		return notes, nil
	}
	return notes[:most-1], notes[most-1:]
}

func moreNotes(notes []placedNote) message.Message { return message.New("%d more notes", len(notes)) }

// flag is the numbered mark above the notes that begin at one place.
type flag []placedNote

func (a annotated) flags() (flags []flag) {
	for _, note := range a.placed {
		if note.flag > len(flags) {
			flags = append(flags, nil)
		}
		flags[note.flag-1] = append(flags[note.flag-1], note)
	}
	return flags
}

func (f flag) earlier() bool {
	return !slices.ContainsFunc(f, func(note placedNote) bool { return !note.earlier })
}

func (f flag) title(ctx context.Context) string {
	return sayLines(ctx, noteLines(f, func(note placedNote) message.Message {
		return message.Sense("days and note", "%s: %s", note.when(), note.Text)
	}))
}

// spans is the placed notes without those that would be drawn just as another is.
func (a annotated) spans() (spans []placedNote) {
	seen := map[placedNote]bool{}
	for _, note := range a.placed {
		if span := (placedNote{first: note.first, last: note.last, earlier: note.earlier}); !seen[span] {
			seen[span], spans = true, append(spans, span)
		}
	}
	return spans
}

func (c Chart) band(note placedNote) box {
	return box{float64(note.first) * c.slotWidth(), 0, float64(note.last-note.first+1) * c.slotWidth(), 100}
}
