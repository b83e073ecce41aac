package service_test

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// payment is one occurrence of the event pay.
type payment struct {
	user     string
	revenue  int64
	platform string
}

func (p payment) on(day period.Day) service.Event {
	return service.Event{
		Event: "pay", User: service.UserID(p.user), Time: day.String(),
		Amounts: &service.Amounts{"revenue": amount.Whole(p.revenue)}, Properties: &service.Properties{"platform": p.platform},
	}
}

// payingOnce records payments under an idempotency key, which may be empty.
func payingOnce(key string, day period.Day, payments ...payment) call {
	return func(ctx context.Context, svc *service.Service) (string, error) {
		var events []service.Event
		for _, p := range payments {
			events = append(events, p.on(day))
		}
		first, err := svc.Once(key).Record(ctx, events...)
		return fmt.Sprint(first), err
	}
}

func paying(day period.Day, payments ...payment) call { return payingOnce("", day, payments...) }

func importingPayments(mode service.TotalsMode, day period.Day, payments ...payment) call {
	return func(ctx context.Context, svc *service.Service) (string, error) {
		batch, err := svc.NewBatch(ctx)
		if err == nil {
			err = batch.Keep(service.Keeping{Times: true, Amounts: []string{"revenue"}, Properties: []string{"platform"}, Mode: mode})
		}
		for i := 0; i < len(payments) && err == nil; i++ {
			p := payments[i]
			err = batch.Add(service.Occurrence{
				Event: "pay", User: p.user, Day: day, Amounts: []*amount.Amount{new(amount.Whole(p.revenue))}, Properties: []string{p.platform},
			})
		}
		if err != nil {
			return "", err
		}
		return "", batch.Commit(ctx, nil)
	}
}

// payers is the users from 1 to last. Each pays their id, the odd ones on ios.
func payers(last int) (payments []payment) {
	for i, user := range idsUpTo(last) {
		payments = append(payments, payment{string(user), int64(i + 1), []string{"ios", "web"}[i%2]})
	}
	return payments
}

func (f *fixture) do(calls ...call) {
	f.t.Helper()
	_, err := inTurn(calls...)(f.t.Context(), f.Service)
	f.must(err)
}

// total gives a metric of the first of twoDays, as "12.5 complete" or "null missing".
func (f *fixture) total(metric, where string) (string, error) {
	day := twoDays[0].String()
	result, err := f.Metric(f.t.Context(), service.MetricRequest{Metric: metric, Scope: service.Scope{From: day, To: day, Where: where}})
	if err != nil {
		return "", err
	}
	if result.State != service.Complete && len(result.Notes) == 0 {
		f.t.Errorf("%s is %s, and no note says why", metric, result.State)
	}
	return fmt.Sprint(cmp.Or(result.Value.String(), "null"), " ", result.State), nil
}

func (f *fixture) expectTotal(metric, where, want string) {
	f.t.Helper()
	if got, err := f.total(metric, where); got != want {
		f.t.Errorf("%s where %q is %s, %v; want %s", metric, where, got, err, want)
	}
}

const revenue = "sum(pay, revenue)"

// beforeEachCommand has something happen before each of a call's commands in turn, on a store that setUp has filled.
// It may stop the call. verify gets the call's error.
func beforeEachCommand(t *testing.T, setUp, slowed call, meanwhile func(f *fixture, stop func()), verify func(*fixture, error)) {
	t.Parallel()
	f := newFixture(t)
	relay := f.redis.Relay(t)
	slow, err := f.open(service.Config{Redis: relay.URL, Timezone: "Asia/Shanghai"})
	f.must(err)
	for at := 1; ; at++ {
		f.must(f.redis.Flush(t.Context()))
		f.do(setUp)
		var (
			turn     sync.Mutex
			commands int
		)
		ctx, stop := context.WithCancel(t.Context())
		relay.Before(func(string) {
			turn.Lock()
			defer turn.Unlock()
			if commands++; commands == at {
				meanwhile(f, stop)
			}
		})
		_, err := slowed(ctx, slow)
		relay.Before(nil)
		turn.Lock()
		reached := commands >= at
		turn.Unlock()
		if stop(); !reached {
			return
		}
		if verify(f, err); t.Failed() {
			t.Fatalf("that was before command %d", at)
		}
	}
}

// try makes a call from a goroutine that may not end the test.
func (f *fixture) try(c call) {
	if _, err := c(f.t.Context(), f.Service); err != nil {
		f.t.Error(err)
	}
}
