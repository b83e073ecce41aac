package web_test

import "testing"

func TestUserPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const signin = ".user-event:has(h2:contains(signin)) "
	s.play(t, []scenario{
		{"no id yet", "/user", 200, shown{".blank h2": "Look up a user", "[role=alert]": ""}},
		{"a streak that stands", "/user?id=1", 200, shown{
			".answer": "User 1 was first seen on 7 Dec 2037 and last seen on 10 Dec 2037.", ".user-event h2": "register | signin",
			signin + "dd": "4 days | 4 days | 4 days", ".profile dd": "北京 | vip",
		}},
		{"a streak that ended", "/user?id=3", 200, shown{
			signin + "dd": "2 days | 0 days | 2 days", signin + ".did": "Mon 7 Dec 2037 | Tue 8 Dec 2037",
			signin + "td:nth-of-type(7)": "Mon 7 Dec 2037",
		}},
		{"a quiet range", "/user?id=4&from=2037-12-09", 200, shown{".answer": "User 4 was first and last seen on 7 Dec 2037. They have no events in this range.", ".profile dd": "none"}},
		{"a range that ends earlier", "/user?id=1&to=2037-12-08", 200, shown{
			".answer": "User 1 was first seen on 7 Dec 2037 and last seen on 10 Dec 2037. Their last event in this range was on 8 Dec 2037.",
		}},
		{"days to come", "/user?id=1&to=2037-12", 200, shown{".notes li:contains('not come')": "The range runs to 2037-12-31, which has not come yet, so the answer is that of today."}},
		{"a pasted id", "/user?id=%E2%80%8B+1%09", 200, shown{"#id": "1"}},
		{"an unknown id", "/user?id=01", 404, shown{"#id": "01", "#id-mistake": `User id: nothing is stored of a user with the id "01"`}},
	})
	s.evict(t, "*:day:2037-12-08:signin")
	s.play(t, []scenario{{"a lost day", "/user?id=1", 200, shown{
		signin + "td.missing": "Tue 8 Dec 2037: the data is missing", signin + "dd": "3 days | 2 days | 2 days",
	}}})
}

func TestUserPageSaysHowTheLastStreakEnded(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, day := range []string{"01", "02", "03"} {
		s.record(t, "signin", "2037-12-"+day, "away", "reader", "twice")
	}
	s.record(t, "read", "2037-12-04", "reader")
	for _, day := range []string{"05", "06", "07", "08"} {
		s.record(t, "signin", "2037-12-"+day, "twice")
	}
	for _, day := range []string{"07", "08", "09"} {
		s.record(t, "signin", "2037-12-"+day, "standing")
	}
	s.record(t, "signin", "2037-12-04", "short")
	s.record(t, "signin", "2037-12-05", "short")
	const first, nothing = "The last streak to end ran for 3 days, 1 – 3 Dec 2037. It broke on Fri 4 Dec 2037: ", "nothing at all was recorded for this user that day."
	s.play(t, []scenario{
		{"away", "/user?id=away", 200, shown{".broken": first + nothing}},
		{"there, but no sign-in", "/user?id=reader", 200, shown{".broken": first + "that day has read for this user, but no signin."}},
		{"some names only", "/user?id=reader&containing=sign", 200, shown{".broken": first + "none of the names that were looked at has this user that day."}},
		{"the later of two", "/user?id=twice", 200, shown{".broken": "The last streak to end ran for 4 days, 5 – 8 Dec 2037. It broke on Wed 9 Dec 2037: " + nothing}},
		{"today is not over", "/user?id=standing", 200, shown{".broken": ""}},
		{"the range ends first", "/user?id=away&from=2037-12-01&to=2037-12-03", 200, shown{".broken": ""}},
		{"two days are no streak", "/user?id=short", 200, shown{".broken": ""}},
		{"the range begins within it", "/user?id=twice&from=2037-12-06", 200, shown{
			".broken": "The last streak to end ran for at least 3 days, 6 – 8 Dec 2037. It broke on Wed 9 Dec 2037: " + nothing,
		}},
	})
	s.evict(t, "*:day:2037-12-04:signin")
	s.play(t, []scenario{{"a lost day", "/user?id=away", 200, shown{".broken": first + "the data of that day has expired or been lost, for every user."}}})
}
