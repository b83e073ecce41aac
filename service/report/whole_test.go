package report_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/report"
)

func TestADashboardIsSavedWithItsReportsOnceOrNotAtAll(t *testing.T) {
	t.Parallel()
	m, ctx := newTeam(t, redistest.Single(t)), t.Context()
	tile := func(title, params string) report.NewTile {
		return report.NewTile{Definition: report.Definition{Heading: report.Heading{Title: title}, Analysis: "count", Params: params}}
	}
	heading, today, week := report.Heading{Title: "Morning"}, tile("Today", "q=signin"), tile("Week", "q=signin&from=today-6d")
	wantSaved := func(dashboards, reports int) {
		t.Helper()
		gotDashboards, err := m.Dashboards(ctx)
		must(t, err)
		gotReports, err := m.Search(ctx, "")
		must(t, err)
		if len(gotDashboards) != dashboards || len(gotReports) != reports {
			t.Errorf("there are %d dashboards and %d reports, want %d and %d", len(gotDashboards), len(gotReports), dashboards, reports)
		}
	}

	for id, last := range map[string]report.NewTile{"a": tile("Typo", "q=singin"), "b": tile("", "q=signin"), "../c": week} {
		if _, made, err := m.CreateDashboardWith(ctx, "ann", id, heading, []report.NewTile{today, last}); made || err == nil {
			t.Errorf("%s was not refused", id)
		}
	}
	wantSaved(0, 0)

	var clicks sync.WaitGroup
	var makers atomic.Int32
	for range 4 {
		clicks.Go(func() {
			dashboard, made, err := m.CreateDashboardWith(ctx, "ann", "a", heading, []report.NewTile{today})
			if err != nil || dashboard.ID != "a" || len(dashboard.Tiles) != 1 {
				t.Errorf("a click gave %v (%v)", dashboard, err)
			}
			if made {
				makers.Add(1)
			}
		})
	}
	if clicks.Wait(); makers.Load() != 1 {
		t.Errorf("%d clicks made it", makers.Load())
	}
	wantSaved(1, 1)

	_, _, err := m.CreateDashboardWith(ctx, "ann", "", heading, []report.NewTile{today, week})
	must(t, err)
	wantSaved(2, 2)
}
