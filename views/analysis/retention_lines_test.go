package analysis

import (
	"encoding/json"
	"strings"
	"testing"

	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/chart"
	"rollcall/views/layout"
)

func TestRetentionLinesMarkTheNotesOfTheirCohortsDays(t *testing.T) {
	const (
		cohort = `"size":2,"state":"complete","cells":[{"offset":1,"count":1,"rate":0.5,"state":"complete"}]`
		frozen = `{"report":{"analysis":"retention","params":"start=register&show=lines"},"result":{"from":"2026-11-30","to":"2026-12-13","unit":"week","show":"lines",
			"cohorts":[{"period":"2026-W49",` + cohort + `},{"period":"2026-W50",` + cohort + `}],"mean":[{"offset":1,"rate":0.5,"count":2,"size":4}]}}`
	)
	var answer report.Answer
	if err := json.Unmarshal([]byte(frozen), &answer); err != nil {
		t.Fatal(err)
	}
	ctx := chart.WithAnnotations(t.Context(), chart.Annotations{All: func() ([]chart.Annotation, error) {
		return []chart.Annotation{
			{Days: period.Daily.Of(period.Date(2026, 12, 10)), Text: "5.1 released"},
			{Days: period.Daily.Of(period.Date(2026, 12, 14)), Text: "5.2 released"},
		}, nil
	}})
	var tile strings.Builder
	if err := Tile(layout.Links{Unlinked: true}, answer).Render(ctx, &tile); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(tile.String(), "5.1 released") || strings.Contains(tile.String(), "5.2 released") {
		t.Errorf("only the note within a cohort's week should be drawn: %s", tile.String())
	}
}
