package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
	"github.com/google/go-cmp/cmp"
)

// cells is the users of each cohort at each offset.
type cells map[string][]int64

// cellsOf reads the JSON by its public names, as a user's script would.
func cellsOf(t *testing.T, result []byte) cells {
	t.Helper()
	table := decode[struct {
		Cohorts []struct {
			Period string
			Cells  []struct{ Count int64 }
		}
	}](t, result)
	got := cells{}
	for _, cohort := range table.Cohorts {
		for _, cell := range cohort.Cells {
			got[cohort.Period] = append(got[cohort.Period], cell.Count)
		}
	}
	return got
}

// The log and its cohort table are from PeerChristensen/cohorts (MIT licence).
func TestGameLaunchGivesThePublishedTable(t *testing.T) {
	t.Parallel()
	data := os.Getenv("ROLLCALL_TEST_DATA")
	if data == "" {
		t.Skip("ROLLCALL_TEST_DATA does not name the folder of gamelaunch.csv and expected.json")
	}
	answers, err := os.ReadFile(filepath.Join(data, "expected.json"))
	must(t, err)
	published := decode[struct {
		GameLaunch struct {
			Users     int64
			Retention cells `json:"first_seen_daily_retention"`
		}
	}](t, answers).GameLaunch
	check := func(t *testing.T, got cells) {
		t.Helper()
		if diff := cmp.Diff(published.Retention, got); diff != "" {
			t.Errorf("-published +got:\n%s", diff)
		}
		count := 0
		for _, row := range got {
			count += len(row)
		}
		if count != 110 {
			t.Errorf("%d cells were compared, want 110", count)
		}
	}

	rollcall := withRedis(t)
	rollcall.run("import", filepath.Join(data, "gamelaunch.csv"), "--event", "play")
	printed := rollcall.run("retention", "--start", "first(play)", "--return", "play",
		"--from", "2016-04-27", "--to", "2016-05-06", "--periods", "10", "--format", "json")
	site := rollcall.serve()
	token := strings.TrimSpace(string(rollcall.run("token", "add", "test", "--role", "viewer")))

	t.Run("command", func(t *testing.T) { check(t, cellsOf(t, printed)) })

	t.Run("API", func(t *testing.T) {
		check(t, cellsOf(t, fetch(t, site+"/api/v1/retention?start=first(play)&return=play&from=2016-04-27&to=2016-05-06&periods=10", token)))
	})

	t.Run("page", func(t *testing.T) {
		b := visit(t, desktop, site).logIn()
		b.sees("#range-users strong", humanize.Comma(published.Users)+" users")

		b.goTo("Retention")
		b.sees("[data-period='2016-04-27'] th small", "96 users")
		b.choose("Start", "first did play")
		b.choose("Return", "play")
		b.fill("From", "2016-04-27")
		b.fill("To", "2016-05-06")
		b.fill("Periods", "10")
		b.follow("button:text('Show')")

		rows, err := b.Locator(".heat [data-period]").All()
		must(t, err)
		got := cells{}
		for _, row := range rows {
			cohort, err := row.GetAttribute("data-period")
			must(t, err)
			got[cohort] = b.numbers("[data-period='" + cohort + "'] .count")
		}
		check(t, got)

		b.follow("[data-period='2016-04-29'] [data-offset='7'] a")
		b.sees("#answer .stat-value", humanize.Comma(published.Retention["2016-04-29"][7]))
	})
}
