package report_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
	"rollcall/service/report"
)

func TestLimits(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	saved := m.save(yesterday("First"))
	create := func(definition report.Definition) error {
		_, err := m.Create(t.Context(), "ada", definition)
		return err
	}
	arrange := func(tiles int) error {
		layout := report.Layout{Heading: saved.Heading, Tiles: slices.Repeat([]report.Tile{{Report: saved.ID}}, tiles)}
		_, err := m.CreateDashboard(t.Context(), "ada", layout)
		return err
	}
	expectFault(t, arrange(25), fault.OverLimit, "24 reports")
	long := yesterday("Long")
	long.Params = "q=" + strings.Repeat("x", 63_999)
	expectFault(t, create(long), fault.InvalidInput, "64001 bytes")

	for _, folder := range []struct {
		name  string
		limit int
		add   func() error
	}{
		{"links", 10_000, func() error {
			_, err := m.Share(t.Context(), "ada", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
			return err
		}},
		{"annotations", 2_000, func() error {
			_, _, err := m.Annotate(t.Context(), "ada", report.Annotating{Day: "today", Text: rand.Text()})
			return err
		}},
		{"dashboards", 500, func() error { return arrange(24) }},
		{"reports", 5_000, func() error { return create(yesterday("Another")) }},
	} {
		key, others := m.prefix+":{reports}:"+folder.name, map[string]string{}
		for n := range folder.limit - 1 - int(m.redis.Client.HLen(t.Context(), key).Val()) {
			others[fmt.Sprint(n)] = "{}"
		}
		must(t, m.redis.Client.HSet(t.Context(), key, others).Err())
		must(t, folder.add())
		expectFault(t, folder.add(), fault.OverLimit, fmt.Sprint(folder.limit, " ", folder.name))
	}
}
