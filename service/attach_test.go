package service_test

import (
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
)

// setBits writes a key as an application would. A ttl of 0 is none.
func (f *fixture) setBits(key string, ttl time.Duration, offsets ...int64) {
	f.t.Helper()
	for _, offset := range offsets {
		f.must(f.redis.Client.SetBit(f.t.Context(), key, offset, 1).Err())
	}
	if ttl > 0 {
		f.must(f.redis.Client.Expire(f.t.Context(), key, ttl).Err())
	}
}

func (f *fixture) attach(name, pattern string) {
	f.t.Helper()
	_, err := f.Attach(f.t.Context(), service.Attachment{Name: name, Pattern: pattern})
	f.must(err)
}

func (f *fixture) archive(name string) {
	f.t.Helper()
	_, err := f.Archive(f.t.Context(), name, nil)
	f.must(err)
}

func TestAttachedNamesMixWithStoredOnes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-22", 0, 1, 2, 3_000_000)
	f.setBits("sign:2026-12-24", 0, 2)
	f.setBits("sign:2026-12-25", 0, 2)
	f.setBits("town:北京", 0, 1, 3_000_000)
	f.setBits("town:上海", 0, 2)
	f.setBits("page_uv:home", 0, 1, 7)
	f.tag("vip", "", "1", "张三")
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.attach("town", "town:<value>")
	f.attach("uv", "page_uv:<name>")
	f.expect("sign[2026-12-22]", "3 complete")
	f.expect("sign[2026-12-23]", "0 complete")
	f.expect("sign[2026-12-21]", "null missing")
	f.expect("sign[2026-12-22] and town = 北京 and vip and uv:*", "1 complete")
	f.expect("not uv:home", "3 complete")
	f.setBits("sign:2026-12-25", 0, 9_000_000)
	f.expect("sign", "2 partial")

	_, err := f.Record(t.Context(), service.Event{Event: "sign", User: "1"})
	f.expectFault(err, fault.Conflict, "only reads")
	_, err = f.Attach(t.Context(), service.Attachment{Name: "x", Pattern: "sign:<yyyyMMdd>"})
	f.expectFault(err, fault.InvalidInput, "the nearest are sign:2026-12-25")
}

func TestAnArchiveOutlivesItsKeys(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-20", 0, 5)
	f.setBits("sign:2026-12-23", 48*hour, 1, 2, 3_000_000)
	f.setBits("sign:2026-12-24", 48*hour, 2)
	f.setBits("sign:2026-12-25", 48*hour, 2)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.archive("sign")
	f.must(f.Erase(t.Context(), "1"))
	f.setBits("sign:2026-12-24", 0, 8)
	f.must(f.Tidy(t.Context()))
	f.must(f.redis.Client.Del(t.Context(), "sign:2026-12-20", "sign:2026-12-23", "sign:2026-12-24", "sign:2026-12-25").Err())
	f.now = f.now.Add(fullDay)
	for range 2 {
		f.expect("sign[2026-12-20]", "1 partial")
		f.expect("sign[2026-12-22]", "null missing")
		f.expect("sign[2026-12-23]", "2 complete")
		f.expect("sign[2026-12-24]", "2 complete")
		f.expect("sign[2026-12-25]", "1 partial")
		if attached, _ := f.Attachments(t.Context()); len(attached) > 0 {
			f.must(f.Detach(t.Context(), "sign"))
		}
	}
}
