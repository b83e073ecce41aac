// Package chart draws charts as SVG on the server, so that their marks are
// links, follow the theme and need no inline style. Everything is placed in
// percentages of the plot: a chart fills any width while its text keeps its size.
package chart

import (
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
)

// Chart is one or more series over the same slots.
type Chart struct {
	// ID is unique on the page.
	ID string
	// Title names the chart for those who cannot see it.
	Title  message.Message
	Scale  Scale
	Slots  []Slot
	Series []Series
	// Earlier names, in the legend, the days of the series that are Earlier. If it is zero they are the previous period.
	Earlier message.Message

	notes annotated
}

// Slot is a place on the horizontal axis, usually a period.
type Slot struct {
	// Tick is its short name on the axis, and Label its full name in a tooltip.
	Tick, Label message.Message
	// Days is the days that it covers, if the axis is time. The chart then marks their annotations.
	Days period.Range
}

// Series has one point for each slot.
type Series struct {
	Name   message.Message
	Points []Point
	// Earlier makes it a faint echo of the series before it: the same thing in another period.
	Earlier bool
	// Grey keeps it out of the palette, as the whole that the others are parts of.
	Grey bool
	// Bold draws its line thicker, so that it can be found among many.
	Bold bool
}

// legendName is blank for an earlier series, which the legend does not name.
func (s Series) legendName() message.Message {
	if s.Earlier {
		return message.Message{}
	}
	return s.Name
}

// Point is one value of a series.
type Point struct {
	// Value is nil when it is not known, which leaves a gap.
	Value *float64
	// Partial draws the value dashed or hatched.
	Partial bool
	// Lost hatches a gap, to tell it from one that lies in the future.
	Lost bool
	// Href is where the mark leads, if anywhere.
	Href string
	// Label and Days replace those of the slot, for a point of an earlier period.
	Label message.Message
	Days  period.Range
	// Text is the value in words, and Detail an optional line under it.
	Text, Detail message.Message
}

// colours is how many series-N classes the stylesheet has.
const colours = 8

// grey is the class of what belongs to no series.
const grey = "series-grey"

// rest is the class of the series past the palette: a colour used twice would name two of them.
const rest = "series-rest"

func (c Chart) countRest() (n int) {
	for i := range c.Series {
		if c.class(i) == rest {
			n++
		}
	}
	return n
}

func (c Chart) has(test func(Point) bool) bool {
	for _, series := range c.Series {
		if slices.ContainsFunc(series.Points, test) {
			return true
		}
	}
	return false
}

func (c Chart) hasEarlier() bool {
	return slices.ContainsFunc(c.Series, func(s Series) bool { return s.Earlier })
}

// class gives a series its colour.
func (c Chart) class(series int) string {
	switch s := c.Series[series]; {
	case s.Grey:
		return grey
	case s.Earlier:
		return c.class(series-1) + " earlier"
	}
	taken := 0
	for _, s := range c.Series[:series] {
		if !s.Earlier && !s.Grey {
			taken++
		}
	}
	return seriesClass(taken)
}

func (c Chart) hasPartial() bool {
	return c.has(func(p Point) bool { return p.Partial && p.Value != nil })
}

func (c Chart) hasLost() bool { return c.has(func(p Point) bool { return p.Lost }) }
