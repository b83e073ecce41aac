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
