package briefing_test

import (
	"slices"
	"testing"

	"rollcall/locale"
	"rollcall/service/internal/letter"
)

func lineNames(c letter.Chart) (names []string) {
	for _, line := range c.Lines {
		names = append(names, line.Name)
	}
	return names
}

func TestASplitFunnelGivesEachGroupsConversion(t *testing.T) {
	t.Parallel()
	newShop(t).expect(t, "funnel?step=signin&step=order&window=0&from=yesterday&to=yesterday&by=city",
		"From the first step to the last "+payRateOn24,
		"A · 12 users 25.0% flat on the day · ▲ 2.8 points on the week · complete", // 3/12, 3/12, 2/9
		"B · 12 users 25.0% ▲ 6.8 points on the day · flat on the week · complete") // 3/12, 2/11, 2/8
}

func TestRetentionAsLinesIsSentAsLines(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const lines = "retention?start=signin&return=order&show=lines&from=2026-12-10"
	section := s.ask(t, s.save(t, "Lines", lines+"&by=city")).Letter(locale.English, "").Sections[0]
	if len(section.Charts) != 2 {
		t.Fatalf("there are %d charts, want one of the whole and one of the groups", len(section.Charts))
	}
	whole, groups := section.Charts[0], section.Charts[1]
	if names := slices.Concat(lineNames(whole), lineNames(groups)); !slices.Equal(names, []string{"Day 1", "Day 7", "Day 30", "A · Day 1", "B · Day 1"}) {
		t.Errorf("the lines are %q", names)
	}
	points := whole.Lines[0].Points
	if whole.First != "10 Dec 2026" || len(points) != 16 || *points[0].Value != 0.2 || points[13].Unfinished || !points[14].Unfinished || points[15].Value != nil {
		t.Errorf("day 1 should begin at 2 of 10, and end with an unfinished point and a gap: %+v", whole)
	}
	// Each cohort has all 25 users, of whom 4, 4, 4, 4 and then 5, 5, 5, 5 order the day after.
	s.expect(t, "retention?start=signin+or+not+signin&return=order&show=lines&brackets=1&from=2026-12-15&to=2026-12-22",
		"Came back on day 1 20.0% 19 – 22 Dec 2026 · ▲ 4.0 points against 15 – 18 Dec 2026 · complete")
}
