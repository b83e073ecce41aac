package chart

import (
	"context"
	"math"

	"github.com/dustin/go-humanize"

	"rollcall/locale"
	"rollcall/service/message"
)

// Scale says what the values of a chart are.
type Scale int

// The scales.
const (
	Counts Scale = iota // whole numbers
	Rates               // fractions of 1
)

const (
	maxGridSteps = 5
	maxSlotTicks = 8
)

// axis runs from zero up to steps times step.
type axis struct {
	scale Scale
	step  float64
	steps int
}

func (c Chart) axis() axis {
	var highest float64
	for _, series := range c.Series {
		for _, point := range series.Points {
			if point.Value != nil {
				highest = max(highest, *point.Value)
			}
		}
	}
	return newAxis(c.Scale, highest)
}

// newAxis takes the smallest step of 1, 2 or 5 times a power of ten that reaches highest.
func newAxis(scale Scale, highest float64) axis {
	finest := 1.0
	if scale == Rates {
		finest = 0.001
	}
	if highest == 0 {
		return axis{scale, 1, 1}
	}
	for power := finest; ; power *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			// The margin keeps a rounding error from adding a step.
			if steps := math.Ceil(highest/(factor*power) - 1e-9); steps <= maxGridSteps {
				return axis{scale, factor * power, max(1, int(steps))}
			}
		}
	}
}

// y is how far down the plot a value lies, from 0 to 100.
func (a axis) y(value float64) float64 { return 100 - 100*value/(a.step*float64(a.steps)) }

type tick struct{ at, value float64 }

type slotTick struct {
	at    float64
	name  message.Message
	minor bool // dropped from a narrow chart
}

func (a axis) ticks() []tick {
	ticks := make([]tick, a.steps+1)
	for i := range ticks {
		value := float64(i) * a.step
		ticks[i] = tick{at: a.y(value), value: value}
	}
	return ticks
}

func (s Scale) short(ctx context.Context, value float64) string {
	if s == Rates {
		return humanize.Ftoa(100*value) + "%"
	}
	return locale.Of(ctx).Short(value)
}

func (c Chart) slotWidth() float64 { return 100 / float64(len(c.Slots)) }

// x is the middle of a slot, from 0 to 100.
func (c Chart) x(slot int) float64 { return (float64(slot) + 0.5) * c.slotWidth() }

func (c Chart) slotTicks() []slotTick {
	var ticks []slotTick
	stride := (len(c.Slots) + maxSlotTicks - 1) / maxSlotTicks
	crowded := len(c.Slots) > maxSlotTicks/2
	for i := 0; i < len(c.Slots); i += stride {
		ticks = append(ticks, slotTick{c.x(i), c.Slots[i].Tick, crowded && len(ticks)%2 == 1})
	}
	return ticks
}

func percent(value float64) string { return humanize.FtoaWithDigits(value, 3) + "%" }
