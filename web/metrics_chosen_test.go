package web_test

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/web"
)

func choose(t *testing.T, texts ...string) []web.ChosenMetric {
	chosen, err := web.ChooseMetrics(texts)
	must(t, err)
	return chosen
}

var chosenSample = regexp.MustCompile(`(?m)^rollcall_metric_(?:state\{day="(\w+)",metric="(.*)",state="(\w+)"\} 1|value\{day="(\w+)",metric="(.*)"\} (.*))$`)

// chosenIn gives the state and the value of each chosen metric in a scrape, by its name and day.
func chosenIn(scraped string) map[string]string {
	found := map[string]string{}
	for _, m := range chosenSample.FindAllStringSubmatch(scraped, -1) {
		key := m[2] + m[5] + " " + m[1] + m[4]
		found[key] = strings.TrimSpace(found[key] + " " + m[3] + m[6])
	}
	return found
}

func wantChosen(t *testing.T, scraped string, want map[string]string) {
	t.Helper()
	found := chosenIn(scraped)
	for key := range want {
		if found[key] != want[key] {
			t.Errorf("%s is %q, want %q", key, found[key], want[key])
		}
	}
}

func TestBadChoicesOfMetrics(t *testing.T) {
	t.Parallel()
	for want, texts := range map[string][]string{
		"write users(signin and vip)": {"a=signin and vip"},
		"the metric is empty":         {"a="},
		"two metrics are named":       {"a=users(x)", " a =users(y)"},
		"ids or a sample":             {"users(signin and id = 5)"},
		"may not ask":                 {"a=1 + users(sample(10%, a))"},
		"give it a name":              {"=users(x)"},
		"plain text":                  {"\xff=users(x)"},
		"the limit is 32":             slices.Repeat([]string{"a"}, 33),
	} {
		if _, err := web.ChooseMetrics(texts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", texts, err, want)
		}
	}
}

func TestChosenMetricsAreForViewers(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	s.recordOrders(t)
	s.record(t, "lost", "2037-12-09", "1")
	s.loseDay(t, "lost", "2037-12-09")
	must(t, s.service.SaveFormula(t.Context(), service.Formula{Name: "客单价", Metric: "sum(order, revenue) / times(order)"}))
	must(t, s.service.SaveFormula(t.Context(), service.Formula{Name: "one", Metric: "users(signin and id = 5)"}))
	s.restart(t, web.Config{Metrics: choose(t,
		"日活=users(signin)", "客单价", "users(signin and city = 北京)", "3d=users(signin[last 3d])", "vips=users(vip)", "lost=users(lost)", "typo=users(singin)", "one",
	)})
	s.SetScrapePatience(time.Minute)
	viewer, recorder := s.bearer(t, "viewer", account.Viewer), s.bearer(t, "recorder", account.Recorder)
	s.expect(t, http.StatusOK, viewer, "GET", "/api/v1/catalog", nil) // a token's first use is written down
	if scraped := s.expect(t, http.StatusOK, recorder, "GET", "/metrics", nil).Body.String(); strings.Contains(scraped, "rollcall_metric_") {
		t.Errorf("a recorder sees %v", chosenIn(scraped))
	}
	changes := func() string {
		return s.redis.Client.InfoMap(t.Context(), "persistence").Item("Persistence", "rdb_changes_since_last_save")
	}
	before := changes()
	scraped := s.expect(t, http.StatusOK, viewer, "GET", "/metrics", nil).Body.String()
	wantChosen(t, scraped, map[string]string{
		"日活 today": "partial 1", "日活 yesterday": "complete 2",
		"客单价 today": "undefined", "客单价 yesterday": "complete 12.45",
		`users(signin and city = 北京) yesterday`: "complete 2",
		"3d today": "partial 5", "3d yesterday": "complete 6",
		"vips today": "complete 2", "vips yesterday": "missing",
		"lost yesterday": "missing", "typo today": "failed", "one yesterday": "complete 1",
	})
	if after := changes(); before == "" || after != before || !strings.Contains(scraped, "\nrollcall_redis_up 1\n") {
		t.Errorf("the changes went from %q to %q, and the metrics are:\n%s", before, after, scraped)
	}
}

func TestASlowChosenMetricHoldsUpNoOtherAndDaysMoveOn(t *testing.T) {
	t.Parallel()
	s := shop(t)
	var later atomic.Int64
	var holding atomic.Bool
	relay := s.redis.Relay(t)
	held, release := context.WithCancel(t.Context())
	relay.Before(func(command string) {
		if command == "mget" { // it reads bitmaps, which the count of one set does not need
			holding.Store(true)
			<-held.Done()
		}
	})
	svc := s.peer(t, service.Config{Redis: relay.URL, Now: func() time.Time { return now.Add(time.Duration(later.Load())) }}).service
	log, logged := fileLog(t)
	s.Server = web.New(web.Config{Service: svc, Log: log, Metrics: choose(t, "dau=users(signin and register[2037-12-07])", "quick=users(signin)", "new=users(launch)")})
	s.SetScrapePatience(time.Millisecond)
	scrape := func() string { return s.get(t, "/metrics").Body.String() }
	redistest.Await(t, "the quick metrics", func() bool {
		found := chosenIn(scrape())
		return holding.Load() && found["quick today"] == "partial 1" && found["new today"] == "failed"
	})
	wantChosen(t, scrape(), map[string]string{"dau today": "pending"})
	release()
	s.SetScrapePatience(time.Minute)
	wantChosen(t, scrape(), map[string]string{"dau today": "partial 1"})
	s.record(t, "signin", "2037-12-10", "2")
	wantChosen(t, scrape(), map[string]string{"dau today": "partial 1"}) // the reading is kept

	later.Store(int64(12*time.Hour - time.Second))
	wantChosen(t, scrape(), map[string]string{"dau today": "partial 2", "new today": "failed"})
	later.Store(int64(12 * time.Hour))
	wantChosen(t, scrape(), map[string]string{"dau today": "partial 0", "dau yesterday": "complete 2"})
	if n := strings.Count(logged(), "cannot work out a chosen metric"); n != 1 {
		t.Errorf("the failure is logged %d times", n)
	}
}
