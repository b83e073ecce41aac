package model_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

// rush draws writes that give the same store in any order, and gives them to the model: live ones and added files for the same
// users and days, and erasures of others. There are enough for a day's live writes to be folded under way.
func (w *shop) rush(t *rapid.T, keeps model.Keeps, leavers []string) (writes []func(context.Context, *service.Service) error) {
	cells := newTill(t, keeps)
	draw := func(size int) (list []happening) {
		for range size {
			day := w.Today() - period.Day(cells.IntN(5)/4)
			h := happening{model.Event{Name: "order", User: shoppers[cells.IntN(len(shoppers))], When: period.Hour{Day: day}}, day.String()}
			cells.fill(&h.Event)
			list = append(list, h)
		}
		return list
	}
	for i := range 30 {
		var batch []service.Event
		for _, h := range draw(1 + cells.IntN(80)) {
			w.Record(h.Event)
			batch = append(batch, h.by(t, h.User))
		}
		send := func(ctx context.Context, svc *service.Service) error {
			_, err := svc.Once(fmt.Sprint("key", i)).Record(ctx, batch...)
			return err
		}
		writes = append(writes, send, send)
	}
	for range 3 {
		file := model.File{Events: eventsOf(draw(400)), Keeps: keeps, Mode: model.Add}
		w.Import(file)
		for range 2 {
			batch, err := w.service.NewBatch(t.Context())
			must(t, err)
			batchOf(t, batch, file)
			writes = append(writes, func(ctx context.Context, _ *service.Service) error { return batch.Commit(ctx, nil) })
		}
	}
	for _, user := range leavers {
		w.Erase(user)
		writes = append(writes, func(ctx context.Context, svc *service.Service) error { return svc.Erase(ctx, user) },
			func(ctx context.Context, svc *service.Service) error { return svc.Tidy(ctx) })
	}
	cells.Shuffle(len(writes), func(i, j int) { writes[i], writes[j] = writes[j], writes[i] })
	return writes
}

func TestConcurrentWritersOfAmountsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	redis, stores := redistest.Single(t), 0
	rapid.Check(t, func(t *rapid.T) {
		if stores++; !rarely(t, "run", 3) && stores > 1 {
			return
		}
		w := &shop{world: emptyWorld(t, redis, fmt.Sprint("store", stores), ""), dense: true}
		keeps, leavers := model.Keeps{Times: true, Amounts: amountNames, Properties: propertyNames}, []string{"7", "40001", "65536", "张三"}
		w.keep(t, "order", keeps)
		w.settle(t)
		var earlier []happening
		for _, user := range leavers {
			e := model.Event{Name: "order", User: user, When: period.Hour{Day: w.Today()}, Amounts: map[string]string{"revenue": "1000000"}}
			earlier = append(earlier, happening{e, ""})
		}
		w.send(t, earlier)

		writes, config := w.rush(t, keeps, leavers), w.config
		// To a clock that runs ahead, every day is idle.
		config.Now = func() time.Time { return w.Now.Add(2 * time.Hour) }
		ahead, err := service.Open(t.Context(), config)
		must(t, err)
		defer ahead.Close()
		var group sync.WaitGroup
		errs, ctx := make([]error, len(writes)), t.Context()
		for first := range 4 {
			group.Go(func() {
				for i := first; i < len(writes); i += 4 {
					errs[i] = writes[i](ctx, []*service.Service{w.service, ahead}[first%2])
				}
			})
		}
		group.Wait()
		must(t, errors.Join(errs...))
		for range 2 {
			w.audit(t)
			w.checkDistribution(t)
			w.wantSound(t)
			w.tidy(t)
		}
	})
}
