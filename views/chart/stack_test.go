package chart

import (
	"testing"

	"rollcall/service/message"
)

func piles() Chart {
	pair := func(a, b float64) Series { return Series{Points: []Point{{Value: &a}, {Value: &b}}} }
	return Chart{ID: "c", Slots: []Slot{{Label: message.Text("first")}, {Label: message.Text("second")}}, Series: []Series{pair(2, 1), pair(1, 0), pair(1, 1)}}
}

func TestStackedHangsTheLastSeriesUnderZero(t *testing.T) {
	page := draw(t, Stacked(piles(), 1))
	expect(t, page, ".zero", "y1", "75%")
	expect(t, page, ".mark .bar", "y", "25%", "50%", "0%", "50%", "75%", "75%")
	expect(t, page, ".mark .bar", "height", "50%", "25%", "25%", "0%", "25%", "25%")
}

func TestHorizontalLaysSeriesEndToEnd(t *testing.T) {
	page := draw(t, Horizontal(piles()))
	expect(t, page, ".mark .bar", "x", "0%", "50%", "75%", "0%", "25%")
	expect(t, page, ".mark .bar", "width", "50%", "25%", "25%", "25%", "25%")
}
