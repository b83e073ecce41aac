package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

// leadsToItsUsers follows each mark and each linked count of a page, and finds the same count.
func (s *site) leadsToItsUsers(t *testing.T, target string) {
	t.Helper()
	links := s.page(t, target, http.StatusOK).Find("a.mark, .count a, a:has(.count), .answer a, .stat-value a")
	if links.Length() == 0 {
		t.Fatalf("%s links no number", target)
	}
	for _, link := range links.EachIter() {
		text := link.Text()
		if link.Is(".mark") {
			text = strings.Split(link.Find("title").Text(), "\n")[1]
		}
		want, href := strings.Fields(text)[0], link.AttrOr("href", "")
		if got := words(s.page(t, href, http.StatusOK).Find("#answer .stat-value")); got != want {
			t.Errorf("%s on %s leads to %s, which counts %s", want, target, href, got)
		}
	}
}

// csvLines is the file behind a page's CSV link.
func (s *site) csvLines(t *testing.T, target string) []string {
	t.Helper()
	file := s.get(t, s.page(t, target, http.StatusOK).Find("a.csv").AttrOr("href", "/none")).Body.String()
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(file, "\r", "")), "\n")
}

func (s *site) loseDay(t *testing.T, event, day string) {
	t.Helper()
	keys, err := s.redis.Client.Keys(t.Context(), "*:day:"+day+":"+event).Result()
	must(t, err)
	must(t, s.redis.Client.Del(t.Context(), keys...).Err())
}

func TestBreakdownPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.set(t, "gender", "f", "1", "2", "3")
	s.set(t, "gender", "m", "5")
	s.record(t, "page:/home", "2037-12-08", "1", "2", "3")
	s.record(t, "page:/home", "2037-12-09", "1")
	s.record(t, "page:/cart", "2037-12-09", "1")
	s.play(t, []scenario{
		{"opens on the main event", "/breakdown", 200, shown{
			".answer":            "Of the 6 users counted in 11 Nov – 10 Dec 2037, the largest group is city = 北京, with 3 users or 50.0%. Partial",
			".lane-name":         "北京 | (no value) | New York",
			"#breakdown .number": "Users | Share | 3 | 50.0% | 2 | 33.3% | 1 | 16.7%",
			"#from":              "today-29d",
		}},
		{"cross table", "/breakdown?q=signin&by=city,gender&from=2037-12", 200, shown{
			"#by [selected], #by-2 [selected]":      "city | gender",
			"#breakdown thead th:not(:first-child)": "f | (no value) | m | Total",
			"#breakdown tbody th":                   "北京 | (no value) | New York",
			"#breakdown .total":                     "3 50.0% | 2 33.3% | 1 16.7% | 3 50.0% | 2 33.3% | 1 16.7% | 6 100%",
			"#breakdown td:not(.total)":             "2 33.3% | 0 | 1 16.7% | 0 | 2 33.3% | 0 | 1 16.7% | 0 | 0",
		}},
		{"family from the menu", "/breakdown?q=all&by=page:*&by=&from=2037-12", 200, shown{
			"#q [selected], #by [selected]": "page:* | each name in page:*",
			".lane-name, .lane-figure":      "page:/home | 3 | page:/cart | 1",
		}},
		{"a family keeps the query", "/breakdown?q=vip&by=page:*&from=2037-12", 200, shown{
			"[data-term=q] dd, #by [selected]": "each name in page:* | page:* and vip",
			".lane-figure":                     "2 | 1",
			"[data-term=values-on] dd":         "10 Dec 2037",
		}},
		{"names are not added up", "/breakdown?q=page:*&by=name&by=city&from=2037-12", 200, shown{"#breakdown .total": "3 100% | 1 33.3%"}},
		{"against the day before", "/breakdown?q=page:/home&by=gender&to=2037-12-09&compare=previous", 200, shown{
			".answer":               "The users went from 3 on 8 Dec 2037 to 1 on 9 Dec 2037 (−66.7%). The largest fall is in gender = f: 2 fewer (−66.7%).",
			"#changes tbody tr > *": "f | 3 | 1 | −66.7% 2 fewer",
		}},
		{"only finished days, and a value that lost all its users", "/breakdown?q=signin&by=city&from=yesterday&compare=previous", 200, shown{
			"#changes thead th":      "city | 7 Dec 2037 | 9 Dec 2037 | Change",
			"#changes tbody .change": "1 fewer | 1 fewer",
			".whole-range":           "Only the finished days are compared. All of 9 – 10 Dec 2037: 2 Partial",
		}},
		{"today is not compared", "/breakdown?q=signin&by=city&compare=previous", 200, shown{
			".unlike": "Not compared with 9 Dec 2037: the later period is not finished.", ".lane-figure": "1", "#changes": "",
		}},
		{"all is not compared with itself", "/breakdown?q=all&by=city&to=yesterday&compare=previous", 200, shown{
			".unlike": "Not compared with 8 Dec 2037: this question has no history, so it would be compared with itself.", "#changes": "",
		}},
		{"nobody", "/breakdown?q=signin&by=city&to=2037-12-01", 200, shown{".answer": "Nobody matches on 1 Dec 2037. Try other days, or another event."}},
		{"days to come", "/breakdown?q=signin&by=city&to=2037-12-20", 200, shown{".answer": "There is no data for these days yet. Choose earlier ones."}},
		{"unknown second dimension", "/breakdown?by=city&by=gendr", 400, shown{"#by-2[aria-invalid] [selected]": "gendr", "#by-2-mistake strong": "Then by:"}},
	})
	for _, target := range []string{"/breakdown?where=vip", "/breakdown?by=city&by=gender", "/breakdown?by=name", "/breakdown?by=city&to=yesterday&compare=previous", "/breakdown?by=name&by=city"} {
		s.leadsToItsUsers(t, target)
	}
	swapped := s.page(t, "/breakdown?by=city&by=gender", 200).Find("#swap").AttrOr("href", "")
	s.play(t, []scenario{{"swapped", swapped, 200, shown{"#breakdown tbody th": "f | (no value) | m"}}})
}

func TestBreakdownOfManyValuesIsWholeInTheCSV(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for i := range 120 {
		s.set(t, "town", fmt.Sprintf("<b>%d</b>", i), service.UserID(fmt.Sprint(i)))
	}
	s.set(t, "plan", "free", "1")
	const target = "/breakdown?by=town"
	page := s.page(t, target, 200)
	if bars, rows := page.Find("a.mark").Length(), page.Find("#breakdown tbody tr").Length(); bars != 15 || rows != 100 {
		t.Errorf("the page has %d bars and %d rows, want 15 and 100", bars, rows)
	}
	if got := len(s.csvLines(t, target)); got != 121 {
		t.Errorf("the CSV has %d lines, want 121", got)
	}
	s.play(t, []scenario{
		{"rows", target, 200, shown{"b": "", ".cut": "These are the 100 largest of 120 values of town. The downloads have them all."}},
		{"columns", "/breakdown?by=plan&by=town", 200, shown{"b": "", ".cut": "These are the 20 largest of 120 values of town. The downloads have them all."}},
	})
}

func TestBreakdownWithoutDimensions(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.play(t, []scenario{{"empty store", "/breakdown", 200, shown{".card h2": "No events yet"}}})
	s.record(t, "page:/home", "2016-04-27", "1", "2")
	s.play(t, []scenario{{"one event", "/breakdown", 200, shown{".card h2": "Nothing to divide by yet"}}})
	s.record(t, "page:/cart", "2016-04-28", "1")
	s.play(t, []scenario{
		{"an old family opens on its own days", "/breakdown", 200, shown{".lane-figure": "2 | 1"}},
		{"name without a family", "/breakdown?" + url.Values{"q": {"all"}, "by": {"name"}}.Encode(), 400, shown{"#by-mistake strong": "Divide by:"}},
	})
}
