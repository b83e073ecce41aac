package chart

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/a-h/templ"

	"rollcall/service/period"
)

var firstOfDecember, _ = period.ParseDay("2026-12-01")

// december is a range of days of that month, counted from 1.
func december(from, to int) period.Range {
	return period.Range{From: firstOfDecember + period.Day(from-1), To: firstOfDecember + period.Day(to-1)}
}

// overTime is a chart from 1 December whose slots have some days each.
func overTime(slots, days int) Chart {
	c := Chart{ID: "c", Series: make([]Series, 1)}
	for i := range slots {
		c.Slots = append(c.Slots, Slot{Days: december(i*days+1, (i+1)*days)})
		c.Series[0].Points = append(c.Series[0].Points, Point{Value: new(1.0), Href: "/"})
	}
	return c
}

func drawWith(t *testing.T, chart templ.Component, a Annotations, notes ...Annotation) *goquery.Document {
	t.Helper()
	a.All = func() ([]Annotation, error) { return notes, nil }
	return draw(t, templ.ComponentFunc(func(ctx context.Context, w io.Writer) error { return chart.Render(WithAnnotations(ctx, a), w) }))
}

func expectTexts(t *testing.T, page *goquery.Document, selector string, want ...string) {
	t.Helper()
	got := page.Find(selector).Map(func(_ int, element *goquery.Selection) string { return strings.TrimSpace(element.Text()) })
	if !slices.Equal(got, want) {
		t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

func TestNotesMarkThePeriodsThatHoldTheirDays(t *testing.T) {
	weeks := overTime(5, 7)
	for _, chart := range []templ.Component{Line(weeks), Bars(weeks), Stacked(weeks, 0)} {
		page := drawWith(t, chart, Annotations{},
			Annotation{december(-5, 0), "before"}, Annotation{december(0, 1), "<b>begun</b>"},
			Annotation{december(21, 22), "holiday"}, Annotation{december(36, 36), "after"})
		expect(t, page, ".note-spans line", "x1", "10%")
		expect(t, page, ".note-spans rect", "x", "40%")
		expect(t, page, ".note-spans rect", "width", "40%")
		expectTexts(t, page, ".note-flag title", "30 Nov – 1 Dec 2026: <b>begun</b>", "21 – 22 Dec 2026: holiday")
		expectTexts(t, page, ".annotations bdi", "<b>begun</b>", "holiday")
		expectTexts(t, page, ".mark title", "Note: <b>begun</b>", "", "Note: holiday", "Note: holiday", "")
	}
}

func TestCrowdedNotesShareAFlagAndFold(t *testing.T) {
	var notes []Annotation
	for _, day := range []int{1, 1, 2, 4, 7, 8} {
		notes = append(notes, Annotation{december(day, day), "n"})
	}
	page := drawWith(t, Line(overTime(100, 1)), Annotations{}, notes...)
	expectTexts(t, page, ".note-flag title", "1 Dec 2026: n\n1 Dec 2026: n\n3 more notes", "8 Dec 2026: n")
	expect(t, page, ".note-spans line", "x1", "0.5%", "1.5%", "3.5%", "6.5%", "7.5%")
	expectTexts(t, page, ".annotations > ul .note-number", "1", "1", "1")
	expectTexts(t, page, ".annotations details .note-number", "1", "1", "2")
}

func TestNotesOfAnEarlierPeriodAreToldApart(t *testing.T) {
	c, earlier := overTime(4, 1), Series{Earlier: true}
	for day := -1; day <= 2; day++ {
		earlier.Points = append(earlier.Points, Point{Value: new(1.0), Days: december(day, day)})
	}
	c.Series = append(c.Series, earlier)
	page := drawWith(t, Line(c), Annotations{}, Annotation{december(-1, -1), "then"}, Annotation{december(2, 2), "in both"})
	expectTexts(t, page, ".note-flag.of-earlier title", "29 Nov 2026, in the earlier period: then")
	expect(t, page, ".note-spans line", "x1", "12.5%", "37.5%")
	expectTexts(t, page, ".mark.earlier title", "Note: then", "", "", "Note: in both")
}

func TestOnlyAWriterIsOfferedNotesWhereThereAreNone(t *testing.T) {
	reader, writer := Annotations{URL: "/notes"}, Annotations{URL: "/notes", MayAdd: true}
	days, note := overTime(2, 1), Annotation{december(1, 1), "n"}
	expectTexts(t, drawWith(t, Line(days), reader), ".annotations")
	expectTexts(t, drawWith(t, Line(days), reader, note), ".annotations a", "All notes")
	expectTexts(t, drawWith(t, Line(days), writer), ".annotations", "Add a note")
	days.Slots = make([]Slot, 2)
	expectTexts(t, drawWith(t, Line(days), writer, note), ".annotations")
}
