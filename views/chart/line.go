package chart

import (
	"fmt"
	"strings"
)

// paths are the outlines of one series, in a square of 100 by 100.
type paths struct{ solid, dashed, area string }

func (c Chart) paths(series Series) paths {
	var solid, dashed, area strings.Builder
	axis := c.axis()
	for i := 1; i < len(series.Points); i++ {
		from, to := series.Points[i-1], series.Points[i]
		if from.Value == nil || to.Value == nil {
			continue
		}
		piece := fmt.Sprintf("M%.2f %.2fL%.2f %.2f", c.x(i-1), axis.y(*from.Value), c.x(i), axis.y(*to.Value))
		if from.Partial || to.Partial {
			dashed.WriteString(piece)
		} else {
			solid.WriteString(piece)
		}
		fmt.Fprintf(&area, "%sV%.2fH%.2fZ", piece, axis.y(0), c.x(i-1))
	}
	return paths{solid.String(), dashed.String(), area.String()}
}

func (c Chart) dots() []mark {
	axis := c.axis()
	return c.marks(func(m *mark, slot int) {
		if m.Value == nil {
			if !c.gap(slot) {
				m.hit.width = 0 // the slot belongs to the series that have a value
			}
			return
		}
		points := c.Series[m.series].Points
		m.alone = (slot == 0 || points[slot-1].Value == nil) && (slot == len(points)-1 || points[slot+1].Value == nil)
		m.shape = box{x: c.x(slot), y: axis.y(*m.Value)}

		// The pointer picks the nearest series in the slot.
		top, bottom := 0.0, 100.0
		for s, other := range c.Series {
			value := other.Points[slot].Value
			if s == m.series || value == nil {
				continue
			}
			between := (axis.y(*value) + m.shape.y) / 2
			if *value > *m.Value || *value == *m.Value && s < m.series {
				top = max(top, between)
			} else {
				bottom = min(bottom, between)
			}
		}
		m.hit.y, m.hit.height = top, bottom-top
	})
}
