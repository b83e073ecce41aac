package report_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/report"
)

func TestFrozenDashboardsLoseDeletedReports(t *testing.T) {
	t.Parallel()
	onBoth(t, map[string]func(*testing.T, *team){"deleted": deletedReportsLeaveFrozenLinks, "older": upkeepClearsTheLinksOfOlderServers})
}

// freezeBoard makes a frozen link to a dashboard of the reports Alpha, Beta and Gamma.
func (m *team) freezeBoard() (report.Dashboard, report.Link) {
	m.t.Helper()
	layout := report.Layout{Heading: report.Heading{Title: "Board"}}
	for _, title := range []string{"Alpha", "Beta", "Gamma"} {
		layout.Tiles = append(layout.Tiles, report.Tile{Report: m.save(yesterday(title)).ID})
	}
	board, err := m.CreateDashboard(m.t.Context(), "ada", layout)
	must(m.t, err)
	link, err := m.Share(m.t.Context(), "ada", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{Frozen: true})
	must(m.t, err)
	return board, link
}

// expectTiles checks the place, title and count of each tile that a server shows, and that Redis holds no other title.
func (m *team) expectTiles(server *report.Reports, link report.Link, want string) {
	m.t.Helper()
	showing, err := server.Open(m.t.Context(), link.Token, "")
	must(m.t, err)
	var tiles []string
	for _, tile := range showing.Tiles {
		tiles = append(tiles, fmt.Sprintf("%d:%s:%d", tile.Place, tile.Answer.Report.Title, counted(m.t, tile.Answer)))
	}
	expect(m.t, "the tiles", strings.Join(tiles, " "), want)
	held := m.redis.Client.Get(m.t.Context(), m.prefix+":{reports}:frozen:"+link.ID).Val()
	for _, title := range []string{"Alpha", "Beta", "Gamma"} {
		expect(m.t, "Redis holds "+title, strings.Contains(held, title), strings.Contains(want, title))
	}
}

func deletedReportsLeaveFrozenLinks(t *testing.T, m *team) {
	ctx, other := t.Context(), m.another()
	board, link := m.freezeBoard()
	m.expectTiles(other, link, "0:Alpha:3 1:Beta:3 2:Gamma:3")
	// The link has the reports although the dashboard no longer does, and keeps its numbers.
	_, err := m.UpdateDashboard(ctx, "ada", board.ID, board.Version, report.Layout{Heading: board.Heading})
	must(t, err)
	m.signIn("2026-12-24", "4")
	for i, want := range []string{"1:Beta:3 2:Gamma:3", "2:Gamma:3", ""} {
		must(t, m.Delete(ctx, board.Tiles[i].Report))
		m.expectTiles(other, link, want)
	}
}

// An older server stores neither places nor the list of a link's reports, and deletes a report without a look at links.
func upkeepClearsTheLinksOfOlderServers(t *testing.T, m *team) {
	ctx, client := t.Context(), m.redis.Client
	board, link := m.freezeBoard()
	links, frozen := m.prefix+":{reports}:links", m.prefix+":{reports}:frozen:"+link.ID
	newer := regexp.MustCompile(`,"place":\d+|,"reports":\[.*?]`)
	must(t, client.HSet(ctx, links, link.ID, newer.ReplaceAllString(client.HGet(ctx, links, link.ID).Val(), "")).Err())
	must(t, client.Set(ctx, frozen, newer.ReplaceAllString(client.Get(ctx, frozen).Val(), ""), 0).Err())
	m.expectTiles(m.Reports, link, "0:Alpha:3 1:Beta:3 2:Gamma:3")
	expect(t, "reports deleted", client.HDel(ctx, m.prefix+":{reports}:reports", board.Tiles[1].Report).Val(), 1)
	must(t, m.RunDue(ctx))
	m.expectTiles(m.Reports, link, "0:Alpha:3 2:Gamma:3")
}

func TestAFullRedisStillTakesADeletedReportOutOfALink(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	board, link := m.freezeBoard()
	must(t, m.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	must(t, m.Delete(t.Context(), board.Tiles[0].Report))
	m.expectTiles(m.Reports, link, "1:Beta:3 2:Gamma:3")
}
