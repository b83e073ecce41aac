package web_test

import "testing"

func TestUserPage(t *testing.T) {
	s := shop(t)
	const signin = ".user-event:has(h2:contains(signin)) "
	s.play(t, []scenario{
		{"no id yet", "/user", 200, shown{".blank h2": "Look up a user", "[role=alert]": ""}},
		{"a streak that stands", "/user?id=1", 200, shown{
			".answer": "User 1 was last seen on 10 Dec 2037.", ".user-event h2": "register | signin",
			signin + "dd": "4 days | 4 days | 4 days", ".profile dd": "北京 | vip",
		}},
		{"a streak that ended", "/user?id=3", 200, shown{
			signin + "dd": "2 days | 0 days | 2 days", signin + ".did": "Mon 7 Dec 2037 | Tue 8 Dec 2037",
			signin + "td:nth-of-type(7)": "Mon 7 Dec 2037",
		}},
		{"a quiet range", "/user?id=4&from=2037-12-09", 200, shown{".answer": "User 4 has no events in this range.", ".profile dd": "none"}},
		{"an unknown id", "/user?id=01", 404, shown{"#id": "01", "#id-mistake": `User id: nothing is stored of a user with the id "01"`}},
	})
	s.evict(t, "*:day:2037-12-08:signin")
	s.play(t, []scenario{{"a lost day", "/user?id=1", 200, shown{
		signin + "td.missing": "Tue 8 Dec 2037: the data is missing", signin + "dd": "3 days | 2 days | 2 days",
	}}})
}
