package fault_test

import (
	"context"
	"fmt"
	"slices"

	"rollcall/service"
)

// liveWrite is a write that takes an idempotency key.
type liveWrite struct {
	what  string
	users []string
	// send returns, for each user, whether the write changed them, or nil if it does not tell.
	send func(*service.Service) ([]bool, error)
	// change makes the write in the model, and returns the flag that send should give.
	change func(*facts) bool
	// adds says that a flag tells whether the user was new to a set.
	adds bool
}

// live repeats a write under one idempotency key, so that all its attempts are one deed.
func (m *caller) live(ctx context.Context, w liveWrite) error {
	once := m.svc.Once(fmt.Sprint("key", m.clock.Add(1)))
	var (
		flags    []bool
		failures []string
		failedBy int64
	)
	attempt := func() (err error) {
		if flags, err = w.send(once); err != nil {
			failures, failedBy = append(failures, err.Error()), m.clock.Add(1)
		}
		return err
	}
	return m.note(fmt.Sprint(w.what, " for ", w.users), w.users, func() error { return m.insist(ctx, attempt) }, func(user string, told bool) deed {
		anyFlag := func(f *facts) bool { w.change(f); return true }
		d := deed{apply: anyFlag}
		if len(failures) > 0 {
			d.what = fmt.Sprintf(", with %d failed attempts (the first: %s)", len(failures), failures[0])
		}
		if !told || flags == nil {
			return d
		}
		flag := flags[slices.Index(w.users, user)]
		d.what, d.apply = fmt.Sprint(d.what, ", told ", flag), func(f *facts) bool { return w.change(f) == flag }
		// The one exception in docs/sources.md: a repeat writes a text id anew that was erased since the first attempt, and may find it not new.
		if w.adds && !flag && len(failures) > 0 && len(w.users) > 1 {
			d.ifErased, d.failedBy = anyFlag, failedBy
		}
		return d
	})
}

// repeated is for a call that has no key, so that each attempt is a deed.
func (m *caller) repeated(ctx context.Context, what string, users []string, call func() error, effects ...effect) error {
	return m.insist(ctx, func() error { return m.note(what, users, call, effects...) })
}

func always(change func(*facts)) effect {
	return func(string, bool) deed { return deed{apply: func(f *facts) bool { change(f); return true }} }
}

func (m *caller) signIn(ctx context.Context, day int, users ...string) error {
	return m.live(ctx, liveWrite{
		what: fmt.Sprint("signing in on day ", day), users: users, adds: true,
		send: func(svc *service.Service) ([]bool, error) {
			return svc.Record(ctx, signIns(days[day].String(), users...)...)
		},
		change: func(f *facts) bool {
			first := !f.signedIn[day]
			f.known, f.signedIn[day] = true, true
			return first
		},
	})
}

func (m *caller) undo(ctx context.Context, day int) error {
	user := choose(m, crowdUsers...)
	return m.repeated(ctx, fmt.Sprint("undoing day ", day), []string{user}, func() error {
		return m.svc.Undo(ctx, signIns(days[day].String(), user)[0])
	}, always(func(f *facts) { f.signedIn[day] = false }))
}

func (m *caller) tag(ctx context.Context, member bool) error {
	users, change := m.some(), service.TagChange{Tag: "vip"}
	for _, user := range users {
		change.Add = append(change.Add, service.UserID(user))
	}
	if !member {
		change.Add, change.Remove = nil, change.Add
	}
	return m.live(ctx, liveWrite{
		what: fmt.Sprint("making vip ", member), users: users, adds: member,
		send: func(svc *service.Service) ([]bool, error) {
			result, err := svc.ChangeTag(ctx, change)
			return slices.Concat(result.Added, result.Removed), err
		},
		change: func(f *facts) bool {
			changed := f.vip != member
			f.known, f.vip = f.known || member, member
			return changed
		},
	})
}

func (m *caller) move(ctx context.Context, city string) error {
	users := m.some()
	var updates []service.UserUpdate
	for _, user := range users {
		updates = append(updates, service.UserUpdate{User: service.UserID(user), Dimensions: map[string]*string{"city": &city}})
	}
	return m.live(ctx, liveWrite{
		what: "moving to " + city, users: users,
		send:   func(svc *service.Service) ([]bool, error) { return nil, svc.UpdateUsers(ctx, updates...) },
		change: func(f *facts) bool { f.known, f.city = true, city; return true },
	})
}

// bystanders are imported now and then, so that sets are packed, and unpacked by the next live write.
var bystanders = numbered("10", 4100)

// load imports a file. Its users enter all first, and the rest in one step as far as a complete answer can tell.
func (m *caller) load(ctx context.Context) error {
	type file struct {
		what   string
		add    func(*service.Batch, string) error
		change func(*facts)
	}
	day, city := m.dice.IntN(2), choose(m, cities...)
	chosen := choose(m,
		file{fmt.Sprint("day ", day), func(b *service.Batch, user string) error { return b.AddDay("signin", user, days[day]) },
			func(f *facts) { f.signedIn[day] = true }},
		file{"orders", func(b *service.Batch, user string) error {
			if err := b.AddDay("order", user, days[0]); err != nil {
				return err
			}
			return b.AddDay("order", user, days[1])
		}, func(f *facts) { f.ordered = true }},
		file{city, func(b *service.Batch, user string) error { return b.SetValue("city", user, city) }, func(f *facts) { f.city = city }},
		file{"vip", func(b *service.Batch, user string) error { return b.AddTag("vip", user) }, func(f *facts) { f.vip = true }},
	)
	users := m.some()
	// The last id makes the file like no other.
	rows := slices.Concat(users, choose(m, nil, nil, nil, bystanders), []string{fmt.Sprint(200_000 + m.clock.Add(1)%700_000)})
	return m.repeated(ctx, "importing "+chosen.what, users, func() error {
		batch, err := m.svc.NewBatch(ctx)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = chosen.add(batch, rows[i])
		}
		if err != nil {
			return err
		}
		return batch.Commit(ctx, nil)
	}, always(func(f *facts) { f.known = true }), always(func(f *facts) { f.known = true; chosen.change(f) }))
}

func (m *caller) erase(ctx context.Context, user string) error {
	return m.repeated(ctx, "erasing", []string{user}, func() error { return m.svc.Erase(ctx, user) }, func(string, bool) deed {
		return deed{erases: true, apply: func(f *facts) bool { *f = facts{}; return true }}
	})
}

func (m *caller) delete(ctx context.Context) error {
	type deletion struct {
		name     string
		from, to int // the days, unless from is negative
		change   func(*facts)
	}
	day := m.dice.IntN(2)
	d := choose(m,
		deletion{"signin", -1, 0, func(f *facts) { f.signedIn = [2]bool{} }},
		deletion{"signin", day, day, func(f *facts) { f.signedIn[day] = false }},
		deletion{"order", -1, 0, func(f *facts) { f.ordered = false }},
		deletion{"order", 0, 1, func(f *facts) { f.ordered = false }},
		deletion{"city", -1, 0, func(f *facts) { f.city = "" }},
		deletion{"vip", -1, 0, func(f *facts) { f.vip = false }},
	)
	return m.repeated(ctx, fmt.Sprint("deleting ", d.name, " from day ", d.from), crowdUsers, func() error {
		if d.from < 0 {
			return m.svc.Delete(ctx, d.name)
		}
		return m.svc.DeleteDays(ctx, service.DayRange{Event: d.name, From: days[d.from].String(), To: days[d.to].String()})
	}, always(d.change))
}
