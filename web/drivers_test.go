package web_test

import (
	"strconv"
	"testing"

	"rollcall/service"
)

func TestDriversPage(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	record := func(event, day string, from, to int) {
		var events []service.Event
		for id := from; id <= to; id++ {
			events = append(events, service.Event{Event: event, User: service.UserID(strconv.Itoa(id)), Time: day})
		}
		_, err := s.service.Record(t.Context(), events...)
		must(t, err)
	}
	record("register", "2037-12-07", 1, 100)
	record("signin", "2037-12-07", 6, 45)
	record("signin", "2037-12-08", 1, 40)
	record("follow", "2037-12-07", 11, 50)
	record("crash", "2037-12-07", 39, 78)
	record("tutorial", "2037-12-07", 20, 69)
	const page = "/drivers?offset=1&from=2037-12-07"
	s.play(t, []scenario{
		{"findings", page, 200, shown{
			".answer": "follow goes most with coming back: of the users who did it before their day 1, 75.0% came back on day 1, against 16.7% of the rest. " +
				"crash goes most with leaving: 5.0% against 63.3%.",
			".lane-name": "follow | crash", ".lane-figure": "+58.3 points | −58.3 points",
			"#drivers .part small": "The return itself, only sooner | Could be chance | Too few did not do it",
			".card-aside":          service.DriversCauseNote + " Judge an experiment",
		}},
		{"only chance", page + "&event=tutorial&event=signin", 200, shown{
			".answer": "Of all the 100 users who started in 7 – 8 Dec 2037, 40.0% came back on day 1. No other event makes a difference that chance could not explain.", ".chart": "",
		}},
		{"too few", page + "&event=register", 200, shown{".left-out .count": "100 | 40 | 0 | 0"}},
		{"a young store", "/drivers", 200, shown{
			".answer": "Nobody started in 3 Nov – 2 Dec 2037. Try other days or another event, or measure sooner after the start.",
		}},
		{"too early", "/drivers?from=2037-12-07", 200, shown{
			".answer": "It is too early to tell, since day 7 is not over or not imported yet for anyone who started in these days. Choose earlier ones.",
		}},
		{"mistake", page + "&event=follow&event=folow", 400, shown{"input[aria-invalid]": "folow"}},
	})
}
