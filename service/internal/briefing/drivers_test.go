package briefing_test

import (
	"strconv"
	"testing"

	"rollcall/locale"
	"rollcall/service"
)

func TestDriversAreSentWithTheirCaveat(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var events []service.Event
	for _, e := range []struct {
		name, day string
		from, to  int
	}{{"register", "2026-12-10", 101, 200}, {"follow", "2026-12-12", 111, 150}, {"crash", "2026-12-16", 139, 178}, {"signin", "2026-12-17", 101, 140}} {
		for id := e.from; id <= e.to; id++ {
			events = append(events, service.Event{Event: e.name, User: service.UserID(strconv.Itoa(id)), Time: e.day})
		}
	}
	_, err := s.service.Record(t.Context(), events...)
	must(t, err)
	const question = "drivers?start=register&return=signin"
	s.expect(t, question, "Came back on day 7 40.0% complete",
		"With follow 75.0% complete", "Without follow 16.7% complete", "With crash 5.0% complete", "Without crash 63.3% complete")
	if note := s.ask(t, s.save(t, "Drivers", question)).Letter(locale.English, "").Sections[0].Note; note != service.DriversCauseNote {
		t.Errorf("the note is %q", note)
	}
}
