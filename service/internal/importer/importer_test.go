package importer

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/plain"
	"rollcall/service/period"
)

func TestImport(t *testing.T) {
	ctx, redis := t.Context(), redistest.Single(t)
	svc, err := service.Open(ctx, service.Config{Redis: redis.URL, Timezone: "Asia/Shanghai", Now: func() time.Time { return testNow }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = svc.Close() })
	// Each bad row has a user, an event or a value that no good row has.
	file := "uid,time,event,city,plan\n" +
		"1,2026-04-02T16:30:00Z,signin,北京,pro\n" +
		"2,2031-01-01,ghost,火星,pro\n" +
		strings.Repeat("3", 300) + ",2026-04-03,ghost,火星,pro\n" +
		"4,2026-04-03," + strings.Repeat("g", 300) + ",火星,pro\n" +
		"1,2026-04-09,ghost,火星," + strings.Repeat("p", 300) + "\n" +
		"6,2026-04-03,ghost,火星,pro,extra\n" +
		"007,2026-04-04,Signin,上海,\n" +
		"8,2026-04-03,ghost,火星,\"two\x1blines\"\n"
	run := func(ctx context.Context, options Options) (*Summary, error) {
		options.Dimensions = []string{"city", "plan"}
		return Import(ctx, svc, strings.NewReader(file), options, nil)
	}

	if _, err := run(ctx, Options{}); err == nil || !strings.HasPrefix(err.Error(), "line 3, column 2 (time): ") {
		t.Errorf("a bad row gave %v", err)
	}
	if dry, err := run(ctx, Options{DryRun: true}); err == nil || dry.Skipped != 6 || dry.Rows != 2 {
		t.Errorf("a dry run gave %+v, %v", dry, err)
	}
	if _, err := run(ctx, Options{DryRun: true, SkipBadRows: true}); err != nil {
		t.Error(err)
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := run(cancelled, Options{SkipBadRows: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled import gave %v", err)
	}
	if _, err := run(ctx, Options{Event: strings.Repeat("e", 300), SkipBadRows: true}); err == nil {
		t.Error("a name of 300 bytes was accepted")
	}
	if keys, err := redis.Client.DBSize(ctx).Result(); keys != 0 || err != nil {
		t.Fatalf("refused imports and dry runs left %d keys: %v", keys, err)
	}

	summary, err := run(ctx, Options{SkipBadRows: true})
	if err != nil {
		t.Fatal(err)
	}
	wantNote(t, summary, `"Signin" and "signin" are different events`)
	summary.Notes = nil
	for i := range summary.BadRows {
		summary.BadRows[i].Cause = ""
	}
	want := &Summary{
		Rows: 2, Skipped: 6, Users: 2, From: new(period.Date(2026, 4, 3)), To: new(period.Date(2026, 4, 4)),
		Events: []string{"Signin", "signin"}, Tags: []string{}, Dimensions: []string{"city", "plan"},
		Columns: []Column{
			{1, "uid", []string{"user"}}, {2, "time", []string{"time"}}, {3, "event", []string{"event"}},
			{4, "city", []string{"dimension"}}, {5, "plan", []string{"dimension"}},
		},
		Preview: []Row{
			{"", 2, []string{"1", "2026-04-02T16:30:00Z", "signin", "北京", "pro"}, "1", "2026-04-03 00:30:00", "signin", nil},
			{"", 8, []string{"007", "2026-04-04", "Signin", "上海", ""}, "007", "2026-04-04", "Signin", nil},
		},
		Writing: true,
		BadRows: []BadRow{{"", 3, 2, "time", ""}, {"", 4, 1, "uid", ""}, {"", 5, 3, "event", ""}, {"", 6, 5, "plan", ""}, {Line: 7}, {"", 9, 5, "plan", ""}},
	}
	if diff := cmp.Diff(want, summary, cmpopts.IgnoreUnexported(Summary{})); diff != "" {
		t.Errorf("summary (-want +got):\n%s", diff)
	}
	if values, err := svc.Values(ctx, "city"); err != nil || !cmp.Equal(values, []string{"上海", "北京"}) {
		t.Errorf("the cities are %q, %v", values, err)
	}
	for query, want := range map[string]int64{"all": 2, "signin[2026-04-03] and city = 北京 and plan = pro": 1} {
		if got, err := svc.Count(ctx, service.CountRequest{Query: query}); err != nil || *got.Count != want {
			t.Errorf("%s gave %+v, %v; want %d", query, got, err, want)
		}
	}

	// The longest value that the importer lets through must be one that the batch takes.
	longest := "uid,city\n1," + strings.Repeat("c", plain.MaxValueBytes)
	if _, err := Import(ctx, svc, strings.NewReader(longest), withCity, nil); err != nil {
		t.Error(err)
	}
	// And one that the batch would refuse must make only its own row bad.
	skipping := withCity
	skipping.SkipBadRows = true
	if _, err := Import(ctx, svc, strings.NewReader("uid,city\n7,北\uFFFD\n8,上海\n"), skipping, nil); err != nil {
		t.Fatal(err)
	}
	if got, err := svc.Count(ctx, service.CountRequest{Query: "id in 7..8"}); err != nil || *got.Count != 1 {
		t.Errorf("of a bad row and a good one, %+v were imported, %v; want 1", got, err)
	}
}

func TestContradictingOptions(t *testing.T) {
	for _, options := range []Options{
		{Event: "e", EventColumn: "3"}, {Event: "e", Tag: "t"}, {Date: "today", TimeColumn: "2"}, {Date: "today", Tag: "t"},
		{Add: true, Overwrite: true}, {Tag: "t", Times: true}, {Tag: "t", Amounts: []string{"2"}}, {Tag: "t", Properties: []string{"2"}},
		{Tag: "t", Add: true}, {Tag: "t", Overwrite: true}, {Event: "e", Decimal: "comma"},
	} {
		if options.check() == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
