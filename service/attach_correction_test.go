package service_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// attachNow returns the notes.
func (f *fixture) attachNow(a service.Attachment) string {
	f.t.Helper()
	keys, err := f.AttachNow(f.t.Context(), a, nil)
	f.must(err)
	return strings.Join(keys.Notes, " ")
}

func (f *fixture) expectWords(text string, words ...string) {
	f.t.Helper()
	for _, each := range words {
		if !strings.Contains(text, each) {
			f.t.Errorf("%q lacks %q", text, each)
		}
	}
}

func (f *fixture) expectMembers(q string, ids ...string) {
	f.t.Helper()
	if got, want := strings.Fields(f.export(service.MembersRequest{Query: q}, "txt")), ids; fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Errorf("%s has %v, want %v", q, got, want)
	}
}

// segmentsOf writes users 1, 1001 and 1002 in segments of 1,000, and reads them with some size.
func (f *fixture) segmentsOf(size int64) service.Attachment {
	f.setBits("sign:2026-12-23:0", 0, 1)
	f.setBits("sign:2026-12-24:0", 0, 1)
	f.setBits("sign:2026-12-24:1", 0, 1, 2)
	return service.Attachment{Name: "sign", Pattern: "sign:<yyyy-MM-dd>:<segment>", SegmentSize: size, Archive: true}
}

func TestCorrectingTheFirstDaysBitRebuildsTheArchive(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:7:202612", 0, 0, 22)
	f.setBits("sign:张三:202612", 0, 23)
	a := service.Attachment{Name: "sign", Pattern: "sign:<user>:<yyyyMM>", FirstDayBit: 1}
	f.expectWords(f.attachNow(a), "--first-day-bit 0")
	f.expectMembers("sign[2026-12-23]", "张三")
	f.importDay("sign", christmas-40, "9")

	a.FirstDayBit = 0
	if notes := f.attachNow(a); !strings.Contains(notes, "is rebuilt") || strings.Contains(notes, "Discovery") {
		t.Errorf("the notes are %q", notes)
	}
	f.expect("sign[2026-12-22]", "0 complete")
	f.expectMembers("sign[2026-12-23]", "7")
	f.expectMembers("sign[2026-12-24]", "张三")
	f.expectMembers("sign[2026-11-15]", "9")
	f.expectMembers("all", "7", "9", "张三")
}

func TestUsersWhomOnlyAWrongMappingMadeLeaveAll(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24:1", 0, 3, 4, 5)
	f.attachNow(f.segmentsOf(1_000_000))
	f.tag("vip", "", "1000002")
	f.move("北京", "1000003")
	f.record("order", "2026-12-01", "1000004")

	right := f.segmentsOf(1000)
	right.Archive = false
	f.attachNow(right)
	f.must(f.redis.Client.Del(t.Context(), "sign:2026-12-23:0", "sign:2026-12-24:0", "sign:2026-12-24:1").Err())
	f.Refresh()
	f.expectMembers("sign[yesterday]", "1", "1001", "1002", "1003", "1004", "1005")
	f.expectMembers("all and id in 2000..9000000", "1000002", "1000003", "1000004")
	checked, err := f.Check(t.Context(), false, nil)
	if f.must(err); len(checked.Problems) > 0 {
		t.Errorf("check finds %+v", checked.Problems)
	}
}

func TestACorrectionThatWouldLoseUsersIsRefused(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*fixture){
		"a day's keys are gone": func(f *fixture) { f.deleteKeys("sign:2026-12-24:0", "sign:2026-12-24:1") },
		"one of them is":        func(f *fixture) { f.deleteKeys("sign:2026-12-24:1") },
		"a user was imported":   func(f *fixture) { f.importDay("sign", christmas-1, "张三") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			a := f.segmentsOf(2000)
			f.attachNow(a)
			lose(f)
			before := f.count("sign[yesterday]")
			a.SegmentSize = 1000
			_, err := f.AttachNow(t.Context(), a, nil)
			f.expectFault(err, fault.Conflict, "2026-12-24")
			f.expect("sign[yesterday]", fmt.Sprint(*before.Count, " complete"))
			f.expectContains("sign[yesterday]", "2001", "true")

			a.Replace = true
			f.expectWords(f.attachNow(a), "discarded")
			f.expect("sign[2026-12-23]", "1 complete")
			f.expect("all and id in 2000..9000", "0 complete")
		})
	}
}

func TestTheSameKeysUnderAnotherPatternAreACorrection(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	right := f.segmentsOf(1000)
	f.attachNow(service.Attachment{Name: "sign", Pattern: "sign:<yyyy-MM-dd>:<name>", Archive: true})
	f.attachNow(right)
	f.expectMembers("all", "1", "1001", "1002")
	_, err := f.Count(t.Context(), service.CountRequest{Query: "sign:1"})
	if err == nil {
		t.Error("a name that the wrong pattern made is still there")
	}
}

func TestAStoppedCorrectionGivesNoWrongNumberAndIsFinishedByRepeatingIt(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	for stop, finished := 1, false; !finished; stop++ {
		f := newFixtureOn(t, redis, fmt.Sprint("store", stop))
		f.attachNow(f.segmentsOf(2000))
		right := f.segmentsOf(1000)
		right.Archive = false

		// The service reads its clock between most steps, which gives a place to stop it at each.
		ctx, cancel := context.WithCancel(t.Context())
		var turn sync.Mutex
		armed, readings := false, 0
		stopped, err := service.Open(t.Context(), service.Config{Redis: redis.URL, Prefix: f.prefix, Now: func() time.Time {
			turn.Lock()
			defer turn.Unlock()
			if readings++; armed && readings == stop {
				cancel()
			}
			return f.now
		}})
		f.must(err)
		armed, readings = true, 0
		_, err = stopped.AttachNow(ctx, right, nil)
		finished = err == nil
		cancel()
		f.must(stopped.Close())

		attached, err := f.Attachments(t.Context())
		f.must(err)
		for q, truth := range map[string]int64{"sign[yesterday] and id in 0..1999": 3, "all and id in 0..1999": 3, "all": 3} {
			got := f.count(q)
			untouched := attached[0].SegmentSize == 2000 && f.count("sign[yesterday]").State == service.Complete
			if !untouched && got.State == service.Complete && *got.Count != truth {
				t.Errorf("stopped at step %d, %s is %d and complete", stop, q, *got.Count)
			}
		}
		if !finished {
			f.attachNow(right)
		}
		f.must(redis.Client.Del(t.Context(), "sign:2026-12-23:0", "sign:2026-12-24:0", "sign:2026-12-24:1").Err())
		f.Refresh()
		f.expectMembers("sign[yesterday]", "1", "1001", "1002")
		f.expectMembers("all", "1", "1001", "1002")
	}
}

func TestARunWithTheOldMappingCannotReachTheRebuiltArchive(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.attachNow(f.segmentsOf(2000))
	other, err := f.open(service.Config{Redis: f.redis.URL})
	f.must(err)
	var once sync.Once
	_, err = other.Archive(t.Context(), "sign", func(int, int) { once.Do(func() { f.attachNow(f.segmentsOf(1000)) }) })
	f.expectFault(err, fault.Conflict, "attached anew")
	f.expectMembers("sign[yesterday]", "1", "1001", "1002")
	f.expectMembers("all", "1", "1001", "1002")
}

func TestNobodyWhoIsWrittenDuringACorrectionLeavesAll(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	wrong := f.segmentsOf(1_000_000)
	f.must(f.redis.Client.Set(t.Context(), "sign:2026-12-24:1", strings.Repeat("\xff", 125), 0).Err())
	f.attachNow(wrong)

	// Each reading of the clock is followed by a write, of a user whom the wrong mapping made too.
	var turn sync.Mutex
	written := 0
	correcting, err := service.Open(t.Context(), service.Config{Redis: f.redis.URL, Prefix: f.prefix, Now: func() time.Time {
		turn.Lock()
		defer turn.Unlock()
		if written < 200 {
			f.tag(fmt.Sprint("tag:", written%40), "", service.UserID(fmt.Sprint(1_000_000+written)))
			written++
		}
		return f.now
	}})
	f.must(err)
	defer func() { f.must(correcting.Close()) }()
	_, err = correcting.AttachNow(t.Context(), f.segmentsOf(1000), nil)
	f.must(err)
	f.expect("all and id in 1000000..2000000", fmt.Sprint(written, " complete"))
}

func TestAttachingUnderANameInUseSaysWhatChanges(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("sign", "2026-12-20", "8")
	f.record("sign", "2026-12-24", "9")
	f.setBits("old:20261224", 0, 1)
	f.setBits("new:20261224", 0, 2)
	f.setBits("vip_users", 0, 3)
	attach := func(a service.Attachment, words ...string) {
		t.Helper()
		a.Name = "sign"
		changes, err := f.PreviewAttach(t.Context(), a)
		f.must(err)
		f.expectWords(message.Paragraph(changes...).String(), words...)
		f.expectWords(f.attachNow(a), words...)
		if len(words) == 0 && len(changes) > 0 {
			t.Errorf("attaching the same again would change %q", changes)
		}
	}
	attach(service.Attachment{Pattern: "old:<yyyyMMdd>", Archive: true}, "2 days (2026-12-20 to 2026-12-24)", "--replace")
	attach(service.Attachment{Pattern: "old:<yyyyMMdd>", Archive: true})
	attach(service.Attachment{Pattern: "new:<yyyyMMdd>", Archive: true}, "old:<yyyyMMdd>", "--replace")
	f.expectMembers("sign[yesterday]", "1", "2", "9")
	attach(service.Attachment{Pattern: "old:<yyyyMMdd>"}, "no longer archived")

	attach(service.Attachment{Pattern: "new:<yyyyMMdd>", Archive: true, Replace: true}, "discarded")
	f.expectMembers("sign[yesterday]", "2")
	f.expect("sign[2026-12-20]", "null missing")

	_, err := f.Attach(t.Context(), service.Attachment{Name: "sign", Pattern: "vip_users"})
	f.expectFault(err, fault.Conflict, "--replace")
	attach(service.Attachment{Pattern: "vip_users", Replace: true}, "discarded")
	f.expectMembers("sign", "3")
}
