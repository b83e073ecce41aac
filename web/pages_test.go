package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/web"
)

var pages = append(analysisPages(false), "/audiences", "/data", "/memory")

func TestPagesAnswer(t *testing.T) {
	t.Parallel()
	shop(t).play(t, []scenario{
		{"overview opens on sign-ins", "/", 200, shown{
			"#q [selected]":                           "signin",
			".stat-value":                             "2 | 6 | 6",
			"#range-users strong":                     "6 users",
			"#days tbody tr:nth-child(-n+5) .number":  "1 | 2 | 5 | 4 | 0",
			"#days [data-period='2037-12-10'] .badge": "Partial",
			"#range-users":                            "6 users in the whole range, each counted once. Partial",
			".stat:first-child > *":                   "Yesterday, Wed 9 Dec 2037 | 2 | −60.0% against 8 Dec 2037: 5",
			".stat:nth-child(2) p":                    "Not compared with 30 Nov – 2 Dec 2037: the data does not reach back that far.",
			".under-way > span":                       "Today so far: 1 Partial | This week so far: 6 Partial | This month so far: 6 Partial",
			".presets [aria-current]":                 "30 days",
		}},
		{"overview of a typed query", "/?q=signin+and+vip&from=2037-12-09&to=2037-12-11", 200, shown{
			"input#q":             "signin and vip",
			"#days tbody .number": "– | 1 | 1",
			"#days .badge":        "Not yet | Partial",
			"#days a":             "Thu 10 Dec 2037 | Wed 9 Dec 2037",
		}},
		{"retention opens on new users", "/retention", 200, shown{
			"#start [selected], #return [selected]":      "did register | signin",
			"[data-period='2037-12-07'] th small":        "4 users",
			"[data-period='2037-12-07'] .count":          "4 | 3 | 1 | 1",
			"[data-period='2037-12-08'] .count":          "2 | 1 | 0",
			"[data-period='2037-12-07'] .partial .count": "1",
			".answer":                  "Of the users who did register, 66.7% came back to signin on day 1 and 25.0% on day 2.",
			".heat tr:nth-child(2) th": "2037-12-07 4 users",
		}},
		{"retention keeps the empty cohorts that were asked for", "/retention?from=2037-12-06&to=2037-12-07", 200, shown{
			"[data-period] th small": "0 users | 4 users",
		}},
		{"retention from its menus", "/retention?start=first(signin)&from=2037-12-08&to=2037-12-08&periods=1", 200, shown{
			"#start [selected]": "first did signin",
			".heat .count":      "2 | 1",
		}},
		{"retention that menus cannot say", "/retention?start=register+and+vip&return=signin&unit=week&periods=0&from=today", 200, shown{
			"input#start":    "register and vip",
			".heat thead th": "Cohort | Week 0",
			".heat .count":   "2",
		}},
		{"audience opens on recent users", "/audience", 200, shown{
			"#q":                  "signin[last 7d]",
			"#answer .stat-value": "6",
			"#range, #from":       "",
		}},
		{"a streak is worded by its last day", "/audience?q=streak(signin[yesterday])>=2", 200, shown{"[name$='.period'] [selected]": "up to yesterday"}},
		{"audience over a range", "/audience?q=signin&from=2037-12-09", 200, shown{"#range": "9 – 10 Dec 2037", "#from": "2037-12-09"}},
		{"audience from a query", "/audience?" + url.Values{"q": {"signin[yesterday] and city = 北京 and not vip"}}.Encode(), 200, shown{
			".condition [selected]": "did | signin | at least once | yesterday | is | 北京 | or… | lack the tag | vip",
			"#answer .stat-value":   "1",
			"#share":                "16.7% of all 6 users",
		}},
		{"audience from its menus", "/audience?row.verb=all&row1.verb=is&row1.name=city&row1.value=New+York&row.add=name:vip", 200, shown{
			"#q":                  `city = "New York" and vip`,
			"#answer .stat-value": "1",
		}},
		{"audience of either", "/audience?q=vip+or+signin[yesterday]", 200, shown{
			"[name='row.verb'] [selected]": "any",
			"#answer .stat-value":          "3",
		}},
		{"memory of one name", "/memory?match=*day:*:signin", 200, shown{
			"#groups tr[data-name=signin] .badge":          "event",
			"#groups tr[data-name=signin] td:nth-child(4)": "4",
			"#groups tr[data-name=register]":               "",
		}},
		{"memory of nothing", "/memory?match=*absent", 200, shown{
			".card-foot": "No key matches this pattern. A * stands for any text.",
		}},
		{"no such page", "/nowhere", 404, shown{"[role=alert]": "There is nothing at /nowhere."}},
	})
}

func TestMistakesStandBesideTheirField(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, c := range []struct{ path, field, typed, marked, says string }{
		{"/", "q", "vip and sigin", "sigin", "signin"},
		{"/", "from", "last tuesday", "", "last tuesday"},
		{"/", "where", "city = 北亰", "北亰", "北京"},
		{"/retention", "start", "first(registr)", "registr", "register"},
		{"/retention", "return", "signin and", "…", ""},
		{"/retention", "periods", "ten", "", "ten"},
		{"/retention", "to", "2037-02-30", "", "2037-02-30"},
		{"/audience", "q", "city = 北京 and vipp", "vipp", "vip"},
	} {
		t.Run(c.path+" "+c.field, func(t *testing.T) {
			page := s.page(t, c.path+"?"+url.Values{c.field: {c.typed}}.Encode(), http.StatusBadRequest)
			field := page.Find("#" + c.field + "[aria-invalid]")
			if got := words(field); got != c.typed {
				t.Errorf("the field at fault holds %q, want %q", got, c.typed)
			}
			mistake := page.Find("#" + field.AttrOr("aria-describedby", "none"))
			if got := words(mistake.Find("p")); got == "" || !strings.Contains(got, c.says) {
				t.Errorf("the message is %q, want one with %q", got, c.says)
			}
			if got := words(mistake.Find("mark")); got != c.marked {
				t.Errorf("%q is marked, want %q", got, c.marked)
			}
		})
	}
}

func TestEveryNumberOpensItsUsers(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, c := range []struct{ target, number string }{
		{"/?from=2037-12-06&where=vip", ".stat a, .under-way a, #days tbody .number"},
		{"/retention?start=first(signin)&from=2037-12-07&where=city+%3D+北京", ".heat .count"},
		{"/retention?start=register&return=signin&unit=week&from=today", ".heat .count"},
	} {
		numbers := s.page(t, c.target, http.StatusOK).Find(c.number)
		if numbers.Length() == 0 {
			t.Fatalf("%s has no %s", c.target, c.number)
		}
		for _, number := range numbers.EachIter() {
			link := number.Closest("a")
			if link.Length() == 0 {
				link = number.Parent().Find("a")
			}
			href := link.AttrOr("href", "")
			if got := words(s.page(t, href, http.StatusOK).Find("#answer .stat-value")); got != words(number) {
				t.Errorf("%s on %s leads to %s, which counts %s", words(number), c.target, href, got)
			}
		}
	}
}

func TestOldDataOpensOnItsOwnDays(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "play", "2016-04-27", "a", "b")
	s.record(t, "play", "2016-04-28", "a", "c", "d")
	const notice = "The data ends on 28 Apr 2016, so the range ends there too."
	s.play(t, []scenario{
		{"overview", "/", 200, shown{"#days tbody .number": "3 | 2", ".notice": notice}},
		{"overview from a day", "/?from=2016-04-28", 200, shown{"#days tbody .number": "3", ".notice": notice}},
		{"overview after the data", "/?from=yesterday", 200, shown{"#days tbody .number": "0 | 0", ".notice": ""}},
		{"retention", "/retention", 200, shown{"[data-period] th small": "2 users | 2 users", ".notice": notice}},
		{"audience", "/audience", 200, shown{"#answer .stat-value": "4", ".notice": notice}},
	})
}

func TestStartOfTheDataIsNotGrowth(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "play", "2016-03-02", "a")
	s.record(t, "play", "2016-04-04", "a", "b")
	s.record(t, "play", "2016-04-05", "a", "b", "c")
	s.play(t, []scenario{{"the day is compared, the month is not", "/", 200, shown{".stat p strong": "+50.0%"}}})
}

func TestLostDayIsNotShownAsZero(t *testing.T) {
	t.Parallel()
	s := shop(t)
	keys, err := s.redis.Client.Keys(t.Context(), "*:day:2037-12-09:signin").Result()
	must(t, err)
	must(t, s.redis.Client.Del(t.Context(), keys...).Err())
	s.play(t, []scenario{
		{"overview", "/?from=2037-12-08", 200, shown{
			"#days tbody .number": "1 | – | 5",
			"#days .badge":        "Partial | Missing",
			".chart .gap title":   "Wed 9 Dec 2037 Missing",
		}},
		{"retention", "/retention?from=2037-12-07&to=2037-12-07&periods=2", 200, shown{
			".heat .count":             "4 | 3",
			".heat td.missing .unseen": "Missing",
			".mean td":                 "100% | 75.0% | –",
		}},
	})
}

func TestEmptyStoreSaysWhatToDo(t *testing.T) {
	t.Parallel()
	steps := shown{"#ways h3": "A file | An SDK or the API | A database or Kafka | Keys already in Redis"}
	emptySite(t).play(t, []scenario{
		{"overview", "/", 200, steps},
		{"trend", "/trend", 200, steps},
		{"retention", "/retention", 200, steps},
		{"audience", "/audience", 200, steps},
		{"memory", "/memory", 200, steps},
	})
}

func TestEveryPageHasTheShell(t *testing.T) {
	t.Parallel()
	s := shop(t)
	demo := &site{Server: web.New(web.Config{Service: s.service, Demo: true})}
	for _, path := range pages {
		page := s.page(t, path, http.StatusOK)
		if got, want := words(page.Find(".zone")), "10 Dec 12:00 · Asia/Shanghai"; got != want {
			t.Errorf("%s shows the time %q, want %q", path, got, want)
		}
		if got := page.Find("#navigation [aria-current]").AttrOr("href", ""); got != path {
			t.Errorf("%s marks %q in the navigation", path, got)
		}
		if n := page.Find("style, [style], script:not([src])").Length(); n > 0 {
			t.Errorf("%s has %d inline styles or scripts, which its policy forbids", path, n)
		}
		if page.Find(".banner").Length() != 0 || demo.page(t, path, http.StatusOK).Find(".banner").Length() != 1 {
			t.Errorf("%s must have the banner in the demo, and only there", path)
		}
		page.Find("#navigation a, link, script, a.csv").Each(func(_ int, element *goquery.Selection) {
			target := element.AttrOr("href", element.AttrOr("src", ""))
			if status := s.get(t, target).Code; status != http.StatusOK {
				t.Errorf("%s refers to %s, which answers %d", path, target, status)
			}
		})
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	const event, value = `<b>签到</b> "a" & b`, `<i>x</i>, 'y' and z`
	s := emptySite(t)
	s.record(t, event, "", "1", "2")
	s.set(t, "plan", value, "1")
	menus := url.Values{"row.verb": {"all"}, "row1.verb": {"did"}, "row1.name": {event}, "row.add": {"name:plan"}}
	s.play(t, []scenario{
		{"overview", "/", 200, shown{"b": "", "#q [selected]": event, ".stat-value": "2 | 2 | 2"}},
		{"trend", "/trend?by=plan", 200, shown{"b, i": "", "#points thead th": "Period | " + value + " | (no value)"}},
		{"retention", "/retention", 200, shown{"b": "", "#start [selected]": "first did " + event, ".heat tr:last-child .count": "2"}},
		{"audience", "/audience?" + menus.Encode(), 200, shown{
			"b, i":                  "",
			".condition [selected]": "did | " + event + " | at least once | in the date range | is | " + value + " | or…",
			"#answer .stat-value":   "1",
		}},
		{"memory", "/memory", 200, shown{"b": ""}},
	})
}

func TestPagesOpenOnTheSignInWithTheMostDays(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "login", "2037-12-10", "1")
	s.play(t, []scenario{{"overview", "/", 200, shown{"select#q [selected]": "signin"}}})
}
