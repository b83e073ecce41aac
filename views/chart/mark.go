package chart

import (
	"cmp"
	"strconv"
	"strings"
)

// box is a rectangle in percentages of the plot.
type box struct{ x, y, width, height float64 }

// mark is a point with its place on the plot.
type mark struct {
	Point
	series, slot int
	title        string
	// hit is the area that answers to the pointer, and shape what is drawn.
	hit, shape box
	// alone says that no line reaches the point.
	alone bool
}

// marks places every point, a series at a time, which is the order of the arrow keys.
func (c Chart) marks(place func(m *mark, slot int)) []mark {
	var marks []mark
	for s, series := range c.Series {
		for slot, point := range series.Points {
			lines := []string{cmp.Or(point.Label, c.Slots[slot].Label), point.Text}
			if len(c.Series) > 1 {
				lines = append(lines, series.Name)
			}
			if point.Detail != "" {
				lines = append(lines, point.Detail)
			}
			m := mark{Point: point, series: s, slot: slot, title: strings.Join(lines, "\n")}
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
