package chart

const (
	// barsShare is the part of a slot that its bars fill.
	barsShare = 0.7
	// widestBar keeps a chart of one or two slots from being a wall.
	widestBar = 10.0
	// shortestMeter keeps a small value from looking like none.
	shortestMeter = 0.6
)

func (c Chart) bars() []mark {
	axis := c.axis()
	count := float64(len(c.Series))
	width := min(widestBar, c.slotWidth()*barsShare/count)
	return c.marks(func(m *mark, slot int) {
		x := c.x(slot) + (float64(m.series)-count/2)*width
		if count > 1 {
			m.hit.x, m.hit.width = x, width
		}
		if m.Value != nil {
			top, bottom := axis.y(max(*m.Value, 0)), axis.y(min(*m.Value, 0))
			m.shape = box{x, top, width, bottom - top}
		}
	})
}

func meterWidth(part, whole float64) float64 {
	if part <= 0 || whole <= 0 {
		return 0
	}
	return min(100, max(shortestMeter, 100*part/whole))
}
