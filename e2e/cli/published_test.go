package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/internal/redisproc/redistest"
)

// logFile is the path of a real event log, or of the answers known for it.
func logFile(t *testing.T, name string) string {
	folder := os.Getenv("ROLLCALL_TEST_DATA")
	if folder == "" {
		t.Skip("ROLLCALL_TEST_DATA does not name the folder of real event logs")
	}
	return filepath.Join(folder, name)
}

type stages struct{ New, Returning, Resurrected, Dormant int }

type answers struct {
	GameLaunch struct {
		Cohorts map[string][]int `json:"first_seen_daily_retention"`
	}
	CDNOW struct {
		Lifecycle map[string]stages `json:"monthly_lifecycle"`
	}
}

func knownAnswers(t *testing.T) (known answers) {
	text, err := os.ReadFile(logFile(t, "expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &known)
	}
	if err != nil {
		t.Fatal(err)
	}
	return known
}

// ask runs a command and decodes its result.
func ask[Result any](t *testing.T, redis *redistest.Redis, args ...string) (result Result) {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "rollcall", append(args, "--redis", redis.URL, "--timezone", "UTC", "--format", "json")...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err == nil {
		err = json.Unmarshal(stdout, &result)
	}
	if err != nil {
		t.Fatalf("rollcall %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return result
}

type imported struct {
	Rows, Users int
	From, To    string
}

func TestGameLaunchGivesThePublishedCohorts(t *testing.T) {
	t.Parallel()
	published := knownAnswers(t)
	redis := redistest.Single(t)
	summary := ask[imported](t, redis, "import", logFile(t, "gamelaunch.csv"), "--event", "play")
	if want := (imported{29324, 3994, "2016-04-27", "2016-05-27"}); summary != want {
		t.Errorf("imported %+v; want %+v", summary, want)
	}
	table := ask[struct {
		Cohorts []struct {
			Period string
			Cells  []struct{ Count int }
		}
	}](t, redis, "retention", "--start", "first(play)", "--return", "play", "--from", "2016-04-27", "--to", "2016-05-06", "--periods", "10")
	got, cells := map[string][]int{}, 0
	for _, cohort := range table.Cohorts {
		for _, cell := range cohort.Cells {
			got[cohort.Period] = append(got[cohort.Period], cell.Count)
			cells++
		}
	}
	if diff := cmp.Diff(published.GameLaunch.Cohorts, got); diff != "" || cells != 110 {
		t.Errorf("%d cells (-published +got):\n%s", cells, diff)
	}
}

func TestCDNOWGivesTheKnownLifecycle(t *testing.T) {
	t.Parallel()
	file, redis := logFile(t, "cdnow.txt"), redistest.Single(t)
	summary := ask[imported](t, redis, "import", file, "--event", "purchase")
	if want := (imported{69659, 23570, "1997-01-01", "1998-06-30"}); summary != want {
		t.Errorf("imported %+v; want %+v", summary, want)
	}
	// The log follows the customers who first bought in the first quarter of 1997.
	if got := ask[struct{ Count int }](t, redis, "count", "purchase[1997-01..1997-03]"); got.Count != 23570 {
		t.Errorf("the first quarter has %d customers; want all 23570", got.Count)
	}
	lifecycle := ask[struct {
		Points []struct {
			Period string
			stages
		}
	}](t, redis, "lifecycle", "purchase", "--unit", "month", "--from", "1997-01", "--to", "1998-06")
	got := map[string]stages{}
	for _, point := range lifecycle.Points {
		got[point.Period] = point.stages
	}
	if diff := cmp.Diff(knownAnswers(t).CDNOW.Lifecycle, got); diff != "" || len(got) != 18 {
		t.Errorf("%d months (-known +got):\n%s", len(got), diff)
	}
}

func TestCDNOWKeepsItsDollarsAndCDs(t *testing.T) {
	t.Parallel()
	file, redis := logFile(t, "cdnow.txt"), redistest.Single(t)
	type sum struct {
		Name  string
		Total json.Number
	}
	summary := ask[struct{ Amounts []sum }](t, redis, "import", file, "--event", "purchase", "--amount", "dollar_value=dollars", "--amount", "number_of_cds=cds")
	if diff := cmp.Diff([]sum{{"dollars", "2500315.63"}, {"cds", "167881"}}, summary.Amounts); diff != "" {
		t.Errorf("sums (-known +got):\n%s", diff)
	}
	if got := ask[struct{ Count int }](t, redis, "count", "sum(purchase[1997-01..1998-06], dollars) > 100"); got.Count != 6233 {
		t.Errorf("%d customers spent over 100 dollars; want 6233", got.Count)
	}
}
