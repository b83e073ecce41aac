package chart

import (
	"context"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
)

// Scale says what the values of a chart are.
type Scale int

// The scales.
const (
	Counts   Scale = iota // whole numbers
	Rates                 // fractions of 1
	Decimals              // amounts and ratios
)

// ScaleOf is the axis for the values of a metric.
func ScaleOf(form service.MetricForm) Scale {
	switch form {
	case service.ShareForm:
		return Rates
	case service.CountForm:
		return Counts
	default:
		return Decimals
	}
}

const (
	maxGridSteps   = 5
	maxSlotTicks   = 8
	usualTickWidth = 5
)

// finestSteps is the least distance between two ticks of each scale.
var finestSteps = map[Scale]float64{Counts: 1, Rates: 0.001, Decimals: 0.000001}

// axis has steps of one size, of which depth lie under zero.
type axis struct {
	scale        Scale
	step         float64
	steps, depth int
}

func (c Chart) axis() axis {
	var lowest, highest float64
	for _, series := range c.Series {
		for _, point := range series.Points {
			if point.Value != nil {
				lowest, highest = min(lowest, *point.Value), max(highest, *point.Value)
			}
		}
	}
	return newAxis(c.Scale, lowest, highest)
}

// newAxis takes the smallest step of 1, 2 or 5 times a power of ten that reaches from zero to both lowest and highest.
func newAxis(scale Scale, lowest, highest float64) axis {
	if lowest == 0 && highest == 0 {
		return axis{scale: scale, step: 1, steps: 1}
	}
	for power := finestSteps[scale]; ; power *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			// The margin keeps a rounding error from adding a step.
			step := factor * power
			if down, up := math.Ceil(-lowest/step-1e-9), math.Ceil(highest/step-1e-9); max(down, up) <= maxGridSteps {
				return axis{scale: scale, step: step, steps: max(1, int(down+up)), depth: int(down)}
			}
		}
	}
}

// y is how far down the plot a value lies, from 0 to 100.
func (a axis) y(value float64) float64 {
	return 100 - 100*(value/a.step+float64(a.depth))/float64(a.steps)
}

type tick struct{ at, value float64 }

type slotTick struct {
	at    float64
	name  message.Message
	minor bool // dropped from a narrow chart
}

func (a axis) ticks() []tick {
	ticks := make([]tick, a.steps+1)
	for i := range ticks {
		value := float64(i-a.depth) * a.step
		ticks[i] = tick{at: a.y(value), value: value}
	}
	return ticks
}

func (s Scale) short(ctx context.Context, value float64) string {
	switch {
	case value < 0:
		return "−" + s.short(ctx, -value)
	case s == Rates:
		return humanize.Ftoa(100*value) + "%"
	case value < 1000: // a step times a whole number may be a little off
		return humanize.Ftoa(value)
	default:
		return locale.Of(ctx).Short(math.Round(value))
	}
}

// hasLong reports whether any tick needs more than the usual room beside the plot.
func (s Scale) hasLong(ctx context.Context, ticks []tick) bool {
	return slices.ContainsFunc(ticks, func(t tick) bool { return uniseg.StringWidth(s.short(ctx, t.value)) > usualTickWidth })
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
