package report_test

import (
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
)

// start is noon on Friday 2026-12-25 in the store's zone.
var start = time.Date(2026, 12, 25, 4, 0, 0, 0, time.UTC)

// team is a store in Shanghai where 1, 2 and 3 users signed in on the three days before start.
type team struct {
	*report.Reports
	t       *testing.T
	service *service.Service
	redis   *redistest.Redis
	prefix  string
	now     time.Time
}

func newTeam(t *testing.T, redis *redistest.Redis) *team {
	m := &team{t: t, redis: redis, prefix: strings.ReplaceAll(t.Name(), "/", "-"), now: start}
	m.service = open(t, redis.URL, m.prefix, m.clock)
	m.Reports = report.New(m.service)
	m.signIn("2026-12-22", "1")
	m.signIn("2026-12-23", "1", "2")
	m.signIn("2026-12-24", "1", "2", "张三")
	return m
}

func (m *team) clock() time.Time { return m.now }

func open(t *testing.T, url, prefix string, now func() time.Time) *service.Service {
	t.Helper()
	svc, err := service.Open(t.Context(), service.Config{Redis: url, Prefix: prefix, Timezone: "Asia/Shanghai", Now: now})
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

// another is a second server on the same store.
func (m *team) another() *report.Reports {
	return report.New(open(m.t, m.redis.URL, m.prefix, m.clock))
}

func (m *team) signIn(day string, users ...service.UserID) {
	m.t.Helper()
	for _, user := range users {
		_, err := m.service.Record(m.t.Context(), service.Event{Event: "signin", User: user, Time: day})
		must(m.t, err)
	}
}

// yesterday defines a report of yesterday's sign-ins.
func yesterday(title string) report.Definition {
	return report.Definition{Heading: report.Heading{Title: title}, Analysis: "count", Params: "q=signin&to=yesterday"}
}

func (m *team) save(definition report.Definition) report.Report {
	m.t.Helper()
	saved, err := m.Create(m.t.Context(), "ada", definition)
	must(m.t, err)
	return saved
}

func (m *team) share(id string, sharing report.Sharing) report.Link {
	m.t.Helper()
	link, err := m.Share(m.t.Context(), "ada", report.Subject{Kind: report.ReportKind, ID: id}, sharing)
	must(m.t, err)
	return link
}

func (m *team) exists(key string) bool {
	m.t.Helper()
	n, err := m.redis.Client.Exists(m.t.Context(), m.prefix+":"+key).Result()
	must(m.t, err)
	return n == 1
}

// counted is the number in the answer of a count, or -1 if it is unknown.
func counted(t *testing.T, answer report.Answer) int64 {
	t.Helper()
	if answer.Failure != nil {
		t.Fatal(answer.Failure)
	}
	if count := answer.Result.(*service.CountResult).Count; count != nil {
		return *count
	}
	return -1
}

// onBoth plays each case in a store of its own, on a single server and on a Cluster.
func onBoth(t *testing.T, cases map[string]func(*testing.T, *team)) {
	for kind, redis := range map[string]*redistest.Redis{"single": redistest.Single(t), "cluster": redistest.Cluster(t)} {
		for name, play := range cases {
			t.Run(kind+"/"+name, func(t *testing.T) { play(t, newTeam(t, redis)) })
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectFault(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want %s with %q", err, code, words)
	}
}
