package chart

import (
	"context"
	"strconv"
	"strings"

	"rollcall/service/message"
	"rollcall/views/ui"
)

// box is a rectangle in percentages of the plot.
type box struct{ x, y, width, height float64 }

// mark is a point with its place on the plot.
type mark struct {
	Point
	series, slot int
	// lines are those of its tooltip.
	lines []message.Message
	// hit is the area that answers to the pointer, and shape what is drawn.
	hit, shape box
	// alone says that no line reaches the point.
	alone bool
}

func (m mark) title(ctx context.Context) string { return sayLines(ctx, m.lines) }

func sayLines(ctx context.Context, lines []message.Message) string {
	said := make([]string, len(lines))
	for i, line := range lines {
		said[i] = ui.In(ctx, line)
	}
	return strings.Join(said, "\n")
}

// marks places every point, a series at a time, which is the order of the arrow keys.
func (c Chart) marks(place func(m *mark, slot int)) []mark {
	var marks []mark
	for s, series := range c.Series {
		for slot, point := range series.Points {
			lines := []message.Message{point.Label, point.Text}
			if point.Label.IsZero() {
				lines[0] = c.Slots[slot].Label
			}
			if len(c.Series) > 1 {
				lines = append(lines, series.Name)
			}
			if !point.Detail.IsZero() {
				lines = append(lines, point.Detail)
			}
			if series.Earlier {
				lines = append(lines, c.notes.linesOn(point.Days)...)
			} else {
				lines = append(lines, c.notes.linesOn(c.Slots[slot].Days)...)
			}
			m := mark{Point: point, series: s, slot: slot, lines: lines}
			m.hit = box{float64(slot) * c.slotWidth(), 0, c.slotWidth(), 100}
			place(&m, slot)
			marks = append(marks, m)
		}
	}
	return marks
}

// gap reports whether no series has a value in the slot.
func (c Chart) gap(slot int) bool {
	for _, series := range c.Series {
		if series.Points[slot].Value != nil {
			return false
		}
	}
	return true
}

func seriesClass(series int) string {
	if series >= colours {
		return rest
	}
	return "series-" + strconv.Itoa(series)
}
