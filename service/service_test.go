package service_test

import (
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestTheFirstDayFixesTheTimeZone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("vip", "", "1")
	inUTC := service.Config{Redis: f.redis.URL, Timezone: "UTC"}
	early, err := f.open(inUTC)
	f.must(err)
	f.record("signin", "2026-12-23T16:00:00Z", "1")
	f.expect("signin[2026-12-24]", "1 complete")

	_, err = f.open(inUTC)
	f.expectFault(err, fault.Conflict, "Asia/Shanghai")
	_, err = early.Record(t.Context(), service.Event{Event: "signin", User: "2"})
	f.expectFault(err, fault.Conflict, "Asia/Shanghai")
	f.expect("all", "1 complete")

	f.Service, err = f.open(service.Config{Redis: f.redis.URL})
	f.must(err)
	if zone := f.count("all").Timezone; zone != "Asia/Shanghai" {
		t.Errorf("with no zone given, the store is in %s", zone)
	}
}

func TestTheFirstWriteFixesTheKindOfIDs(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	asText := service.Config{Redis: f.redis.URL, IDs: "text"}
	early, err := f.open(asText)
	f.must(err)
	if keys := f.keys("*"); len(keys) > 0 {
		t.Errorf("opening wrote %q", keys)
	}
	f.tag("vip", "", "1")
	_, err = f.open(asText)
	f.expectFault(err, fault.Conflict, "--ids auto")
	_, err = early.ChangeTag(t.Context(), service.TagChange{Tag: "vip", Add: []service.UserID{"1"}})
	f.expectFault(err, fault.Conflict, "--ids auto")
	f.expect("vip", "1 complete")
}

func TestANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.HIncrBy(t.Context(), "rollcall:{catalog}:meta", "format", 1).Err())
	_, opening := f.open(service.Config{Redis: f.redis.URL})
	_, asking := f.Count(t.Context(), service.CountRequest{Query: "signin"})
	_, writing := f.Record(t.Context(), service.Event{Event: "signin", User: "1"})
	for _, err := range []error{opening, asking, writing} {
		f.expectFault(err, fault.Unavailable, "upgrade Rollcall")
	}
}
