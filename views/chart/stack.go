package chart

import "math"

// stack is a chart whose series lie on one another, the last few of them under zero.
type stack struct {
	Chart
	// rising is how many series stand on zero.
	rising int
	span   axis
}

func newStack(c Chart, below int) stack {
	s := stack{Chart: c, rising: len(c.Series) - below}
	var up, down float64
	for slot := range c.Slots {
		up, down = max(up, s.sum(slot, 0, s.rising)), max(down, s.sum(slot, s.rising, len(c.Series)))
	}
	s.span = newAxis(c.Scale, -down, max(up, finestSteps[c.Scale]))
	return s
}

// sum adds a slot's known values, from one series up to another.
func (s stack) sum(slot, from, to int) (sum float64) {
	for _, series := range s.Series[from:to] {
		if value := series.Points[slot].Value; value != nil {
			sum += *value
		}
	}
	return sum
}

func (s stack) y(value float64) float64 { return s.span.y(value) }

// ticks carry no sign: what hangs under zero is still a number of users.
func (s stack) ticks() []tick {
	ticks := s.span.ticks()
	for i := range ticks {
		ticks[i].value = math.Abs(ticks[i].value)
	}
	return ticks
}

func (s stack) pieces() []mark {
	width := min(widestBar, s.slotWidth()*barsShare)
	return s.marks(func(m *mark, slot int) {
		if m.Value == nil {
			if !s.gap(slot) {
				m.hit.width = 0 // the slot belongs to the series that have a value
			}
			return
		}
		top := s.sum(slot, 0, m.series+1)
		if m.series >= s.rising {
			top = -s.sum(slot, s.rising, m.series)
		}
		m.shape = box{s.x(slot) - width/2, s.y(top), width, s.y(top-*m.Value) - s.y(top)}
		m.hit.y, m.hit.height = m.shape.y, m.shape.height
	})
}
