package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/analysis"
	"rollcall/views/ui"
)

// productPage is the nth of many long names, all of one length, that need quotes.
func productPage(n int) string {
	return fmt.Sprintf("page:/products/Wireless 降噪耳机 in many colours %04d", n)
}

// crowd adds a product page and a value of the dimension store for each number in a range. Each has one user of its own.
func (s *site) crowd(t *testing.T, from, to int) {
	t.Helper()
	batch, err := s.service.NewBatch(t.Context())
	must(t, err)
	for n := from; n < to; n++ {
		user := strconv.Itoa(1000 + n)
		must(t, batch.AddDay(productPage(n), user, period.DayOf(now)-1))
		must(t, batch.SetValue("store", user, fmt.Sprintf("门店 %04d", n)))
	}
	must(t, batch.Commit(t.Context(), nil))
}

// pageCost is the bytes of a page, and the commands and bytes of Redis that it took.
type pageCost struct{ size, commands, read int }

// cost loads a page twice, and measures the second time.
func (s *site) cost(t *testing.T, target string) pageCost {
	t.Helper()
	stats := func() (commands, read int) {
		info := s.redis.Client.InfoMap(t.Context(), "stats")
		commands, err := strconv.Atoi(info.Item("Stats", "total_commands_processed"))
		must(t, err)
		read, err = strconv.Atoi(info.Item("Stats", "total_net_output_bytes"))
		must(t, err)
		return commands, read
	}
	s.get(t, target)
	commandsBefore, readBefore := stats()
	answer := s.get(t, target)
	commands, read := stats()
	if answer.Code != http.StatusOK {
		t.Fatalf("GET %s: status %d", target, answer.Code)
	}
	return pageCost{answer.Body.Len(), commands - commandsBefore, read - readBefore}
}

func TestPagesDoNotGrowWithNamesThatTheyDoNotShow(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.crowd(t, 0, 300)
	targets := []string{
		"/", "/data", "/data?match=wireless", "/data/name?name=signin", "/calculator", "/audiences",
		"/audience?" + url.Values{"q": {`store in ("门店 0001", "门店 0002") and "` + productPage(7) + `"`}}.Encode(),
		"/choices?menu=set&text=0", s.upload(t, "user_id,date,event\n1,2037-12-01,signin\n"),
	}
	for _, v := range analysis.Views() {
		if v.Name == "drivers" { // which otherwise tries every event
			targets = append(targets, v.Section.Path+"?event=signin")
		} else {
			targets = append(targets, v.Section.Path)
		}
	}
	s.play(t, []scenario{{"the audit sums up the smaller families", "/memory", http.StatusOK, shown{"tr.smaller th": "256 more The download lists each."}}})
	few := map[string]pageCost{}
	for _, target := range targets {
		few[target] = s.cost(t, target)
	}
	s.crowd(t, 300, 1500)
	for _, target := range targets {
		// Counts get more digits, and the dimension more slices. Each name alone would add 60 bytes and a command.
		if many := s.cost(t, target); many.size > few[target].size+1000 || many.commands > few[target].commands+10 || many.read > few[target].read+3000 {
			t.Errorf("%s costs %+v with 1,500 names and values, and %+v with 300", target, many, few[target])
		}
	}
}

func (s *site) search(t *testing.T, params url.Values) (found ui.Reply, values []string) {
	t.Helper()
	answer := s.get(t, "/choices?"+params.Encode())
	must(t, json.Unmarshal(answer.Body.Bytes(), &found))
	for _, group := range found.Groups {
		for _, option := range group.Options {
			values = append(values, option.Value)
		}
	}
	return found, values
}

func TestPickersSearch(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.crowd(t, 0, 150)
	quoted := `"` + productPage(123) + `"`
	for _, c := range []struct {
		menu, text, chosen string
		want               []string
	}{
		{"event", "ＷＩＲＥＬＥＳＳ 耳机 0123", "", []string{quoted}},
		{"event", quoted, "", []string{quoted}},
		{"event", "vip", "", nil},
		{"event-name", "0123", "", []string{productPage(123)}},
		{"start", "sign", "", []string{"signin", "first(signin)"}},
		{"users", "page:*", "", []string{"page:*"}},
		{"addition", "cit", "", []string{"name:city"}},
		{"addition", "any of", "", []string{"any"}},
		{"value", "店 0123", "", []string{"门店 0123"}},
		{"filter", "york", "", []string{`city = "New York"`}},
		{"filter", "city = ", "", []string{"city = 北京", `city = "New York"`}},
		{"filter", "0123", `store = "门店 0001"`, []string{`store = "门店 0123"`, `store in ("门店 0001", "门店 0123")`}},
		{"filter", "city=北京", "", []string{"city = 北京"}},
	} {
		_, got := s.search(t, url.Values{"menu": {c.menu}, "text": {c.text}, "chosen": {c.chosen}, "dimension": {"store"}})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("searching %s for %q (-want +got):\n%s", c.menu, c.text, diff)
		}
	}
	if found, values := s.search(t, url.Values{"menu": {"event"}, "text": {"s"}}); len(values) != 20 || found.Best != "signin" || !strings.HasPrefix(found.Status, "There are more") {
		t.Errorf("a wide search gives %d choices, the best %q, and says %q", len(values), found.Best, found.Status)
	}
	for _, target := range []string{"/choices?menu=other", "/choices?menu=event&text=" + strings.Repeat("a", 1001)} {
		s.page(t, target, http.StatusBadRequest)
	}

	// A deletion and a write leave the number of names as it was.
	must(t, s.service.Delete(t.Context(), productPage(123)))
	s.crowd(t, 9123, 9124)
	if _, got := s.search(t, url.Values{"menu": {"set"}, "text": {"123"}}); !cmp.Equal(got, []string{`"` + productPage(9123) + `"`, `store = "门店 0123"`, `store = "门店 9123"`}) {
		t.Errorf("after a deletion and a write, the search finds %q", got)
	}
}

func TestALargeStoreHasPickers(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.crowd(t, 0, 150)
	// Only the last two of these, by name, tell when the family's days began and ended.
	for n := range 20 {
		s.record(t, fmt.Sprintf("a campaign that ended long ago and has a long name for it:%02d", n), "2037-10-10", "1")
	}
	s.record(t, "a campaign that ended long ago and has a long name for it:98", "2037-10-01", "1")
	s.record(t, "a campaign that ended long ago and has a long name for it:99", "2037-10-20", "1")
	family, name := `"a campaign that ended long ago and has a long name for it:"*`, productPage(123)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "campaigners", Query: family}))
	add := func(choice string) string {
		return "/audience?" + url.Values{"row.verb": {"all"}, "row.add": {choice}}.Encode()
	}
	days := shown{".asked [data-term=dates] dd": dates.Days(period.Range{From: period.DayOf(now) - 70, To: period.DayOf(now) - 51}).String()}
	s.play(t, []scenario{
		{"a first question", "/funnel", http.StatusOK, shown{".funnel-steps .picker input": "register | signin | "}},
		{"a short list stays a menu", "/trend?by=city", http.StatusOK, shown{"select#by option[selected]": "city"}},
		{"the days of a family", "/trend?q=" + url.QueryEscape(family), http.StatusOK, days},
		{"the days of an audience", "/trend?q=campaigners", http.StatusOK, days},
		{"a picked condition", add("name:" + name), http.StatusOK, shown{".picker [name='row1.name']": name, "#answer .stat-value": "1"}},
		{"a typed name", add(name), http.StatusOK, shown{".picker [name='row1.name']": name}},
		{"a typed query", add("vip and city = 北京"), http.StatusOK, shown{"#answer .stat-value": "1"}},
		{"a dimension with many values", add("name:store"), http.StatusOK, shown{".picker [name='row1.value']": "门店 0000 | "}},
	})
}

func TestAFilterTakesSeveralValuesFromItsMenu(t *testing.T) {
	t.Parallel()
	const both = `city in (北京, "New York")`
	shop(t).play(t, []scenario{
		{"one value", "/trend?where=" + url.QueryEscape("city = 北京"), http.StatusOK, shown{"#where [label='Add a value'] option": both}},
		{"two values", "/trend?where=" + url.QueryEscape(both), http.StatusOK, shown{
			"#where option[selected]": both, "#where [label='Take a value out'] option": `city = "New York" | city = 北京`,
		}},
	})
}
