package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

func (f *fixture) keepFor(name, keep string) error {
	return f.Configure(f.t.Context(), name, service.NameSettings{Keep: &keep})
}

func TestKeepAppliesToStoredDays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.importDay("signin", period.Date(2026, 12, 25), idsUpTo(9000)...)
	f.must(f.keepFor("signin", "30d"))
	f.expectTTL("*:2026-12-22*:signin", 30*fullDay)
	f.expectTTL("*:day:2026-12-25:signin", 12*hour+30*fullDay)
	f.expectTTL("*:day:*:order", keep)

	f.must(f.keepFor("signin", "forever"))
	for _, key := range f.keys("*:signin") {
		if ttl := f.redis.Client.TTL(t.Context(), key).Val(); ttl != -1 {
			t.Errorf("%s still expires, in %s", key, ttl)
		}
	}
	f.now = f.now.Add(2 * keep)
	f.must(f.Tidy(t.Context()))
	f.expect("signin[2026-12-22]", "4 complete")
	f.expect("order[2026-12-23]", "null missing")

	f.must(f.keepFor("order", "forever"))
	f.expect("order[2026-12-23]", "null missing")
}

func TestAKeepThatDeletesDaysMustBeConfirmed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.now = f.now.Add(10 * fullDay)
	f.record("signin", "", "1")
	f.expectFault(f.keepFor("signin", "7d"), fault.Conflict, "delete 2 days at once, from 2026-12-22 to 2026-12-23")
	f.expect("signin[2026-12-22]", "4 complete")
	f.must(f.Configure(t.Context(), "signin", service.NameSettings{Keep: new("7d"), Confirm: true}))
	f.expect("signin[2026-12-22]", "null missing")
	f.expect("signin[today]", "1 partial")

	f.expectFault(f.keepFor("vip", "7d"), fault.InvalidInput, "delete it instead")
	f.must(f.keepFor("vip", "11d"))
	f.expectTTL("*:tag:vip", fullDay)
	f.expectFault(f.keepFor("city", "7d"), fault.InvalidInput, "only an event or a tag")
}

// A write that read the catalog just before a longer keep stamps its segment with the old deadline.
func TestASegmentThatMissedALongerKeepIsMendedOrReadsAsMissing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, name := range []string{"mended", "left"} {
		f.must(f.keepFor(name, "1d"))
		f.record(name, "2026-12-24", "1")
		index := f.keys("*:index:" + name)[0]
		stale := f.redis.Client.HGet(t.Context(), index, "day:2026-12-24").Val()
		f.must(f.keepFor(name, "30d"))
		f.must(f.redis.Client.HSet(t.Context(), index, "day:2026-12-24", stale).Err())
		if name == "mended" {
			f.must(f.Tidy(t.Context()))
		}
	}
	f.now = f.now.Add(2 * fullDay)
	f.must(f.Tidy(t.Context()))
	f.expect("mended[2026-12-24]", "1 complete")
	f.expect("left[2026-12-24]", "null missing")
	f.record("left", "2026-12-24", "2")
	f.expect("left[2026-12-24]", "1 partial")
}

func TestTheInventoryHasUsersDaysSizeAndLifetime(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.tag("coupon", "7d", "9")
	f.must(f.Configure(t.Context(), "city", service.NameSettings{Description: new(" 常住城市 ")}))
	f.expectFault(f.Configure(t.Context(), "cty", service.NameSettings{Description: new("x")}), fault.NotFound, "nothing is named cty")
	list := func(request service.InventoryRequest) string {
		result, err := f.Inventory(t.Context(), request)
		f.must(err)
		rows := []string{fmt.Sprint(result.Total, " ", orNull(result.Next))}
		for _, h := range result.Names {
			rows = append(rows, fmt.Sprintf("%s %d %d %d %s %s", h.Name.Name, *h.Users.Count, h.Days, h.Bytes, h.Keep, h.Description))
		}
		return strings.Join(rows, "|")
	}
	for want, request := range map[string]service.InventoryRequest{
		"5 coupon|city 3 0 9 forever 常住城市|coupon 1 0 3 7d ": {Limit: "2"},
		"5 null|signin 3 2 42 400d |vip 2 0 6 forever ":     {After: "order"},
		"1 null|order 2 1 6 400d ":                          {Match: "O", Kind: "event"},
		"1 null|vip 2 0 6 forever ":                         {Name: "vip"},
	} {
		if got := list(request); got != want {
			t.Errorf("%+v gives %q, want %q", request, got, want)
		}
	}
}

func TestAnAudienceIsSavedAsATag(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	members := service.MembersRequest{Query: "signin[ever] and not order[ever]"}
	count, err := f.TagMembers(t.Context(), "lookers", "7d", members)
	if f.must(err); count != 3 {
		t.Errorf("tagged %d users, want 3", count)
	}
	f.record("order", "", "2")
	f.expect("lookers and signin[2026-12-22..2026-12-23]", "3 complete")
	f.expectTTL("*:tag:lookers", 7*fullDay)
	_, err = f.TagMembers(t.Context(), "lookers", "", members)
	f.expectFault(err, fault.Conflict, "already a tag")
}
