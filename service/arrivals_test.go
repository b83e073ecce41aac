package service_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/period"
)

func (p payment) arrival(ticket store.Ticket) write.Arrival {
	return write.Arrival{
		User: p.user, Event: "pay", At: period.Hour{Day: twoDays[0]}, Ticket: ticket,
		Amounts: service.Amounts{"revenue": amount.Whole(p.revenue)}, Properties: service.Properties{"platform": p.platform},
	}
}

// taking fails if an arrival is refused.
func taking(arrivals ...write.Arrival) call {
	return func(ctx context.Context, svc *service.Service) (string, error) {
		refused, err := svc.Arrivals().Take(ctx, arrivals)
		if len(refused) > 0 {
			err = refused[0].Cause
		}
		return "", err
	}
}

func cityOf(user, city string, once bool) write.Arrival {
	return write.Arrival{User: user, Values: []write.DimensionValue{{Dimension: "city", Value: city, Once: once}}}
}

func TestABadArrivalIsRefusedAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("vip", "", "1")
	stream := &store.Stream{Name: "topic", Ordered: true}
	var arrivals []write.Arrival
	for i, p := range payers(9) {
		arrivals = append(arrivals, p.arrival(store.Ticket{Stream: stream, Position: int64(i)}))
	}
	arrivals[1].User, arrivals[3].Event, arrivals[4].At.Day = "", "vip", period.Date(2030, 1, 1)
	arrivals[6].Values = []write.DimensionValue{{Dimension: "vip", Value: "gold"}}
	for range 2 {
		refused, err := f.Arrivals().Take(t.Context(), arrivals)
		f.must(err)
		if len(refused) != 4 {
			t.Fatalf("these were refused: %v", refused)
		}
		for i, want := range []struct {
			index int
			code  fault.Code
			words string
		}{{1, fault.InvalidInput, "user id"}, {3, fault.Conflict, "is a tag"}, {4, fault.InvalidInput, "ahead"}, {6, fault.Conflict, "is a tag"}} {
			if f.expectFault(refused[i].Cause, want.code, want.words); refused[i].Index != want.index {
				t.Errorf("arrival %d was refused, want %d", refused[i].Index, want.index)
			}
		}
		f.expectTotal(revenue, "", "27 complete")
	}
}

func TestAnOrderedStreamLosesNobodyElseToAnErasure(t *testing.T) {
	stream := &store.Stream{Name: "lines", Ordered: true, Lifetime: time.Hour}
	var arrivals []write.Arrival
	for i, p := range []payment{{"1", 100, "web"}, {"7", 10, "web"}, {"5000000", 1000, "web"}} {
		arrivals = append(arrivals, p.arrival(store.Ticket{Stream: stream, Position: int64(i)}))
	}
	beforeEachCommand(t, paying(twoDays[0], payment{"7", 1, "web"}), erasing("7"), func(_ *fixture, stop func()) { stop() }, func(f *fixture, _ error) {
		f.reopen(f.redis.URL) // a process that does not know of the erasure
		f.do(taking(arrivals...))
		f.expectTotal(revenue, "not id in 7..7", "1100 complete")
	})
}

func TestATableDoesNotBringAnErasedUserBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ticket := store.Ticket{Stream: &store.Stream{Name: "table", Rereads: true}, ID: 1}
	visit := func(user string, day period.Day) write.Arrival {
		return write.Arrival{User: user, Event: "visit", At: period.Hour{Day: day}, Ticket: ticket}
	}
	city := cityOf("ann", "Oslo", false)
	city.Ticket = ticket
	f.do(taking(city), taking(visit("anon:a1", twoDays[0])), linking("a1", "ann"), erasing("ann"))
	f.do(taking(city), taking(visit("ann", period.DayOf(f.now))), taking(visit("anon:a1", twoDays[0])))
	f.expectNoTrace("anon:a1")
	f.expectUsers("all", "")
	f.do(taking(visit("ann", period.DayOf(f.now)+1)), taking(city))
	f.expectUsers("city = Oslo", "ann")
}

func TestAMessageIsRememberedForItsWindow(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	message := func(id uint64) write.Arrival { return payment{"1", 5, "web"}.arrival(store.Ticket{ID: id}) }
	f.do(taking(message(1), message(1)))
	f.now = f.now.Add(2 * time.Hour)
	f.do(taking(message(2)), taking(message(1), message(3)))
	f.expectTotal(revenue, "", "15 complete")
	f.now = f.now.Add(time.Second)
	f.do(taking(message(4)))
	key := f.keys("*:recent:messages")[0]
	if kept := f.redis.Client.ZCard(t.Context(), key).Val(); kept != 4 || f.redis.Client.TTL(t.Context(), key).Val() <= time.Hour {
		t.Errorf("the segment keeps %d members, want three messages and the floor, or not for long enough", kept)
	}
}

func TestAValueThatIsSetOnceNeverReplacesAnother(t *testing.T) {
	many := idsUpTo(4100) // whose slices are plain bitmaps
	for name, setUp := range map[string]call{"few users": moving("Rome", "2"), "many": moving("Rome", many[1:]...)} {
		t.Run(name, func(t *testing.T) {
			beforeEachCommand(t, setUp, taking(cityOf("1", "Oslo", true), cityOf("2", "Oslo", true), cityOf("9000", "Oslo", true)),
				func(f *fixture, _ func()) { f.try(moving("Bern", "1")) },
				func(f *fixture, err error) {
					f.must(err)
					f.expectUsers("city = Bern", "1")
					f.expectUsers("city = Oslo", "9000")
					f.expect("city = Rome and id in 2..2", "1 complete")
				})
		})
	}
}

func TestKnownTellsNewIDs(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-22", append(idsUpTo(4100), "1000001", "ann")...)
	known, err := f.Arrivals().Known(t.Context(), []string{"1", "5000", "1000001", "1000002", "9000000", "ann", "bob"})
	if got := fmt.Sprint(known, err); got != "[true false true false false true false] <nil>" {
		t.Errorf("got %s", got)
	}
}

// shop is a naive model of arrivals. Its users are those that ids stand for once every merge is done.
type shop struct {
	paid   map[string]int64
	cities map[string]string
	owners map[string]string
}

func (s shop) userOf(id string) string {
	if owner := s.owners[id]; owner != "" {
		return owner
	}
	return id
}

func (s shop) link(alias, owner string) {
	if s.owners[alias] != "" {
		return
	}
	if s.owners[alias] = owner; s.paid[alias] > 0 {
		s.paid[owner] += s.paid[alias]
	}
	if s.cities[owner] == "" && s.cities[alias] != "" {
		s.cities[owner] = s.cities[alias]
	}
	delete(s.paid, alias)
	delete(s.cities, alias)
}

func (s shop) expectIn(f *fixture) {
	f.do(merging)
	var total int64
	for user, paid := range s.paid {
		total += paid
		if found, err := containing(fmt.Sprintf("sum(pay[2026-12-22], revenue) = %d", paid), user)(f.t.Context(), f.Service); !strings.HasPrefix(found, "true") {
			f.t.Errorf("%s has not paid %d: %v", user, paid, err)
		}
	}
	f.expectTotal(revenue, "", fmt.Sprint(total, " complete"))
	f.expectUsers("pay[2026-12-22]", strings.Join(slices.Sorted(maps.Keys(s.paid)), " "))
	for _, city := range []string{"Oslo", "Rome"} {
		users := maps.Clone(s.cities)
		maps.DeleteFunc(users, func(_, value string) bool { return value != city })
		f.expectUsers("city = "+city, strings.Join(slices.Sorted(maps.Keys(users)), " "))
	}
}

func TestArrivalsThatAreRepeatedAndLinkedEqualTheModel(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Cluster(t), "rollcall")
	known := rapid.SampledFrom([]string{"1", "2", "1000001", "4294000001", "ann", "bob"})
	anonymous := rapid.SampledFrom([]string{"anon:a", "anon:b", "anon:c", "anon:d"})
	anyone := rapid.OneOf(known, anonymous)
	rapid.Check(t, func(r *rapid.T) {
		f.must(f.redis.Flush(t.Context()))
		model := shop{map[string]int64{"9": 1}, map[string]string{"8": "Oslo", "9": "Rome"}, map[string]string{}}
		f.do(paying(twoDays[0], payment{"9", 1, "web"}), moving("Oslo", "8"), moving("Rome", "9"))
		// Each source gives new payments, after any number of those that it gave before.
		sources := []struct {
			stream *store.Stream
			given  []payment
		}{{}, {stream: &store.Stream{Name: "topic", Ordered: true}}, {stream: &store.Stream{Name: "table"}}}
		for range 12 {
			switch rapid.IntRange(0, 5).Draw(r, "step") {
			case 0:
				alias, owner := anonymous.Draw(r, "alias"), known.Draw(r, "owner")
				f.do(taking(write.Arrival{User: owner, Alias: alias}))
				// The order of merges settles which alias gives its value.
				if model.cities[alias] != "" || rapid.Bool().Draw(r, "merged") {
					f.do(merging)
				}
				model.link(alias, owner)
			case 1:
				var values []write.Arrival
				id := anyone.Draw(r, "user")
				for range rapid.IntRange(1, 3).Draw(r, "values") {
					city, once := rapid.SampledFrom([]string{"Oslo", "Rome", ""}).Draw(r, "city"), rapid.Bool().Draw(r, "once")
					if values = append(values, cityOf(id, city, once)); !once || model.cities[model.userOf(id)] == "" {
						model.cities[model.userOf(id)] = city
					}
				}
				f.do(taking(values...))
			default:
				source := &sources[rapid.IntRange(0, 2).Draw(r, "source")]
				from := rapid.IntRange(0, len(source.given)).Draw(r, "from")
				for range rapid.IntRange(0, 4).Draw(r, "new") {
					p := payment{anyone.Draw(r, "user"), rapid.Int64Range(1, 99).Draw(r, "revenue"), "web"}
					source.given, model.paid[model.userOf(p.user)] = append(source.given, p), model.paid[model.userOf(p.user)]+p.revenue
				}
				stream := source.stream
				if stream != nil {
					stream = &store.Stream{Name: stream.Name, Ordered: stream.Ordered, Floor: int64(from)}
				}
				var arrivals []write.Arrival
				for i := from; i < len(source.given); i++ {
					arrivals = append(arrivals, source.given[i].arrival(store.Ticket{Stream: stream, Position: int64(i), ID: uint64(i + 1)}))
				}
				f.do(taking(arrivals...))
			}
		}
		if model.expectIn(f); t.Failed() {
			r.FailNow()
		}
	})
}
