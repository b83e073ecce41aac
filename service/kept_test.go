package service_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
	"rollcall/service/query"
)

func TestMenusAreOfferedThePropertiesOfAnEvent(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	var events []service.Event
	for i := range 101 {
		events = append(events, service.Event{Event: "order", User: "1", Properties: &service.Properties{"platform": []string{"iOS", "web"}[i%2], "shop": fmt.Sprint("s", i)}})
	}
	for i := range 12 {
		events = append(events, service.Event{Event: fmt.Sprintf("a%02d", i), User: "1", Properties: &service.Properties{"plan": "free"}})
	}
	_, err := f.Record(ctx, events...)
	f.must(err)
	list, err := f.Pages().Shortlist(ctx, []query.Expr{query.Name{Name: "order"}}, nil, func(period.Range) bool { return true })
	f.must(err)
	if got := list.PropertyValues; len(got) != 11 || !reflect.DeepEqual(got["order"], map[string][]string{"platform": {"iOS", "web"}}) {
		t.Errorf("want the small property of the mentioned event, and ten other events, not %v", got)
	}
	for _, c := range [][4]string{
		{"order", "shop", "S10", "map[shop:[s10 s100]]"},
		{"order", "", "platform=ios", "map[platform:[iOS]]"},
		{"order", "", "plat", "map[platform:[iOS web]]"},
		{"order", "plan", "", "map[]"},
		{"nothing", "", "", "map[]"},
	} {
		found, err := f.Search(ctx, service.SearchRequest{Values: true, Event: c[0], Dimension: c[1], Text: c[2]})
		if f.must(err); fmt.Sprint(found.Values) != c[3] {
			t.Errorf("%q finds %v", c[:3], found.Values)
		}
	}
}

func TestTheAuditTellsTotalsFromSets(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	const users, shops, amounts = 40_000, 200, 10
	day, keeping := period.Date(2026, 12, 24), service.Keeping{Properties: []string{"shop"}}
	for i := range amounts {
		keeping.Amounts = append(keeping.Amounts, fmt.Sprint("a", i))
	}
	batch, err := f.NewBatch(ctx)
	f.must(err)
	f.must(batch.Keep(keeping))
	for user := range users {
		f.must(batch.Add(service.Occurrence{
			Event: "order", User: strconv.Itoa(user + 1), Day: day, Properties: []string{fmt.Sprint("s", user%shops)},
			Amounts: slices.Repeat([]*amount.Amount{new(amount.Whole(int64(user * 7919 % 1_000_000)))}, amounts),
		}))
	}
	f.must(batch.Commit(ctx, nil))
	f.importDay("plain", day, idsUpTo(users)...)

	audit, err := f.Memory(ctx, service.MemoryRequest{})
	f.must(err)
	groups := map[string]service.KeyGroup{}
	for _, g := range audit.Groups {
		groups[g.Name] = g
	}
	order, plain := groups["order"], groups["plain"]
	if order.Bytes-order.TotalsBytes != plain.Bytes || *order.SetBytes != *plain.SetBytes || *order.PlainBytes != *plain.PlainBytes {
		t.Errorf("but for its totals, %+v should be as %+v", order, plain)
	}
	if notes := strings.Join(audit.Notes, " "); !strings.Contains(notes, "The times, amounts and properties of order take 1.") || !strings.Contains(notes, "Its property shop has 200 values") {
		t.Errorf("the notes are %s", notes)
	}
	if key := audit.Largest[0]; !strings.Contains(key.Key, ":totals:") || key.Members != nil {
		t.Errorf("the largest key is %+v", key)
	}
	held, err := f.Inventory(ctx, service.InventoryRequest{Name: "order"})
	f.must(err)
	estimate, err := f.Calculator(ctx, service.CalculatorRequest{Users: strconv.Itoa(users), Days: "1", Amounts: strconv.Itoa(amounts), Combinations: strconv.Itoa(shops)})
	f.must(err)
	stored := held.Names[0].TotalsBytes
	if stored > order.TotalsBytes+4096 || math.Abs(float64(estimate.TotalsBytes)/float64(stored)-1) > 0.1 || *held.Names[0].Users.Count != users {
		t.Errorf("the inventory has %+v, the audit %d bytes, and the calculator %d", held.Names[0], order.TotalsBytes, estimate.TotalsBytes)
	}
}
