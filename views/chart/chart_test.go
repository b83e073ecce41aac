package chart

import (
	"bytes"
	"slices"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/a-h/templ"

	"rollcall/service/message"
)

func draw(t *testing.T, chart templ.Component) *goquery.Document {
	t.Helper()
	var html bytes.Buffer
	if err := chart.Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	page, err := goquery.NewDocumentFromReader(&html)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func expect(t *testing.T, page *goquery.Document, selector, attribute string, want ...string) {
	t.Helper()
	got := page.Find(selector).Map(func(_ int, element *goquery.Selection) string { return element.AttrOr(attribute, "") })
	if !slices.Equal(got, want) {
		t.Errorf("%s of %s is %q, want %q", attribute, selector, got, want)
	}
}

func TestLineBreaksAtAGapAndDashesWhatIsPartial(t *testing.T) {
	page := draw(t, Line(Chart{ID: "c", Slots: make([]Slot, 5), Series: []Series{{Points: []Point{
		{Value: new(0.0), Href: "/a"},
		{Value: new(100.0), Href: "/b"},
		{Lost: true},
		{Value: new(50.0), Href: "/d"},
		{Value: new(25.0), Href: "/e", Partial: true},
	}}}}))
	expect(t, page, ".plot .stroke:not(.dashed)", "d", "M10.00 100.00L30.00 0.00")
	expect(t, page, ".plot .stroke.dashed", "d", "M70.00 50.00L90.00 75.00")
	expect(t, page, "a.mark", "href", "/a", "/b", "/d", "/e")
	expect(t, page, ".gap [fill]", "x", "40%")
}

func TestSeveralSeries(t *testing.T) {
	c := Chart{ID: "c", Slots: []Slot{{Label: message.Text("Monday")}}, Series: []Series{
		{Name: message.Text("北京"), Points: []Point{{Value: new(100.0), Text: message.Text("100 users"), Href: "/a"}}},
		{Name: message.Text("上海"), Points: []Point{{Value: new(20.0), Text: message.Text("20 users"), Href: "/b"}}},
	}}
	line := draw(t, Line(c))
	expect(t, line, "a.mark", "class", "mark series-0", "mark series-1")
	expect(t, line, ".hit", "height", "40%", "60%") // the pointer picks the nearer one
	if got, want := line.Find("a.series-1 title").Text(), "Monday\n20 users\n上海"; got != want {
		t.Errorf("the tooltip is %q, want %q", got, want)
	}
	bars := draw(t, Bars(c))
	expect(t, bars, ".mark .bar", "x", "40%", "50%")
	expect(t, bars, ".mark .bar", "height", "100%", "20%")
}

func TestAxisTicks(t *testing.T) {
	for _, c := range []struct {
		scale           Scale
		lowest, highest float64
		want            []string
	}{
		{Counts, 0, 0, []string{"0", "1"}},
		{Counts, 0, 3, []string{"0", "1", "2", "3"}},
		{Counts, 0, 1_700, []string{"0", "500", "1k", "1.5k", "2k"}},
		{Counts, 0, 25_000_001, []string{"0", "10M", "20M", "30M"}},
		{Rates, 0, 1, []string{"0%", "20%", "40%", "60%", "80%", "100%"}},
		{Rates, 0, 0.003, []string{"0%", "0.1%", "0.2%", "0.3%"}},
		{Decimals, 0, 0.35, []string{"0", "0.1", "0.2", "0.3", "0.4"}},
		{Decimals, 0, 0.00002, []string{"0", "0.000005", "0.00001", "0.000015", "0.00002"}},
		{Decimals, -1_200, 4_100, []string{"−2k", "−1k", "0", "1k", "2k", "3k", "4k", "5k"}},
		{Decimals, -0.5, 0, []string{"−0.5", "−0.4", "−0.3", "−0.2", "−0.1", "0"}},
	} {
		var got []string
		for _, tick := range newAxis(c.scale, c.lowest, c.highest).ticks() {
			got = append(got, c.scale.short(t.Context(), tick.value))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("the axis up to %v is %q, want %q", c.highest, got, c.want)
		}
	}
}

func TestValuesBelowZeroHangFromIt(t *testing.T) {
	c := Chart{ID: "c", Scale: Decimals, Slots: make([]Slot, 2), Series: []Series{{Points: []Point{{Value: new(1.5)}, {Value: new(-0.5)}}}}}
	bars := draw(t, Bars(c))
	expect(t, bars, ".grid.zero", "y1", "75%")
	expect(t, bars, ".mark .bar", "y", "0%", "75%")
	expect(t, bars, ".mark .bar", "height", "75%", "25%")
	expect(t, draw(t, Line(c)), ".area", "d", "M25.00 0.00L75.00 100.00V75.00H25.00Z")
	lying := draw(t, Horizontal(c))
	expect(t, lying, ".mark .bar", "x", "25%", "0%")
	expect(t, lying, ".mark .bar", "width", "75%", "25%")
}
