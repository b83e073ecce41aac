package service_test

import (
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// christmas is the fixture's first day.
var christmas = period.Date(2026, time.December, 25)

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

func (f *fixture) deleteKeys(keys ...string) {
	f.t.Helper()
	f.must(f.redis.Client.Del(f.t.Context(), keys...).Err())
}

func (f *fixture) expectNote(q, words string) {
	f.t.Helper()
	if notes := f.count(q).Notes; !strings.Contains(strings.Join(notes, " "), words) {
		f.t.Errorf("%s has the notes %q, want one with %q", q, notes, words)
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

func TestABadAttachmentIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24", 0, 1)
	f.setBits("u:0", 0, 5000)
	f.must(f.redis.Client.HSet(t.Context(), "profile", "a", 1).Err())
	f.tag("uv:stored", "", "1")
	f.attach("page", "u:<name>")
	const daily = "sign:<yyyy-MM-dd>"
	for words, a := range map[string]service.Attachment{
		"event name":                  {Name: " ", Pattern: daily},
		"200":                         {Name: strings.Repeat("n", 201), Pattern: daily},
		"all stands for every user":   {Name: "all", Pattern: daily},
		"needs <segment>":             {Name: "x", Pattern: daily, SegmentSize: 8},
		"not -8":                      {Name: "x", Pattern: "u:<segment>", SegmentSize: -8},
		"more than a segment of 1000": {Name: "x", Pattern: "u:<segment>", SegmentSize: 1000},
		"only for a pattern with":     {Name: "x", Pattern: daily, FirstDayBit: 1},
		"only an event":               {Name: "x", Pattern: "u:0", Archive: true},
		"none is a bitmap":            {Name: "x", Pattern: "profile"},
		"no key matches":              {Name: "x", Pattern: "u:1"},
		"already a tag":               {Name: "uv", Pattern: "u:<name>"},
		"would overlap":               {Name: "page:0", Pattern: daily},
	} {
		if _, err := f.Attach(t.Context(), a); err == nil || fault.From(err).Field == "" || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v gave the error %v, want one beside a field with %q", a, err, words)
		}
	}
	if attached, err := f.Attachments(t.Context()); err != nil || len(attached) != 1 {
		t.Errorf("the attachments are %v, with the error %v", attached, err)
	}
	f.expectFault(f.Detach(t.Context(), "x"), fault.NotFound, "nothing is attached")
}

func TestAllTakesInItsKeyOrElseEveryAttachedKey(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24", 0, 1, 2)
	f.setBits("sign:2026-12-25", 0, 3)
	f.setBits("users", 0, 1, 4, 5, 6)
	f.tag("vip", "", "张三")
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.expect("all", "4 complete")
	f.expectNote("all", "attach it under the name all")
	f.setBits("sign:2026-12-25", 0, 2_000_000)
	f.expect("all", "5 complete")

	f.attach("all", "users")
	f.expect("not sign[yesterday]", "4 complete")
	if notes := f.count("all").Notes; len(notes) > 0 {
		t.Errorf("all has its key, and the notes %q", notes)
	}
	f.tag("vip", "", "李四")
	f.expect("all", "6 complete")
	f.deleteKeys("users")
	f.Refresh()
	f.expect("all", "2 partial")
	f.expectNote("all", "users, attached as all, is gone")
}

func TestAttachedNamesTakeNoLiveWrites(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("k:a", 0, 1)
	f.attach("uv", "k:<name>")
	f.attach("city", "k:<value>")
	_, err := f.ChangeTag(t.Context(), service.TagChange{Tag: "uv:new", Add: []service.UserID{"2"}})
	f.expectFault(err, fault.Conflict, "only reads")
	err = f.UpdateUsers(t.Context(), service.UserUpdate{User: "2", Dimensions: map[string]*string{"city": new("a")}})
	f.expectFault(err, fault.Conflict, "only reads")
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	f.expectFault(batch.AddTag("uv:a", "2"), fault.Conflict, "only reads")
	f.expectFault(batch.AddDay("uv:a", "2", christmas), fault.Conflict, "only reads")
	f.expect("all", "1 complete")
}

func TestKeyNamesMayBeAnyBytes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("\xac\xed\x00[*?\\<:2026-12-24", 0, 1, 2)
	f.setBits("\xac\xed\x00x:2026-12-24", 0, 3)
	f.setBits("uv:\xff\n:2026-12-24", 0, 1)
	f.setBits("uv:\xff\n:2026-12-25", 0, 1, 2)
	f.setBits("uv:"+strings.Repeat("long", 60)+":2026-12-24", 0, 7)
	f.attach("sign", `<xAC><xED><x00>[*?\<x3C>:<yyyy-MM-dd>`)
	f.attach("uv", "uv:<name>:<yyyy-MM-dd>")
	f.expect("sign[yesterday]", "2 complete")
	f.expect(`"uv:<xFF><x0A>"`, "2 partial")
	f.expect("uv:*[yesterday]", "2 complete")
	result, err := f.Archive(t.Context(), "uv", nil)
	f.must(err)
	if result.Whole != 1 || len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "too long") {
		t.Errorf("archiving gave %+v", result)
	}
	f.deleteKeys("uv:\xff\n:2026-12-24")
	f.Refresh()
	f.expect(`"uv:<xFF><x0A>"[yesterday]`, "1 complete")
}
