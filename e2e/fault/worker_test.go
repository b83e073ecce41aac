package fault_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"

	"rollcall/service"
	"rollcall/service/period"
)

var (
	days   = []period.Day{period.Date(2026, 12, 21), period.Date(2026, 12, 22), period.Date(2026, 12, 23)}
	cities = []string{"北京", "上海", "Oslo", "Lima", "Accra"}
)

// worker is an application with users of its own, so it knows every answer about them, whatever the others do.
type worker struct {
	*traffic
	svc  *service.Service
	name string
	dice *rand.Rand

	users []string
	// sets is the model: the members of each query that is one stored set.
	sets map[string]map[string]bool
	// sales is the model of each event that has amounts.
	sales map[string][]sale
	site
	steps atomic.Int64
}

func on(event string, day period.Day) string { return event + "[" + day.String() + "]" }

func pick[T any](w *worker, from []T) T { return from[w.dice.IntN(len(from))] }

func (w *worker) some(most int) []string {
	users := make([]string, 1+w.dice.IntN(most))
	for i := range users {
		users[i] = pick(w, w.users)
	}
	slices.Sort(users)
	return slices.Compact(users)
}

// put changes the model, and reports whether that was a change.
func (w *worker) put(set, user string, member bool) bool {
	if w.sets[set] == nil {
		w.sets[set] = map[string]bool{}
	}
	was := w.sets[set][user]
	w.sets[set][user] = member
	return was != member
}

// write repeats a write under one idempotency key until it is acknowledged.
func (w *worker) write(ctx context.Context, send func(*service.Service) error) error {
	once := w.svc.Once(fmt.Sprint(w.name, "-", w.writes.Add(1)))
	return w.insist(ctx, func() error { return send(once) })
}

// begin writes every name. Half of the users crowd one segment, which becomes a plain bitmap.
func (w *worker) begin(ctx context.Context, number, users int) error {
	for i := range users {
		w.users = append(w.users, strconv.Itoa(i%2*(1+i%5)*1_000_000+i*workers+number))
	}
	if err := w.tag(ctx, w.name, w.users, true); err != nil {
		return err
	}
	for _, city := range cities {
		if err := w.moveTo(ctx, city); err != nil {
			return err
		}
	}
	for _, day := range days {
		if err := w.recordOn(ctx, day); err != nil {
			return err
		}
		if err := w.loadOn(ctx, day); err != nil {
			return err
		}
	}
	if err := errors.Join(w.payOn(ctx, days[0]), w.invoiceOn(ctx, days[2])); err != nil {
		return err
	}
	return w.tag(ctx, "vip", w.some(20), true)
}

func (w *worker) step(ctx context.Context) error {
	if w.visits.Load() != nil && w.dice.IntN(4) == 0 {
		return w.visit(ctx)
	}
	switch roll := w.dice.IntN(28); {
	case roll < 5:
		return w.recordOn(ctx, pick(w, days))
	case roll < 7:
		return w.tag(ctx, "vip", w.some(10), roll == 5)
	case roll < 9:
		return w.moveTo(ctx, pick(w, cities))
	case roll < 11:
		fresh := numbered(fmt.Sprint(w.name, "-", len(w.users), "-"), 3)
		w.users = append(w.users, fresh...)
		return w.tag(ctx, w.name, fresh, true)
	case roll < 12:
		day, user := pick(w, days), pick(w, w.users)
		w.put(on("signin", day), user, false)
		return w.write(ctx, func(svc *service.Service) error { return svc.Undo(ctx, signIns(day.String(), user)[0]) })
	case roll < 13:
		return w.loadOn(ctx, pick(w, days))
	case roll < 15:
		return w.askOfOne(ctx)
	case roll < 20:
		return w.askCount(ctx)
	case roll < 25:
		return w.payOn(ctx, pick(w, days))
	case roll < 27:
		return w.invoiceOn(ctx, pick(w, days))
	default:
		return w.askSums(ctx)
	}
}

// compare holds the flags of a write to the model's. A write that was lost, or ran twice, shows in them.
func (w *worker) compare(set string, users []string, member bool, got []bool) error {
	for i, user := range users {
		if want := w.put(set, user, member); got[i] != want {
			return fmt.Errorf("writing %s to %s as %t was a change: %t, want %t", user, set, member, got[i], want)
		}
	}
	return nil
}

func (w *worker) recordOn(ctx context.Context, day period.Day) error {
	users := w.some(10)
	var first []bool
	err := w.write(ctx, func(svc *service.Service) (err error) {
		first, err = svc.Record(ctx, signIns(day.String(), users...)...)
		return err
	})
	if err != nil {
		return err
	}
	return w.compare(on("signin", day), users, true, first)
}

func (w *worker) tag(ctx context.Context, tag string, users []string, member bool) error {
	change := service.TagChange{Tag: tag}
	for _, user := range users {
		change.Add = append(change.Add, service.UserID(user))
	}
	if !member {
		change.Add, change.Remove = nil, change.Add
	}
	var result service.TagResult
	err := w.write(ctx, func(svc *service.Service) (err error) {
		result, err = svc.ChangeTag(ctx, change)
		return err
	})
	if err != nil {
		return err
	}
	return w.compare(tag, users, member, slices.Concat(result.Added, result.Removed))
}

func (w *worker) moveTo(ctx context.Context, city string) error {
	var updates []service.UserUpdate
	for _, user := range w.some(5) {
		for _, other := range cities {
			w.put("city = "+other, user, other == city)
		}
		updates = append(updates, service.UserUpdate{User: service.UserID(user), Dimensions: map[string]*string{"city": &city}})
	}
	return w.write(ctx, func(svc *service.Service) error { return svc.UpdateUsers(ctx, updates...) })
}

// orders is the event that a worker imports. It is the worker's own, since it is partial during each import.
func (w *worker) orders() string { return "order:" + w.name }

func (w *worker) loadOn(ctx context.Context, day period.Day) error {
	users := w.some(50)
	for _, user := range users {
		w.put(on(w.orders(), day), user, true)
	}
	return w.write(ctx, func(svc *service.Service) error { return load(ctx, svc, w.orders(), users, day) })
}

// load imports the same users on some days.
func load(ctx context.Context, svc *service.Service, event string, users []string, days ...period.Day) error {
	batch, err := svc.NewBatch(ctx)
	if err != nil {
		return err
	}
	for _, day := range days {
		for _, user := range users {
			if err := batch.AddDay(event, user, day); err != nil {
				return err
			}
		}
	}
	return batch.Commit(ctx, nil)
}

// question draws a query, and says who matches it.
func (w *worker) question() (string, func(user string) bool) {
	set := func() string {
		return pick(w, []string{on("signin", pick(w, days)), on(w.orders(), pick(w, days)), "vip", "city = " + pick(w, cities)})
	}
	a, b, c := set(), set(), set()
	return fmt.Sprintf("(%s or %s) and not %s", a, b, c), func(user string) bool {
		return (w.sets[a][user] || w.sets[b][user]) && !w.sets[c][user]
	}
}

func (w *worker) askCount(ctx context.Context) error {
	q, matches := w.question()
	want := 0
	for _, user := range w.users {
		if matches(user) {
			want++
		}
	}
	w.questions.Add(1)
	return w.insist(ctx, func() error {
		result, err := w.svc.Count(ctx, service.CountRequest{Query: q, Scope: service.Scope{Where: w.name}})
		if err == nil && summary(result) != fmt.Sprint(want, " complete") {
			return fmt.Errorf("%s is %s, want %d; notes: %q", q, summary(result), want, result.Notes)
		}
		return err
	})
}

func (w *worker) askOfOne(ctx context.Context) error {
	q, matches := w.question()
	user := pick(w, w.users)
	w.questions.Add(1)
	return w.insist(ctx, func() error {
		result, err := w.svc.Contains(ctx, service.ContainsRequest{Query: q, User: user})
		if err == nil && (result.Contains == nil || *result.Contains != matches(user)) {
			return fmt.Errorf("whether %s contains %s is not %t; notes: %q", q, user, matches(user), result.Notes)
		}
		return err
	})
}
