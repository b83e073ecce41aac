// Package fault_test breaks Redis, the network and Rollcall's own process while the service
// is in use. It leaves the pages out, so that it builds quickly with the race detector.
package fault_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

func TestMain(m *testing.M) {
	if job := os.Getenv(jobVariable); job != "" {
		if err := runJob(job, os.Args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

const catalogKey = "rollcall:{catalog}:meta"

// durable makes a server write every command to its file before it replies.
var durable = []string{"--appendonly", "yes", "--appendfsync", "no"}

// The clock stands still. By later, every segment is idle enough to be packed.
var (
	noon  = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	later = noon.Add(2 * time.Hour)
)

func configAt(url string, now time.Time) service.Config {
	return service.Config{Redis: url, Timezone: "UTC", Now: func() time.Time { return now }}
}

func open(t *testing.T, url string) *service.Service {
	t.Helper()
	return openWith(t, configAt(url, noon))
}

func openWith(t *testing.T, config service.Config) *service.Service {
	t.Helper()
	svc, err := service.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantUnavailable(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || fault.From(err).Code != fault.Unavailable || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func signIns(day string, users ...string) []service.Event {
	events := make([]service.Event, len(users))
	for i, user := range users {
		events[i] = service.Event{Event: "signin", User: service.UserID(user), Time: day}
	}
	return events
}

func signIn(t *testing.T, svc *service.Service, day string, users ...string) {
	t.Helper()
	_, err := svc.Record(t.Context(), signIns(day, users...)...)
	must(t, err)
}

// numbered is n ids that begin with some text.
func numbered(start string, n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprint(start, i)
	}
	return ids
}

// summary is "3 complete" or "null missing".
func summary(result *service.CountResult) string {
	if result.Count == nil {
		return "null " + string(result.State)
	}
	return fmt.Sprint(*result.Count, " ", result.State)
}

func count(t *testing.T, svc *service.Service, q string) string {
	t.Helper()
	result, err := svc.Count(t.Context(), service.CountRequest{Query: q})
	must(t, err)
	return summary(result)
}

func wantCount(t *testing.T, svc *service.Service, q, want string) {
	t.Helper()
	if got := count(t, svc, q); got != want {
		t.Errorf("%s is %s, want %s", q, got, want)
	}
}

func wantMembers(t *testing.T, svc *service.Service, q string, want []string) {
	t.Helper()
	export, err := svc.Export(t.Context(), service.MembersRequest{Query: q}, "txt")
	must(t, err)
	var text strings.Builder
	must(t, export.Write(t.Context(), &text))
	got := strings.Fields(text.String())
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s has other users than it should: %d, against %d", q, len(got), len(want))
	}
}

func wantSound(t *testing.T, svc *service.Service) {
	t.Helper()
	result, err := svc.Check(t.Context(), false, nil)
	if must(t, err); len(result.Problems) > 0 {
		t.Errorf("a check finds %+v", result.Problems)
	}
}

func setMaxMemory(t *testing.T, r *redistest.Redis, bytes string) {
	t.Helper()
	for _, master := range r.Masters() {
		must(t, master.ConfigSet(t.Context(), "maxmemory", bytes).Err())
	}
}
