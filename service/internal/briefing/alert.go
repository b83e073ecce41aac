package briefing

import (
	"rollcall/locale"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/letter"
	"rollcall/service/period"
	"rollcall/service/report"
)

// Section words a lead that is not a report's, such as an alert's, as those of reports are.
func Section(language *locale.Language, lead analysis.Lead, annotations []report.Annotation) letter.Section {
	w := writer{Language: language}
	lines, _ := w.annotations(annotations, lead.Charts)
	return letter.Section{Figures: w.figures(lead.Figures, period.Range{}), Charts: w.charts(lead.Charts), Annotations: lines}
}
