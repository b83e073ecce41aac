package briefing

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service/internal/analysis"
	"rollcall/service/message"
	"rollcall/service/report"
)

// mostAnnotations is how many one report lists: the latest.
const mostAnnotations = 3

// annotations words those on the days of some charts, and returns the others, so that a dashboard lists each only once.
func (w writer) annotations(all []report.Annotation, charts []analysis.Chart) (lines []string, others []report.Annotation) {
	var on []report.Annotation
	for _, a := range all {
		if slices.ContainsFunc(charts, func(c analysis.Chart) bool { return c.OverTime() && c.Days.Overlaps(a.Days()) }) {
			on = append(on, a)
		} else {
			others = append(others, a)
		}
	}
	left := max(0, len(on)-mostAnnotations)
	for _, a := range on[left:] {
		lines = append(lines, w.Say(message.New("Note on %s: %s", dates.Days(a.Days()), a.Text)))
	}
	if left > 0 {
		lines = append(lines, w.Say(message.Plural(left, "and %d earlier note", "and %d earlier notes")))
	}
	return lines, others
}
