package web_test

import (
	"fmt"
	"testing"

	"rollcall/service"
)

func TestUserPageDrawsOnlyTheLatestOfManyEvents(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "e00", "2037-12-01", "1")
	s.record(t, "e00", "2037-12-02", "1")
	var events []service.Event
	for n := range 50 {
		events = append(events, service.Event{Event: fmt.Sprintf("e%02d", n+1), User: "1"})
	}
	_, err := s.service.Record(t.Context(), events...)
	must(t, err)
	page := s.page(t, "/user?id=1", 200)
	if drawn, listed := page.Find(".user-event").Length(), words(page.Find("#other-events tbody tr > *")); drawn != 50 || listed != "e00 | 2 Dec 2037 | 2 | 0 | 2" {
		t.Errorf("%d events are drawn, and the table has %q", drawn, listed)
	}
}

func TestUserPageLooksAtABoundedNumberOfNames(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "signin", "2037-12-01", "1")
	var events []service.Event
	for n := range 502 {
		events = append(events, service.Event{Event: fmt.Sprintf("page:%03d", n), User: "1", Time: "2037-11-01"})
	}
	_, err := s.service.Record(t.Context(), events...)
	must(t, err)
	const seen = "1 was first seen on 1 Nov 2037 and last seen on 1 Dec 2037."
	page := s.page(t, "/user?id=1", 200)
	if listed := page.Find("#other-events tbody tr").Length(); listed != 100 {
		t.Errorf("%d events are listed, want 100", listed)
	}
	s.play(t, []scenario{
		{"a large family comes last", "/user?id=1", 200, shown{
			".answer":  "Among the names that were looked at, user " + seen,
			"#skipped": "The store has 3 more names that this page did not look at. Search for a part of a name, or look at them all, which takes longer.",
		}},
		{"all of them", page.Find("#skipped a").AttrOr("href", ""), 200, shown{".answer": "User " + seen, "#skipped": ""}},
		{"some of them", "/user?id=1&containing=E:501", 200, shown{".user-event h2": "page:501", "#skipped": ""}},
	})
	if lines := s.csvLines(t, "/user?id=1&containing=page"); len(lines) < 503 {
		t.Errorf("the CSV has %d lines, want one for each of 502 events", len(lines))
	}
}
