package service_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"rollcall/internal/kafkatest"
	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/report"
)

// These tests hold the table of key kinds, and every job that reads it, to what is really in Redis.

// rowFor returns the one row that a key of some type fits. The key is without the prefix.
func rowFor(key string, redisType keyspace.Type) (*keyspace.Kind, error) {
	rows := slices.Collect(keyspace.Where(func(kind *keyspace.Kind) bool { return !kind.Unknown() && kind.Matches("", key) }))
	switch {
	case len(rows) == 0:
		return nil, fmt.Errorf("the table of key kinds has no row for %q", key)
	case len(rows) > 1:
		return nil, fmt.Errorf("the key %q fits several rows: %v", key, rows)
	case rows[0].Type != redisType:
		return nil, fmt.Errorf("the key %q is a %s, and its row says %s", key, redisType, rows[0].Type)
	}
	return rows[0], nil
}

// scanTypes returns the type of each key of the store, by its name without the prefix.
func (f *fixture) scanTypes(ctx context.Context) (map[string]keyspace.Type, error) {
	keys, err := f.redis.Keys(ctx, f.prefix+":*")
	if err != nil {
		return nil, err
	}
	reads, err := f.redis.Client.Pipelined(ctx, func(p redis.Pipeliner) error {
		for _, key := range keys {
			p.Type(ctx, key)
		}
		return nil
	})
	types := map[string]keyspace.Type{}
	for i, read := range reads {
		if name := read.(*redis.StatusCmd).Val(); name != "none" { // a lock may have been released since
			types[strings.TrimPrefix(keys[i], f.prefix+":")] = keyspace.Type(strings.Replace(name, "bitmap", "string", 1)) // SETBIT makes that type in Kvrocks
		}
	}
	return types, err
}

// expectKeysInTable runs at the end of every test that has a fixture, so that a new feature's own tests find a key without a row.
func (f *fixture) expectKeysInTable() {
	if f.redisDown {
		return
	}
	types, err := f.scanTypes(context.Background()) // the test's own context has ended
	f.must(err)
	for key, redisType := range types {
		if _, err := rowFor(key, redisType); err != nil {
			f.t.Error(err)
		}
	}
}

// storedKey is a key as it was once read.
type storedKey struct {
	kind    *keyspace.Kind
	expires bool
	// content is the same for the same value, and dump is what RESTORE takes.
	content, dump string
}

// storedKeys is a store's keys, by their names without the prefix.
type storedKeys map[string]storedKey

func (f *fixture) readKeys() storedKeys {
	f.t.Helper()
	ctx, client, keys := f.t.Context(), f.redis.Client, storedKeys{}
	types, err := f.scanTypes(ctx)
	f.must(err)
	for name, redisType := range types {
		kind, err := rowFor(name, redisType)
		f.must(err)
		key := f.prefix + ":" + name
		stored := storedKey{kind: kind, expires: client.TTL(ctx, key).Val() > 0, dump: client.Dump(ctx, key).Val()}
		if stored.content = stored.dump; redisType == keyspace.Hash { // a dump has the fields in any order
			stored.content = fmt.Sprint(client.HGetAll(ctx, key).Val())
		}
		keys[name] = stored
	}
	return keys
}

// putKeys writes keys back. Those that expire get an hour.
func (f *fixture) putKeys(keys storedKeys) {
	f.t.Helper()
	for name, key := range keys {
		var ttl time.Duration
		if key.expires {
			ttl = time.Hour
		}
		f.must(f.redis.Client.RestoreReplace(f.t.Context(), f.prefix+":"+name, ttl, key.dump).Err())
	}
}

func (keys storedKeys) where(wanted func(*keyspace.Kind) bool) storedKeys {
	some := maps.Clone(keys)
	maps.DeleteFunc(some, func(_ string, key storedKey) bool { return !wanted(key.kind) })
	return some
}

func (keys storedKeys) names() []string { return slices.Sorted(maps.Keys(keys)) }

// changedSince returns the keys that have been written or removed since an earlier reading.
func (keys storedKeys) changedSince(before storedKeys) storedKeys {
	changed := maps.Clone(before)
	maps.Copy(changed, keys)
	maps.DeleteFunc(changed, func(name string, _ storedKey) bool { return keys[name].content == before[name].content })
	return changed
}

// expectKinds checks that there are keys of all the rows that are wanted, and of no other.
func (keys storedKeys) expectKinds(t *testing.T, what string, wanted func(*keyspace.Kind) bool) {
	t.Helper()
	for kind := range knownKinds {
		found := keys.where(func(other *keyspace.Kind) bool { return other == kind }).names()
		if wanted(kind) && len(found) == 0 {
			t.Errorf("%s no key of the row %s", what, kind)
		} else if !wanted(kind) && len(found) > 0 {
			t.Errorf("%s %q, against the row %s", what, found, kind)
		}
	}
}

var knownKinds = keyspace.Where(func(kind *keyspace.Kind) bool { return !kind.Unknown() })

// writeEveryKind uses each feature that writes a kind of key. The user 张三 is in every kind of set.
func (f *fixture) writeEveryKind() {
	ctx, accounts, reports := f.t.Context(), account.New(f.Service), report.New(f.Service)

	// The setup's token and lock are gone once it has ended, so they are read during it, and put back below.
	var duringSetup storedKeys
	token, err := accounts.SetupToken(ctx)
	f.must(err)
	f.must(accounts.Setup(ctx, token, "ann", specimenPassword, func() error { duringSetup = f.readKeys(); return nil }))
	_, err = accounts.CookieKey(ctx)
	f.must(err)
	_, err = accounts.AddToken(ctx, account.CommandLine, "shop", account.Recorder)
	f.must(err)
	session, err := accounts.Login(ctx, "here", "ann", specimenPassword)
	f.must(err)
	f.must(accounts.Logout(ctx, session))

	f.fill()
	f.importRegulars("signin", period.Range{From: period.Date(2026, 10, 28), To: period.Date(2026, 11, 4)}, append(series("t", 30), "张三")...)
	f.tag("vip", "", "张三")
	f.move("上海", "张三")
	f.do(paying(twoDays[0], payment{"1", 20, "web"}, payment{"张三", 5, "ios"}))
	_, err = f.Once("retry").Record(ctx, service.Event{Event: "order", User: "张三"})
	f.must(err)
	f.must(f.Erase(ctx, "3"))
	f.must(f.SaveAudience(ctx, service.Audience{Name: "buyers", Query: "order[2026-12-23]"}))
	f.setBits("app:punch:2026-12-24", 0, 5, 6)
	f.attach("punch", "app:punch:<yyyy-MM-dd>")
	f.archive("punch")

	// The report's event is deleted before its run, so that the run fails.
	f.record("trial", "2026-12-24", "1")
	saved, err := reports.Create(ctx, "ann", report.Definition{
		Heading: report.Heading{Title: "Trials"}, Analysis: "count", Params: "q=trial&to=yesterday",
		Schedule: &report.Schedule{Every: period.Daily, At: "12:01"},
	})
	f.must(err)
	board, err := reports.CreateDashboard(ctx, "ann", report.Layout{Heading: report.Heading{Title: "Morning"}, Tiles: []report.Tile{{Report: saved.ID}}})
	f.must(err)
	f.must(reports.SetHomePage(ctx, board.ID))
	_, err = reports.Share(ctx, "ann", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{Frozen: true})
	f.must(err)
	_, _, err = reports.Annotate(ctx, "ann", report.Annotating{Day: "2026-12-24", Text: "5.1 released"})
	f.must(err)
	f.writeDeliveries(reports, board.ID)
	feed, err := intake.New(f.Service).AddFeed(ctx, "ann", intake.FeedSetup{Name: "app", URL: kafkatest.New(f.t, 1).URL})
	f.must(err)
	f.must(intake.New(f.Service).CatchUp(ctx, feed.ID))
	_, err = intake.New(f.Service).DraftFeed(ctx, "ann", intake.FeedSetup{URL: feed.Address})
	f.must(err)
	f.must(f.Home().Store.SetAside(ctx, []store.AsideRow{{Source: "token shop", Text: `{"userId":"张三"}`}, {Source: "token shop", Text: "{"}}, 0))
	f.must(f.Home().Store.NoteFields(ctx, []store.Field{{Event: "pay", Name: "coupon"}, {Name: "plan"}}))
	visit, err := intake.SegmentMessages(`{"event":"signin","userId":"visitor"}`, "track")
	f.must(err)
	collector := account.Token{Name: "site", Allowance: &account.Allowance{Names: []string{"signin"}, NewIDs: 1, Rate: 1}}
	_, err = intake.New(f.Service).Receive(ctx, intake.Sender{Token: collector}, visit)
	f.must(err)
	f.must(f.Delete(ctx, "trial"))
	f.now = f.now.Add(time.Minute)
	f.must(reports.RunDue(ctx))
	f.do(linking("merged", "张三"))
	f.must(f.Tidy(ctx))
	order := payment{"anon:a1", 7, "web"}
	f.do(taking(order.arrival(store.Ticket{ID: 1}), order.arrival(store.Ticket{Stream: &store.Stream{Name: "orders"}, ID: 1})), linking("a1", "张三"))

	f.putKeys(duringSetup.where(func(kind *keyspace.Kind) bool { return kind == keyspace.SetupToken || kind == keyspace.Lock }))
}

// writeDeliveries leaves a message that was sent, one that has failed and one that waits.
func (f *fixture) writeDeliveries(reports *report.Reports, dashboard string) {
	ctx, deliveries := f.t.Context(), delivery.New(f.Service, reports, delivery.Config{})
	var channels []string
	for _, status := range []int{0, http.StatusGone, http.StatusServiceUnavailable} {
		receiver := receivertest.New(f.t, "wecom")
		receiver.Always(receivertest.Answer{Status: status})
		channel, err := deliveries.AddChannel(ctx, "ann", delivery.Setup{Name: fmt.Sprint(status), Kind: delivery.WeCom, URL: receiver.URL})
		f.must(err)
		channels = append(channels, channel.ID)
	}
	_, err := deliveries.Subscribe(ctx, "ann", delivery.Plan{Dashboard: dashboard, Channels: channels, Schedule: report.Schedule{Every: period.Daily, At: "09:00"}})
	f.must(err)
	alert, err := deliveries.CreateAlert(ctx, "ann", delivery.Rule{Title: "Trials", Metric: "users(trial)", Below: "5", Channels: channels})
	f.must(err)
	_, err = deliveries.CheckAlert(ctx, alert.ID)
	f.must(err)
	redistest.Await(f.t, "the senders to end", func() bool { return len(f.keys("lock:*")) == 0 })
}

func series(prefix string, n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint(prefix, i))
	}
	return ids
}

func TestEachKindOfKeyIsTreatedAsItsRowSays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.writeEveryKind()
	keys := f.readKeys()
	if keys.expectKinds(t, "writeEveryKind writes", func(*keyspace.Kind) bool { return true }); t.Failed() {
		return
	}
	if outside := slices.DeleteFunc(f.redis.Client.Keys(t.Context(), "*").Val(), func(key string) bool {
		return strings.HasPrefix(key, f.prefix+":") || strings.HasPrefix(key, "app:")
	}); len(outside) > 0 {
		t.Errorf("%q were written outside the prefix", outside)
	}
	for job, test := range map[string]func(*fixture, storedKeys){
		"backup": backupFollowsTheTable, "restore": restoreFollowsTheTable, "check": checkFollowsTheTable,
		"delete": deletingFollowsTheTable, "erase": erasingFollowsTheTable, "audit": auditFollowsTheTable,
	} {
		t.Run(job, func(t *testing.T) {
			own := newFixtureOn(t, f.redis, job)
			own.now = f.now
			own.putKeys(keys)
			test(own, keys)
		})
	}
}

func backupFollowsTheTable(f *fixture, keys storedKeys) {
	to := f.restored(nil)
	restored := to.readKeys()
	copied := keys.where(func(kind *keyspace.Kind) bool {
		return kind.Backup != keyspace.NotCopied && kind.Backup != keyspace.CopiedIfUnfinished
	})
	if diff := cmp.Diff(copied.names(), restored.names()); diff != "" {
		f.t.Fatalf("the keys whose rows say that they are copied (-), and those of the copy (+):\n%s", diff)
	}
	for name, key := range copied {
		if restored[name].expires != key.expires {
			f.t.Errorf("%s expires: %t, and its copy: %t", name, key.expires, restored[name].expires)
		}
		if key.kind.Backup == keyspace.CopiedAsIs && restored[name].content != key.content {
			f.t.Errorf("%s was %q, and its copy is %q", name, key.content, restored[name].content)
		}
	}

	to.deleteKeys(to.keys("*")...)
	duringErasure := f.restored(func(int, int) { f.must(f.Erase(f.t.Context(), "2")) }).readKeys()
	duringErasure.expectKinds(f.t, "a backup during an erasure has", func(kind *keyspace.Kind) bool { return kind.Backup != keyspace.NotCopied })
}

// restoreFollowsTheTable restores an empty backup over the keys of each kind alone.
func restoreFollowsTheTable(f *fixture, keys storedKeys) {
	f.deleteKeys(f.keys("*")...)
	var file bytes.Buffer
	f.must(f.Backup(f.t.Context(), &file, nil))
	for kind := range knownKinds {
		f.putKeys(keys.where(func(other *keyspace.Kind) bool { return other == kind }))
		err := service.Restore(f.t.Context(), service.Config{Redis: f.redis.URL, Prefix: f.prefix}, bytes.NewReader(file.Bytes()), int64(file.Len()), nil)
		left := f.keys("*")
		var got keyspace.Restore
		switch refusal, _ := errors.AsType[*fault.Error](err); {
		case refusal != nil && refusal.Code == fault.Conflict && len(left) > 0:
			got = keyspace.Occupies
		case err == nil && len(left) > 0:
			got = keyspace.Ignored
		case err == nil:
			got = keyspace.Replaced
		}
		if got != kind.Restore {
			f.t.Errorf("a restore over %s gives the error %v and leaves %q, against its row", kind, err, left)
		}
		if len(left) > 0 {
			f.deleteKeys(left...)
		}
	}
}

// checkFollowsTheTable checks a store that has lost the keys of each kind in turn.
func checkFollowsTheTable(f *fixture, keys storedKeys) {
	f.expectNoProblems()
	for kind := range knownKinds {
		lost := keys.where(func(other *keyspace.Kind) bool { return other == kind })
		for name := range lost {
			f.deleteKeys(f.prefix + ":" + name)
		}
		noticed := kind.Check != keyspace.Unchecked && kind.Check != keyspace.CheckedIfUnfinished
		if problems := f.check(false).Problems; (len(problems) > 0) != noticed {
			f.t.Errorf("without %s a check finds %+v, against its row", kind, problems)
		}
		f.putKeys(lost)
	}
}

func deletingFollowsTheTable(f *fixture, before storedKeys) {
	deleted := []string{"signin", "vip", "city", "pay"}
	for _, name := range deleted {
		f.must(f.Delete(f.t.Context(), name))
	}
	after := f.readKeys()
	after.changedSince(before).expectKinds(f.t, "deleting changes", func(kind *keyspace.Kind) bool { return kind.Deletion != keyspace.Kept })
	for key := range before {
		if _, left := after[key]; left == slices.Contains(deleted, keyspace.Parse("", key).Name) {
			f.t.Errorf("after deleting %q, %s is left: %t", deleted, key, left)
		}
	}
}

func erasingFollowsTheTable(f *fixture, before storedKeys) {
	f.must(f.Erase(f.t.Context(), "张三"))
	after := f.readKeys()
	after.changedSince(before).expectKinds(f.t, "erasing changes", func(kind *keyspace.Kind) bool {
		return kind.Erasure != keyspace.Untouched && kind.Erasure != keyspace.LeftToExpire
	})
	for name, key := range after {
		if strings.Contains(key.content, "张三") {
			f.t.Errorf("%s still has the user's id", name)
		}
		if key.kind.Erasure == keyspace.LeftToExpire && !key.expires {
			f.t.Errorf("%s is left to expire, and has no TTL", name)
		}
	}
}

func auditFollowsTheTable(f *fixture, keys storedKeys) {
	want, got, withTiny := map[string]int64{}, map[string]int64{}, map[string]bool{}
	for name, key := range keys {
		if key.kind == keyspace.Index && strings.Contains(key.content, "[2026") { // the digits sort before any other field
			withTiny[keyspace.Parse("", name).Name] = true
		}
	}
	for name, key := range keys {
		if owner := keyspace.Parse("", name).Name; key.kind.Group == keyspace.Sets || key.kind == keyspace.Index && withTiny[owner] {
			want[owner]++
		} else {
			want[key.kind.Group.Name.String()]++
		}
	}
	for _, group := range f.audit().Groups {
		if group.Own {
			got[group.Name] += group.Keys
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("the keys of each group by the table (-), and by the audit (+):\n%s", diff)
	}
}

func TestABackupCarriesTheTeamsKeysOfANewerRollcall(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	unknown := []string{"{accounts}:newer", "{reports}:newer:1", "{delivery}:newer"}
	for _, key := range unknown {
		f.must(f.redis.Client.Set(t.Context(), f.prefix+":"+key, "kept", 0).Err())
	}
	to := f.restored(nil)
	for _, key := range unknown {
		if got := f.redis.Client.Get(t.Context(), to.prefix+":"+key).Val(); got != "kept" {
			t.Errorf("the copy of %s is %q", key, got)
		}
		f.deleteKeys(f.prefix+":"+key, to.prefix+":"+key) // no test may end with a key that the table lacks
	}
}
