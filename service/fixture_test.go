package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

// fixture is a store in Shanghai whose clock starts at noon on Friday 2026-12-25.
type fixture struct {
	*service.Service
	t      *testing.T
	redis  *redistest.Redis
	prefix string
	now    time.Time
	// redisDown is set by a test that leaves its Redis stopped or paused, so that its keys cannot be read at its end.
	redisDown bool
}

func newFixture(t *testing.T) *fixture { return newFixtureOn(t, redistest.Single(t), "rollcall") }

func newFixtureOn(t *testing.T, redis *redistest.Redis, prefix string) *fixture {
	f := &fixture{t: t, redis: redis, prefix: prefix, now: time.Date(2026, 12, 25, 4, 0, 0, 0, time.UTC)}
	t.Cleanup(f.expectKeysInTable)
	f.reopen(redis.URL)
	return f
}

// reopen goes on as a new process would, with an empty cache.
func (f *fixture) reopen(url string) {
	f.t.Helper()
	var err error
	f.Service, err = f.open(service.Config{Redis: url, Timezone: "Asia/Shanghai"})
	f.must(err)
}

func (f *fixture) open(config service.Config) (*service.Service, error) {
	config.Prefix, config.Now = f.prefix, func() time.Time { return f.now }
	svc, err := service.Open(f.t.Context(), config)
	if err == nil {
		f.t.Cleanup(func() { _ = svc.Close() })
	}
	return svc, err
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) record(event, when string, users ...service.UserID) {
	f.t.Helper()
	var events []service.Event
	for _, user := range users {
		events = append(events, service.Event{Event: event, User: user, Time: when})
	}
	_, err := f.Record(f.t.Context(), events...)
	f.must(err)
}

func (f *fixture) tag(tag, keep string, users ...service.UserID) {
	f.t.Helper()
	_, err := f.ChangeTag(f.t.Context(), service.TagChange{Tag: tag, Add: users, Keep: keep})
	f.must(err)
}

func (f *fixture) move(city string, users ...service.UserID) {
	f.t.Helper()
	for _, user := range users {
		f.must(f.UpdateUsers(f.t.Context(), service.UserUpdate{User: user, Dimensions: map[string]*string{"city": &city}}))
	}
}

// fill writes an event, a tag and a dimension, over two segments and a text id.
func (f *fixture) fill() {
	f.t.Helper()
	f.must(f.Configure(f.t.Context(), "signin", service.NameSettings{Hourly: new(true)}))
	f.record("signin", "2026-12-22T09:00:00+08:00", "1", "2", "1000001", "张三")
	f.record("signin", "2026-12-23T09:00:00+08:00", "1", "3", "1000001")
	f.record("order", "2026-12-23", "1", "1000001")
	f.tag("vip", "", "1", "1000001")
	f.move("北京", "1", "1000001")
	f.move("上海", "2")
}

func (f *fixture) count(q string) *service.CountResult {
	f.t.Helper()
	result, err := f.Count(f.t.Context(), service.CountRequest{Query: q})
	f.must(err)
	return result
}

// expect checks a count, given as "3 complete" or "null missing".
func (f *fixture) expect(q, want string) {
	f.t.Helper()
	result := f.count(q)
	if got := fmt.Sprint(orNull(result.Count), " ", result.State); got != want {
		f.t.Errorf("%s is %s, want %s", q, got, want)
	}
	if result.State != service.Complete && len(result.Notes) == 0 {
		f.t.Errorf("%s is %s, and no note says why", q, result.State)
	}
}

func (f *fixture) expectFault(err error, code fault.Code, words string) {
	f.t.Helper()
	if err == nil || fault.From(err).Code != code || !strings.Contains(err.Error(), words) {
		f.t.Errorf("got the error %v, want %s with %q", err, code, words)
	}
}

func (f *fixture) keys(pattern string) []string {
	f.t.Helper()
	keys, err := f.redis.Client.Keys(f.t.Context(), f.prefix+":"+pattern).Result()
	f.must(err)
	return keys
}

func orNull[T any](value *T) string {
	if value == nil {
		return "null"
	}
	return fmt.Sprint(*value)
}

func idsUpTo(last int) []service.UserID {
	ids := make([]service.UserID, last)
	for i := range ids {
		ids[i] = service.UserID(fmt.Sprint(i + 1))
	}
	return ids
}
