package fault_test

import (
	"cmp"
	"context"
	"fmt"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

var platforms = []string{"ios", "web"}

// sale is one occurrence with an amount and a property.
type sale struct {
	user        string
	day         period.Day
	cents       int64
	platform    string
	fingerprint uint64
}

func cents(n int64) amount.Amount { return amount.Millionths(n * 10_000) }

func recordSales(ctx context.Context, svc *service.Service, sales []sale) error {
	events := make([]service.Event, len(sales))
	for i, s := range sales {
		events[i] = service.Event{
			Event: "pay", User: service.UserID(s.user), Time: s.day.String(),
			Amounts: &service.Amounts{"revenue": cents(s.cents)}, Properties: &service.Properties{"platform": s.platform},
		}
	}
	return failure(svc.Record(ctx, events...))
}

func importSales(ctx context.Context, svc *service.Service, event string, mode service.TotalsMode, sales []sale, progress func(done, total int)) error {
	batch, err := svc.NewBatch(ctx)
	if err == nil {
		err = batch.Keep(service.Keeping{Times: true, Amounts: []string{"revenue"}, Properties: []string{"platform"}, Mode: mode})
	}
	for i := 0; i < len(sales) && err == nil; i++ {
		s := sales[i]
		err = batch.Add(service.Occurrence{
			Event: event, User: s.user, Day: s.day, Fingerprint: s.fingerprint,
			Amounts: []*amount.Amount{new(cents(s.cents))}, Properties: []string{s.platform},
		})
	}
	if err != nil {
		return err
	}
	return batch.Commit(ctx, progress)
}

// total is a metric over all the days, as "19.9 complete" or "null missing".
func total(ctx context.Context, svc *service.Service, metric, where string) (string, error) {
	scope := service.Scope{From: days[0].String(), To: days[2].String(), Where: where}
	result, err := svc.Metric(ctx, service.MetricRequest{Metric: metric, Scope: scope})
	if err != nil {
		return "", err
	}
	return fmt.Sprint(cmp.Or(result.Value.String(), "null"), " ", result.State), nil
}

// compareSums wants the times and the sums of an event to be exactly those of some sales.
func compareSums(ctx context.Context, svc *service.Service, event, where string, sales []sale) error {
	var all, onIOS int64
	for _, s := range sales {
		if all += s.cents; s.platform == "ios" {
			onIOS += s.cents
		}
	}
	for metric, want := range map[string]amount.Amount{
		"times(" + event + ")":                        amount.Whole(int64(len(sales))),
		"sum(" + event + ", revenue)":                 cents(all),
		"sum(" + event + "{platform = ios}, revenue)": cents(onIOS),
	} {
		if got, err := total(ctx, svc, metric, where); err != nil {
			return err
		} else if got != want.String()+" complete" {
			return fmt.Errorf("%s where %q is %s, want %s", metric, where, got, want)
		}
	}
	return nil
}

// drawSales gives two sales for each of some users, one on each platform. Some are refunds.
func (w *worker) drawSales(day period.Day, users ...string) (sales []sale) {
	for _, user := range users {
		for _, platform := range platforms {
			sales = append(sales, sale{user, day, w.dice.Int64N(100_000) - 10_000, platform, w.dice.Uint64()})
		}
	}
	return sales
}

// addSales changes the model.
func (w *worker) addSales(event string, sales ...sale) {
	for _, s := range sales {
		w.put(on(event, s.day), s.user, true)
	}
	w.sales[event] = append(w.sales[event], sales...)
}

// sell draws sales, and adds them to the model.
func (w *worker) sell(event string, day period.Day, users []string) []sale {
	sales := w.drawSales(day, users...)
	w.addSales(event, sales...)
	return sales
}

// payOn writes live to an event that all workers share.
func (w *worker) payOn(ctx context.Context, day period.Day) error {
	sales := w.sell("pay", day, w.some(10))
	return w.write(ctx, func(svc *service.Service) error { return recordSales(ctx, svc, sales) })
}

// invoices is the event that a worker imports amounts to. It is the worker's own, as orders is.
func (w *worker) invoices() string { return "invoice:" + w.name }

func (w *worker) invoiceOn(ctx context.Context, day period.Day) error {
	sales := w.sell(w.invoices(), day, w.some(30))
	return w.write(ctx, func(svc *service.Service) error {
		return importSales(ctx, svc, w.invoices(), service.AddTotals, sales, nil)
	})
}

func (w *worker) askSums(ctx context.Context) error {
	event := pick(w, []string{"pay", w.invoices()})
	w.questions.Add(1)
	if err := w.finishMerges(ctx); err != nil {
		return err
	}
	return w.insist(ctx, func() error { return compareSums(ctx, w.svc, event, w.name, w.sales[event]) })
}
