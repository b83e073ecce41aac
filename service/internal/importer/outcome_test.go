package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

func TestImportingAgainNeverDoublesASum(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	svc, err := service.Open(ctx, service.Config{Redis: redistest.Single(t).URL, Timezone: "UTC", Now: func() time.Time { return testNow }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = svc.Close() })
	const (
		april3    = "a1,ann,2026-04-03,19.90,ios\na2,ann,2026-04-03,0.10,web\na3,7,2026-04-03,5,ios\n"
		april4    = "a4,ann,2026-04-04,(4.00),ios\n"
		otherShop = "b1,ann,2026-04-03,100,ios\n"
		// It differs from otherShop only in a column that is not imported.
		thirdShop = "c1,ann,2026-04-03,100,ios\n"
	)
	plain := Options{Event: "order"}
	full := Options{Event: "order", Amounts: []string{"paid"}, Properties: []string{"os"}}
	adding := with(full, func(o *Options) { o.Add = true })
	dry := func(options Options) Options { return with(options, func(o *Options) { o.DryRun = true }) }
	for _, step := range []struct {
		name, rows string
		options    Options
		// want is zero for an import that is refused or compares nothing. times and sum are ann's afterwards.
		want       UserDays
		refused    bool
		note       string
		times, sum string
	}{
		{name: "a plain log", rows: april3, options: with(plain, func(o *Options) { o.Add = true }), note: "No event in the file counts times"},
		{name: "backfill", rows: april3, options: full, want: UserDays{Written: 2}, times: "2", sum: "20"},
		{name: "repeat", rows: april3, options: full, want: UserDays{Equal: 2}, note: "left alone: 2", times: "2", sum: "20"},
		{name: "repeat without options", rows: april3, options: plain, want: UserDays{Equal: 2}, note: "already counted", times: "2", sum: "20"},
		{name: "repeat with add", rows: april3, options: adding, want: UserDays{Repeated: 2}, note: "imported before", times: "2", sum: "20"},
		{name: "overlap", rows: april4 + april3, options: full, want: UserDays{Written: 1, Equal: 2}, times: "3", sum: "16"},
		{name: "a change", rows: otherShop, options: full, refused: true, times: "3", sum: "16"},
		{name: "a change in a dry run", rows: otherShop, options: dry(full), refused: true, times: "3", sum: "16"},
		{name: "a change without options", rows: otherShop, options: dry(plain), refused: true, times: "3", sum: "16"},
		{name: "add in a dry run", rows: otherShop, options: dry(adding), want: UserDays{Changed: 1}, times: "3", sum: "16"},
		{name: "add", rows: otherShop, options: adding, want: UserDays{Changed: 1}, times: "4", sum: "116"},
		{name: "add twice", rows: otherShop, options: adding, want: UserDays{Repeated: 1}, times: "4", sum: "116"},
		{name: "add a file that is alike", rows: thirdShop, options: adding, want: UserDays{Changed: 1}, times: "5", sum: "216"},
		{
			name: "overwrite, with a bad row", rows: "d1,ann,2026-04-03,1,ios\nd1,ann,2026-04-03,1,ios\nd2,ann,2026-04-03,15%,tv\n",
			options: with(full, func(o *Options) { o.Overwrite, o.SkipBadRows = true, true }), want: UserDays{Changed: 1}, times: "3", sum: "-2",
		},
		{name: "a new day without its amount", rows: "e1,ann,2026-04-05,9,ios\n", options: plain, want: UserDays{Written: 1}, note: `"order" also keeps "paid", "os"`, times: "4", sum: "-2"},
		{name: "and then with it", rows: "e1,ann,2026-04-05,9,ios\n", options: full, want: UserDays{Changed: 1}, times: "4", sum: "7"},
	} {
		summary, err := Import(ctx, svc, strings.NewReader("order,uid,date,paid,os\n"+step.rows), step.options, nil)
		if step.refused != (err != nil) || step.refused && (fault.From(err).Code != fault.Conflict || fault.From(err).Field != "add") {
			t.Fatalf("%s gave the error %v", step.name, err)
		}
		if got := summary.Totals; got == nil && step.want != (UserDays{}) || got != nil && *got != step.want {
			t.Errorf("%s has the outcome %+v; want %+v", step.name, got, step.want)
		}
		wantNote(t, summary, step.note)
		if step.times == "" {
			continue
		}
		query := fmt.Sprintf("times(order[2026-04]) = %s and sum(order[2026-04], paid) = %s", step.times, step.sum)
		if got, err := svc.Count(ctx, service.CountRequest{Query: query}); err != nil || got.Count == nil || *got.Count != 1 {
			t.Errorf("after %s, %s gave %+v, %v", step.name, query, got, err)
		}
	}
	if got, err := svc.Count(ctx, service.CountRequest{Query: "order{os = tv}[2026-04]"}); err == nil {
		t.Errorf("the value of a bad row is known, and gave %+v", got)
	}
}
