package web_test

import "testing"

func TestPagesNameTheEarlierRange(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "signin", "2036-12-08", "1", "3")
	s.record(t, "signin", "2037-12-01", "1", "2", "3", "4")
	const day, chosen, against = "&from=2037-12-08&to=2037-12-08", "#compare [selected]", "[data-term=against] dd"
	s.play(t, []scenario{
		{"a trend against last year", "/trend?compare=year" + day, 200, shown{
			chosen: "last year", against: "8 Dec 2036",
			"#points thead th": "Period | Against | signin | signin, a year before",
			"#points td":       "Mon 8 Dec 2036 | 5 | 2",
			"a.earlier title":  "Mon 8 Dec 2036 2 users signin, a year before",
			".legend li":       "signin | 8 Dec 2036",
		}},
		{"none is the menu's first choice", "/trend?compare=none" + day, 200, shown{chosen: "nothing", against: ""}},
		{"the date field gives the day", "/trend?compare=2037-12-07&compare.day=2037年12月1日" + day, 200, shown{
			chosen: "from a day…", against: "1 Dec 2037", "[name='compare.day']": "2037年12月1日",
		}},
		{"but only beside its choice", "/trend?compare=year&compare.day=2037-12-01" + day, 200, shown{against: "8 Dec 2036"}},
		{"a day that is not earlier", "/breakdown?by=city&compare=2037-12-09" + day, 400, shown{
			"input[aria-invalid]": "2037-12-09", ".alert": "",
			".mistake": "First day to compare with: the other range must begin before this one, which begins on 2037-12-08; 2037-12-09 is not earlier",
		}},
		{"a breakdown against last week", "/breakdown?q=signin&by=city&compare=week" + day, 200, shown{
			"#changes thead th": "city | 1 Dec 2037 | 8 Dec 2037 | Change",
		}},
		{"an overview", "/?q=signin&compare=year" + day, 200, shown{
			".range-change": "+150.0% against 8 Dec 2036: 2", "#days .earlier a": "2", ".legend li": "signin | 8 Dec 2036",
		}},
		{"a metric", "/metric?m=users(signin)&compare=year" + day, 200, shown{".stat p": "+150.0% against 8 Dec 2036: 2"}},
		{"a metric's usual changes", "/metric?m=users(signin)&compare=previous" + day, 200, shown{chosen: "the previous period", against: ""}},
	})
}
