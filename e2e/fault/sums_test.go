package fault_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// salesOf gives some of the imported users a sale on each of two days. The first segment's days are dense.
func salesOf(price int64) (sales []sale) {
	for i, user := range slices.Concat(imported[:340], imported[len(imported)-20:]) {
		for _, day := range days[:2] {
			sales = append(sales, sale{user: user, day: day, cents: price + int64(i), platform: platforms[i%2]})
		}
	}
	return sales
}

// salesJobs write the same sales, each in its own way.
var salesJobs = map[string]func(context.Context, *service.Service) error{
	"keyed batches": func(ctx context.Context, svc *service.Service) error {
		for i, batch := range slices.Collect(slices.Chunk(salesOf(1990), 250)) {
			if err := recordSales(ctx, svc.Once(fmt.Sprint("batch", i)), batch); err != nil {
				return err
			}
		}
		return nil
	},
	"import amounts": func(ctx context.Context, svc *service.Service) error {
		return importSales(ctx, svc, "pay", service.RefuseChanges, salesOf(1990), nil)
	},
	"add amounts": func(ctx context.Context, svc *service.Service) error {
		return importSales(ctx, svc, "pay", service.AddTotals, salesOf(1990), nil)
	},
}

func TestAWriteOfAmountsIsKilled(t *testing.T) {
	t.Parallel()
	for job, stored := range map[string][]sale{
		"keyed batches": salesOf(5), "add amounts": salesOf(5), "import amounts": salesOf(1990)[:100],
	} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			ctx, r := t.Context(), redistest.Single(t)
			svc, midway, want := open(t, r.URL), 0, slices.Concat(stored, salesOf(1990))
			if must(t, recordSales(ctx, svc, stored)); job == "import amounts" {
				want = salesOf(1990)
			}
			killAgainAndAgain(t, r, job, nil, func() {
				times, err := total(ctx, svc, "times(pay)", "")
				if must(t, err); strings.HasPrefix(times, fmt.Sprint(len(stored), " ")) || strings.HasPrefix(times, fmt.Sprint(len(want), " ")) {
					return
				}
				if midway++; job != "keyed batches" && strings.HasSuffix(times, "complete") {
					t.Errorf("half an import counts %s", times)
				}
			})
			if midway == 0 {
				t.Error("no kill came in the middle of the data")
			}
			for range 2 {
				must(t, compareSums(ctx, svc, "pay", "", want))
				must(t, compareSums(ctx, svc, "pay", "pay", want))
				must(t, salesJobs[job](ctx, svc))
			}
			wantSound(t, svc)
		})
	}
}

func TestTheReplyToAWriteOfAmountsIsLost(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Single(t)
	proxy := r.Proxy(t)
	svc, direct := open(t, proxy.URL), open(t, r.URL)
	all := []sale{{user: "1", day: days[0], cents: 1, platform: "ios"}}
	// Redis learns the scripts, so that no lost reply is one that asks for a script.
	must(t, importSales(ctx, svc, "pay", service.AddTotals, all, nil))
	must(t, recordSales(ctx, svc, all))
	all = append(all, all...)
	// Each way calls ready once the catalog has been told. After that, only the command that stores the sale has its platform.
	for i, write := range []func(svc *service.Service, sales []sale, ready func()) error{
		func(svc *service.Service, sales []sale, ready func()) error {
			ready()
			return recordSales(ctx, svc.Once("key"), sales)
		},
		func(svc *service.Service, sales []sale, ready func()) error {
			return importSales(ctx, svc, "pay", service.AddTotals, sales, func(done, _ int) {
				if done > 0 {
					ready()
				}
			})
		},
	} {
		sales, lose := []sale{{user: "1", day: days[0], cents: 1990 + int64(i), platform: "ios"}}, sync.OnceFunc(func() { proxy.LoseReplyTo("ios") })
		all = append(all, sales...)
		wantUnavailable(t, write(svc, sales, lose), "")
		if times, err := total(ctx, direct, "times(pay)", ""); !strings.HasPrefix(times, fmt.Sprint(len(all), " ")) {
			t.Fatalf("after the lost reply, times is %s, %v; want %d", times, err, len(all))
		}
		must(t, write(svc, sales, lose))
		must(t, write(direct, sales, lose))
		must(t, compareSums(ctx, direct, "pay", "pay", all))
	}
	wantSound(t, direct)
}
