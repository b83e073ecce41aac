package service_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/period"
)

func linking(anonymous, user service.UserID) call {
	return func(ctx context.Context, svc *service.Service) (string, error) {
		owner, err := svc.Link(ctx, service.Alias{Anonymous: anonymous, User: user})
		return string(owner), err
	}
}

func merging(ctx context.Context, svc *service.Service) (string, error) {
	return "", svc.FinishMerges(ctx)
}

func (f *fixture) expectUsers(q, want string) {
	f.t.Helper()
	result, err := f.Members(f.t.Context(), service.MembersRequest{Query: q})
	f.must(err)
	if got := strings.Join(slices.Sorted(slices.Values(result.Members)), " "); got != want {
		f.t.Errorf("%s has %q, want %q", q, got, want)
	}
}

func (f *fixture) expectNoTrace(texts ...string) {
	f.t.Helper()
	for name, key := range f.readKeys() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(key.content, text) }) {
			f.t.Errorf("%s still has one of %q", name, texts)
		}
	}
}

func TestAnAnonymousIDAndItsLoginAreOneUser(t *testing.T) {
	for name, user := range map[string]string{"a number that exists": "1", "a new number": "7000000", "a text that exists": "张三", "a new text": "bob"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.fill()
			before := *f.count("all").Count
			if strings.Contains(name, "new") {
				before++
			}
			f.record("signin", "2026-12-21T23:00:00+08:00", "anon:a1")
			f.tag("trial", "", "anon:a1")
			f.move("杭州", "anon:a1")
			f.do(paying(twoDays[0], payment{"anon:a1", 5, "web"}, payment{"anon:a1", 6, "ios"}, payment{user, 20, "ios"}), linking("a1", service.UserID(user)))

			if result := f.count("signin[2026-12-21]"); result.State != service.Complete || !slices.ContainsFunc(result.Notes, func(note string) bool {
				return strings.HasPrefix(note, "1 anonymous id is still to be merged")
			}) {
				t.Errorf("while the merge waits, a count is %s with the notes %q", result.State, result.Notes)
			}
			f.do(merging)
			if result := f.count("all"); *result.Count != before || len(result.Notes) > 0 {
				t.Errorf("there are %d users, want %d, with the notes %q", *result.Count, before, result.Notes)
			}
			for _, q := range []string{"signin[2026-12-21]", "signin[2026-12-21T23]", "trial", "sum(pay{platform = ios}[2026-12-22], revenue) = 26", "times(pay[2026-12-22]) = 3"} {
				f.expectUsers(q, user)
			}
			f.expectTotal(revenue, "", "31 complete")
			if user == "1" {
				f.expectUsers("city = 北京", "1 1000001") // a user's own value stays
			} else {
				f.expectUsers("city = 杭州", user)
			}

			if first, _ := paying(twoDays[0], payment{"anon:a1", 9, "web"})(t.Context(), f.Service); first != "[false]" {
				t.Errorf("a later payment under the anonymous id is told %s", first)
			}
			f.move("上海", "anon:a1")
			f.expectUsers("sum(pay[2026-12-22], revenue) = 40 and city = 上海", user)
			if found, err := containing("trial", "anon:a1")(t.Context(), f.Service); !strings.HasPrefix(found, "true") {
				t.Errorf("asked by the anonymous id, the tag has the user: %s, %v", found, err)
			}
			f.expectNoProblems()
			f.restored(nil).expectTotal(revenue, "", "40 complete")
		})
	}
}

func TestTheFirstLinkOfAnAnonymousIDWins(t *testing.T) {
	beforeEachCommand(t, paying(twoDays[0], payment{"anon:a1", 5, "web"}), linking("a1", "ann.lee"), func(f *fixture, _ func()) {
		f.try(linking("a1", "bob"))
	}, func(f *fixture, err error) {
		f.must(err)
		owner, err := linking("a1", "cy")(t.Context(), f.Service)
		f.must(err)
		f.do(merging)
		f.expectUsers("pay[2026-12-22]", owner)
		f.do(erasing(map[string]string{"ann.lee": "bob", "bob": "ann.lee"}[owner]))
		f.expectTotal(revenue, "", "5 complete")
	})
}

func TestABadLinkIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for words, alias := range map[string]service.Alias{
		"anonymous id is missing": {User: "1"}, "is anonymous itself": {Anonymous: "a1", User: "anon:a2"},
		"without anon:": {Anonymous: "anon:a1", User: "1"}, "empty": {Anonymous: "a1"},
	} {
		_, err := f.Link(t.Context(), alias)
		f.expectFault(err, fault.InvalidInput, words)
	}
	if keys := f.keys("*"); len(keys) > 0 {
		t.Errorf("the store has %q", keys)
	}
}

// twoDevices has ann pay 5 and 6 anonymously and 20 by her name, and log in on both devices.
var twoDevices = inTurn(
	paying(twoDays[0], payment{"anon:a1", 5, "web"}, payment{"anon:a2", 6, "ios"}, payment{"ann.lee", 20, "ios"}, payment{"2", 100, "web"}),
	linking("a1", "ann.lee"), linking("a2", "ann.lee"),
)

func TestAMergeThatWasStoppedIsFinishedByTheNext(t *testing.T) {
	setUp := inTurn(twoDevices, paying(twoDays[0], payment{"anon:a3", 1, "web"}), moving("Oslo", "anon:a3"), linking("a3", "5000000"))
	beforeEachCommand(t, setUp, merging, func(_ *fixture, stop func()) { stop() }, func(f *fixture, _ error) {
		f.dropLocks()
		if t.Failed() {
			return
		}
		copied := f.restored(nil)
		for _, f := range []*fixture{f, copied} {
			f.do(merging)
			f.expectTotal(revenue, "", "132 complete")
			f.expectUsers("all", "2 5000000 ann.lee")
			f.expectUsers("sum(pay[2026-12-22], revenue) = 31 or city = Oslo", "5000000 ann.lee")
		}
	})
}

// dropLocks does what half a minute would to the locks of a process that was killed.
func (f *fixture) dropLocks() {
	if locks := f.keys("lock:*"); len(locks) > 0 {
		f.deleteKeys(locks...)
	}
}

func TestErasingEitherIDErasesBoth(t *testing.T) {
	for _, id := range []string{"ann.lee", "anon:a2"} {
		verify := func(f *fixture) {
			f.do(merging)
			f.expectTotal(revenue, "", "100 complete")
			f.expectUsers("all", "2")
			f.expectNoTrace("anon:a")
		}
		t.Run(id+" during the merge", func(t *testing.T) {
			beforeEachCommand(t, twoDevices, merging, func(f *fixture, _ func()) { f.try(erasing(id)) }, func(f *fixture, err error) {
				f.must(err)
				verify(f)
			})
		})
		t.Run(id+", stopped and repeated", func(t *testing.T) {
			beforeEachCommand(t, inTurn(twoDevices, merging), erasing(id), func(_ *fixture, stop func()) { stop() }, func(f *fixture, _ error) {
				f.do(erasing(id))
				verify(f)
				f.expectNoTrace("ann.lee")
			})
		})
	}
}

func TestAWriteThatMeetsAMergeIsAddedOnce(t *testing.T) {
	order := payment{"anon:a1", 5, "web"}
	stream := &store.Stream{Name: "topic", Ordered: true}
	ordered := taking(order.arrival(store.Ticket{Stream: stream}), payment{"bob", 2, "web"}.arrival(store.Ticket{Stream: stream, Position: 1}),
		payment{"1", 3, "web"}.arrival(store.Ticket{Stream: stream, Position: 2}))
	others := []payment{{"bob", 2, "web"}, {"1", 3, "web"}}
	for name, c := range map[string]struct {
		write  call
		repeat bool
	}{
		"plain":     {paying(twoDays[0], append(others, order)...), false},
		"keyed":     {payingOnce("key", twoDays[0], append(others, order)...), true},
		"ordered":   {ordered, true},
		"imported":  {importingPayments(service.AddTotals, twoDays[0], append(others, order)...), true},
		"a message": {taking(order.arrival(store.Ticket{ID: 1}), others[0].arrival(store.Ticket{ID: 2}), others[1].arrival(store.Ticket{ID: 3})), true},
	} {
		t.Run(name, func(t *testing.T) {
			beforeEachCommand(t, paying(twoDays[0], payment{"anon:a1", 100, "ios"}), c.write, func(f *fixture, _ func()) {
				if f.try(linking("a1", "1")); len(f.keys("lock:*")) == 0 {
					f.try(merging)
				}
			}, func(f *fixture, err error) {
				f.must(err)
				if f.do(merging); c.repeat {
					f.do(c.write)
				}
				f.expectTotal(revenue, "", "110 complete")
				f.expectUsers("all", "1 bob")
			})
		})
	}
}

func TestAnEventThatComesAgainWithItsUserIsAddedOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := payment{"anon:a1", 5, "web"}.arrival(store.Ticket{ID: 1})
	again := first
	again.User, again.Alias, again.UnderAlias = "7", "anon:a1", true
	f.do(taking(first), taking(again), merging, taking(again))
	f.expectUsers("sum(pay[2026-12-22], revenue) = 5", "7")

	again.User, again.Ticket.ID = "8", 2 // who has lost the anonymous id to 7
	f.do(taking(again, write.Arrival{User: "9", Alias: "anon:a1"}))
	f.expectUsers("sum(pay[2026-12-22], revenue) = 5", "7 8")
	f.expectUsers("all", "7 8")
}

func TestAMergeDoesNotBringBackWhatWasRemovedWhileItWaited(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, id := range []service.UserID{"anon:a1", "anon:a2", "anon:a3"} {
		f.record("signin", "2026-12-22", id)
		f.tag("vip", "", id)
		f.move("Oslo", id)
	}
	f.do(linking("a1", "1"), linking("a2", "2"), linking("a3", "3"), tagging(service.TagChange{Tag: "vip", Remove: []service.UserID{"1"}}))
	f.must(f.Undo(t.Context(), service.Event{Event: "signin", User: "anon:a2", Time: "2026-12-22"}))
	f.must(f.UpdateUsers(t.Context(), service.UserUpdate{User: "3", Dimensions: map[string]*string{"city": nil}}))
	f.do(merging)
	f.expectUsers("vip", "2 3")
	f.expectUsers("signin[2026-12-22]", "1 3")
	f.expectUsers("city = Oslo", "1 2")
}

func TestAMergeLeavesAnAudienceThatIsBeingSent(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("rollcall:sending:1", "", "anon:a1", "9")
	f.do(linking("a1", "5"), merging)
	f.expectUsers("rollcall:sending:1", "9 anon:a1")
	f.expectUsers("all", "5 9")
	f.expectNoProblems()
}

func TestAFileIsAddedOnceThoughAnotherImportWasStoppedDuringAMerge(t *testing.T) {
	file, other := importingPayments(service.AddTotals, twoDays[0], payment{"anon:a1", 10, "web"}), importingPayments(service.AddTotals, twoDays[0], payment{"2", 1, "web"})
	beforeEachCommand(t, file, other, func(_ *fixture, stop func()) { stop() }, func(f *fixture, _ error) {
		f.do(linking("a1", "3000000"), merging, other, file)
		f.expectTotal(revenue, "", "11 complete")
	})
}

func TestAFileIsNotAddedAgainOnceItsUsersAreMerged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, mode := range []service.TotalsMode{service.RefuseChanges, service.AddTotals} {
		f.must(f.redis.Flush(t.Context()))
		file := importingPayments(mode, twoDays[0], payment{"anon:a1", 5, "web"}, payment{"anon:a2", 6, "web"}, payment{"anon:a3", 1, "web"}, payment{"2", 7, "web"})
		f.do(file, linking("a1", "3000000"), linking("a2", "3000000"), linking("a3", "2"), file, file)
		f.expectTotal(revenue, "", "19 complete")
		f.expectUsers("all", "2 3000000")
	}
}

func TestAMergeKeepsTheUnionsOfMonthsUpToDate(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importRegulars("signin", period.Range{From: period.Date(2026, 11, 1), To: period.Date(2026, 11, 8)}, append(series("t", 30), "anon:a1")...)
	f.now = f.now.Add(2 * time.Hour)
	f.must(f.Tidy(t.Context()))
	f.do(linking("a1", "ann.lee"), merging)
	unions := f.readKeys()
	f.must(f.Tidy(t.Context()))
	for name := range f.readKeys().changedSince(unions) {
		if strings.Contains(name, ":month:") {
			t.Errorf("upkeep had to make %s again", name)
		}
	}
	if len(f.keys("*:month:*")) == 0 {
		t.Error("the store has no union")
	}
	if found, err := f.Contains(t.Context(), service.ContainsRequest{Query: "signin[2026-11]", User: "ann.lee"}); err != nil || !*found.Contains {
		t.Errorf("ann is not in the month: %v", err)
	}
}

func TestABackupHoldsMergesUp(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.do(twoDevices)
	copied := f.restored(func(int, int) {
		ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer stop()
		if err := f.FinishMerges(ctx); err == nil {
			t.Error("a merge ran during the backup")
		}
	})
	copied.do(merging)
	copied.expectUsers("sum(pay[2026-12-22], revenue) = 31", "ann.lee")

	f.must(f.redis.Client.Do(t.Context(), "acl", "setuser", "reader", "on", ">secret", "~*", "+@read", "+@connection", "+info").Err())
	reader, err := f.open(service.Config{Redis: strings.Replace(f.redis.URL, "://", "://reader:secret@", 1)})
	f.must(err)
	f.expectFault(reader.Backup(t.Context(), new(bytes.Buffer), nil), fault.Conflict, "being merged")
	f.do(merging)
	f.must(reader.Backup(t.Context(), new(bytes.Buffer), nil))
}

func TestACheckMendsLostLinks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, lost := range []string{"*:owners", "aliases:*", "{catalog}:merges"} {
		f.must(f.redis.Flush(t.Context()))
		if f.do(twoDevices); lost != "{catalog}:merges" {
			f.do(merging)
		}
		f.deleteKeys(f.keys(lost)...)
		if len(f.check(true).Problems) == 0 {
			t.Errorf("without %s a check finds nothing", lost)
		}
		f.do(merging, paying(twoDays[0], payment{"anon:a1", 1, "web"}))
		f.expectUsers("sum(pay[2026-12-22], revenue) = 32", "ann.lee")
		f.do(erasing("ann.lee"))
		f.expectNoTrace("anon:a", "ann.lee")
	}
}

func TestAServerMergesByItself(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		f.KeepMerging(ctx, func(_ string, err error) { t.Error(err) })
	}()
	f.do(twoDevices)
	redistest.Await(t, "the merges", func() bool { result := f.count("all"); return *result.Count == 2 && len(result.Notes) == 0 })
	stop()
	<-done
}
