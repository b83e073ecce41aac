package web_test

import "testing"

func TestPagesNameTheDaysThatTheyCompareWith(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "signin", "2036-12-09", "1")
	s.record(t, "signin", "2037-12-02", "1", "2", "3", "4")
	const day, against = "&from=yesterday&to=yesterday&compare=", ".asked [data-term=against] dd"
	for _, page := range []string{"/trend?q=signin", "/breakdown?q=signin&by=city", "/overview?q=signin", "/metric?m=users(signin)"} {
		s.play(t, []scenario{
			{"last week on " + page, page + day + "week", 200, shown{against: "2 Dec 2037", "#compare [selected]": "last week"}},
			{"last year on " + page, page + day + "year", 200, shown{against: "9 Dec 2036"}},
			{"a day on " + page, page + day + "2037-12-07", 200, shown{against: "7 Dec 2037", "#compare [selected]": "from a day…"}},
			{"a later day on " + page, page + day + "today", 400, shown{"[name='compare.day'][aria-invalid]": "today"}},
		})
		s.leadsToItsUsers(t, page+day+"week")
	}
}
