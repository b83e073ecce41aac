package chart

import "math"

// lying is a chart with a row for each slot, whose series lie end to end. A single series may have values below zero.
type lying struct {
	stack
	// rows holds the marks of each slot.
	rows [][]mark
}

func newLying(c Chart) lying {
	l := lying{stack: newStack(c, 0), rows: make([][]mark, len(c.Slots))}
	if len(c.Series) == 1 {
		l.span = c.axis()
	}
	marks := c.marks(func(m *mark, slot int) {
		m.hit = box{0, 0, 100, 100}
		if m.Value == nil {
			if m.series > 0 {
				m.hit.width = 0
			}
			return
		}
		m.shape = box{100 - l.y(l.sum(slot, 0, m.series)), 15, meterWidth(l.y(0)-l.y(math.Abs(*m.Value)), 100), 70}
		if *m.Value < 0 {
			m.shape.x -= m.shape.width
		}
		m.hit.x, m.hit.width = m.shape.x, m.shape.width
	})
	for _, m := range marks {
		if m.hit.width > 0 {
			l.rows[m.slot] = append(l.rows[m.slot], m)
		}
	}
	return l
}
