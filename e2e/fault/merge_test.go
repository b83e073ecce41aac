package fault_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// killDuringMerges has anonymous users with a history log in, and kills a server after a random number of its scripts, again and again.
func killDuringMerges(t *testing.T, r *redistest.Redis, job string, kills int) {
	ctx, svc := t.Context(), openWith(t, configAt(r.URL, later))
	told, doubled := &salesStory{dice: rand.New(rand.NewPCG(1, 0)), logins: true, links: map[string]string{}}, 0
	waiting := func() bool {
		waiting, err := svc.Home().Store.MergesWait(ctx)
		must(t, err)
		return waiting
	}
	for kill := 0; kill < kills || doubled == 0; kill++ {
		if kill > 20*kills {
			t.Fatal("no kill came while a user's totals were in two places")
		}
		sales, logins := told.draw(300), []service.Alias{}
		for i := range sales {
			if user, anonymous, both := strings.Cut(sales[i].user, "+"+service.AnonymousPrefix); both {
				sales[i].user, logins = user, append(logins, service.Alias{Anonymous: service.UserID(anonymous), User: service.UserID(user)})
			}
		}
		must(t, recordSales(ctx, svc, sales))
		for _, login := range logins {
			must(t, failure(svc.Link(ctx, login)))
		}
		before, scripts := scriptsRun(t, r), 1+told.dice.IntN(40)
		killServer(t, r, job, func() bool {
			// Once merges have begun, a step takes less time than passes between two looks at this.
			for ran := scriptsRun(t, r) - before; waiting() && ran < scripts; ran = scriptsRun(t, r) - before {
				if ran == 0 {
					return false
				}
			}
			return true
		})
		if compareSums(ctx, svc, "pay", "", told.sales) != nil {
			doubled++
		}
	}
	t.Logf("%d kills found totals in two places; %d sales and %d logins", doubled, len(told.sales), len(told.links))
	must(t, svc.FinishMerges(ctx))
	wantSales(t, svc, told.model())
	wantSound(t, svc)
}

func TestMergesAreKilled(t *testing.T) {
	t.Parallel()
	killDuringMerges(t, redistest.Single(t), "follow", 3)
}
