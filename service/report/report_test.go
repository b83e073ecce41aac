package report_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/report"
)

func TestReports(t *testing.T) {
	t.Parallel()
	onBoth(t, map[string]func(*testing.T, *team){
		"relative": relativeRangesStayRelative, "refused": badDefinitionsAreRefused, "edits": oneOfRacingEditsWins,
		"search": copiesAreFound, "dashboards": dashboardsFollowTheirReports,
	})
}

func relativeRangesStayRelative(t *testing.T, m *team) {
	id := m.save(yesterday("Sign-ins")).ID
	saved, err := m.another().Get(t.Context(), id)
	must(t, err)
	expect(t, "on the day", counted(t, m.Answer(t.Context(), saved)), 3)
	m.signIn("2026-12-25", "7")
	m.now = m.now.AddDate(0, 0, 1)
	expect(t, "a day later", counted(t, m.Answer(t.Context(), saved)), 1)
}

func badDefinitionsAreRefused(t *testing.T, m *team) {
	for _, c := range []struct {
		title, analysis, params string
		code                    fault.Code
		words                   string
	}{
		{" ", "count", "q=signin", fault.InvalidInput, "title"},
		{strings.Repeat("x", 201), "count", "q=signin", fault.InvalidInput, "200"},
		{"T", "members", "q=signin", fault.InvalidInput, "an analysis of totals"},
		{"T", "count", "q=signin&unit=week", fault.InvalidInput, `no parameter "unit"`},
		{"T", "count", "q=%zz", fault.InvalidInput, "percent-encoded"},
		{"T", "count", "q=sigin", fault.InvalidQuery, "signin"},
	} {
		_, err := m.Create(t.Context(), "ada", report.Definition{Heading: report.Heading{Title: c.title}, Analysis: c.analysis, Params: c.params})
		expectFault(t, err, c.code, c.words)
	}
	expect(t, "something was saved", m.exists("{reports}:reports"), false)
}

func oneOfRacingEditsWins(t *testing.T, m *team) {
	saved := m.save(yesterday("Sign-ins"))
	var (
		editors sync.WaitGroup
		wins    atomic.Int32
	)
	for i := range 8 {
		editors.Go(func() {
			name := fmt.Sprint("editor", i)
			if _, err := m.Update(t.Context(), name, saved.ID, saved.Version, yesterday(name)); err == nil {
				wins.Add(1)
			} else {
				expectFault(t, err, fault.Conflict, "saved this after you opened it")
			}
		})
	}
	editors.Wait()
	expect(t, "wins", wins.Load(), 1)
	stored, err := m.Get(t.Context(), saved.ID)
	must(t, err)
	expect(t, "revision", stored.Revision, report.Revision{Version: 2, Author: "ada", Editor: stored.Title, Updated: start})
}

func copiesAreFound(t *testing.T, m *team) {
	copied, err := m.Copy(t.Context(), "bob", m.save(daily(3)).ID)
	must(t, err)
	expect(t, "the copy's schedule", copied.Schedule, nil)
	for text, want := range map[string]int{"": 2, "SIGN-INS yesterday": 2, "copy bob": 1, "copy ada": 0} {
		found, err := m.Search(t.Context(), text)
		must(t, err)
		expect(t, "reports with "+text, len(found), want)
	}
}

func dashboardsFollowTheirReports(t *testing.T, m *team) {
	ctx := t.Context()
	first, second := m.save(yesterday("First")), m.save(yesterday("Second"))
	layout := report.Layout{Heading: report.Heading{Title: "Board"}, Tiles: []report.Tile{{Report: first.ID}, {Report: second.ID, Wide: true}}}
	board, err := m.CreateDashboard(ctx, "ada", layout)
	must(t, err)
	_, err = m.UpdateDashboard(ctx, "bob", board.ID, board.Version, layout)
	must(t, err)
	_, err = m.UpdateDashboard(ctx, "ada", board.ID, board.Version, layout)
	expectFault(t, err, fault.Conflict, "bob saved this")
	link, err := m.Share(ctx, "ada", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{})
	must(t, err)

	must(t, m.Delete(ctx, first.ID))
	showing, err := m.Open(ctx, link.Token, "")
	must(t, err)
	if len(showing.Tiles) != 1 || !showing.Tiles[0].Wide || showing.Tiles[0].Answer.Report.Title != "Second" {
		t.Errorf("the tiles are %+v, want only the second", showing.Tiles)
	}
	_, err = m.CreateDashboard(ctx, "ada", layout)
	expectFault(t, err, fault.InvalidInput, "there is no report")

	must(t, m.SetHomePage(ctx, board.ID))
	home, err := m.HomePage(ctx)
	must(t, err)
	expect(t, "the home page", home, board.ID)
	must(t, m.DeleteDashboard(ctx, board.ID))
	home, err = m.HomePage(ctx)
	must(t, err)
	expect(t, "the home page once it is deleted", home, "")
	_, err = m.Open(ctx, link.Token, "")
	expectFault(t, err, fault.NotFound, "revoked")
}
