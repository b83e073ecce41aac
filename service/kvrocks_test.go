//go:build servers

package service_test

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

func TestABackupGoesIntoKvrocksAndBack(t *testing.T) {
	t.Parallel()
	moved := func(from *fixture, redis *redistest.Redis) *fixture {
		var file bytes.Buffer
		from.must(from.Backup(t.Context(), &file, nil))
		to := newFixtureOn(t, redis, from.prefix+"-copy")
		to.must(service.Restore(t.Context(), service.Config{Redis: redis.URL, Prefix: to.prefix, Now: to.Home().Now}, bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
		to.expectNoProblems()
		return to
	}
	// Only a store that began in Kvrocks has a key of the type bitmap.
	born := newFixtureOn(t, redistest.Kvrocks(t), "rollcall")
	born.fill()
	moved(moved(born, redistest.Single(t)), born.redis).expectFilled()
}

func TestABatchRewritesADenseSetInKvrocksOnce(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Kvrocks(t), "rollcall")
	users := idsUpTo(7500)
	f.record("signin", "2026-12-22", users[:5000]...)
	rewrites := func(users []service.UserID) int {
		before := f.commands()
		f.record("signin", "2026-12-22", users...)
		after := f.commands()
		return after["bitfield"] + after["setbit"] - before["bitfield"] - before["setbit"]
	}
	if n := rewrites(users[4000:5000]); n != 0 {
		t.Errorf("repeats took %d rewrites", n)
	}
	if n := rewrites(users[4500:5500]); n != 2 {
		t.Errorf("new users took %d rewrites, want one of the day and one of all", n)
	}
	f.record("signin", "2026-12-22", users...)
	f.must(f.Undo(t.Context(), service.Event{Event: "signin", User: "8", Time: "2026-12-22"}))
	f.expect("signin[2026-12-22]", "7499 complete")
	f.expect("signin[2026-12-22] and id in 7..9", "2 complete")
	f.expectNoProblems()
}

func TestABitmapTooLongForKvrocksToSendIsMissing(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Kvrocks(t), "rollcall")
	f.setBits("sign:2026-12-23", 0, 5, 1_000_001)
	f.setBits("sign:2026-12-24", 0, 5, 200_000_000)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.expectMembers("sign[2026-12-23]", "5", "1000001")
	f.expect("sign[2026-12-24]", "null missing")
	f.expectNote("sign[2026-12-24]", "max-bitmap-to-string-mb")
	f.setBits("vips", 0, 200_000_000)
	_, err := f.Attach(t.Context(), service.Attachment{Name: "vip", Pattern: "vips"})
	f.expectFault(err, fault.InvalidInput, "max-bitmap-to-string-mb")
}

func TestAnAuditOfKvrocksSpeaksOfDisk(t *testing.T) {
	t.Parallel()
	f, ctx := newFixtureOn(t, redistest.Kvrocks(t, "--max-db-size", "1"), "rollcall"), t.Context()
	f.fill()
	f.setBits("bitop_and_1", time.Hour, 3, 700_000)
	f.must(f.redis.Client.Set(ctx, "zeros", make([]byte, 33_000_000), time.Hour).Err()) // sparse and oversized, in Redis
	result := f.audit()
	if server := result.Servers[0]; !server.OnDisk || *server.Used == 0 || *server.Limit != 1<<30 || result.State != service.Complete {
		t.Errorf("the audit is %s, of the server %+v", result.State, server)
	}
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "on disk, not in memory") {
		t.Errorf("the notes are %q", result.Notes)
	}
	if !slices.ContainsFunc(result.Groups, func(g service.KeyGroup) bool { return g.Pattern == "zeros" && g.Bytes == 33_000_005 }) {
		t.Errorf("the string is not counted by its length: %+v", result.Groups)
	}
	f.expectFindings(result, "leftover bitop_and_1")
	direct := result.Findings[0].Remedy.Direct
	f.expectWords(direct.Text, "drops 2 members: 3 and 700000")
	if out, err := exec.CommandContext(ctx, "sh", "-c", direct.Command).CombinedOutput(); err != nil || f.redis.Client.Exists(ctx, "bitop_and_1").Val() != 0 {
		t.Errorf("%s left the key: %v, %s", direct.Command, err, out)
	}
}
