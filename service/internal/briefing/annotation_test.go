package briefing_test

import (
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service/report"
)

func TestALetterListsTheNotesOnItsChartsDays(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for days, text := range map[string]string{"2026-11-28..2026-12-02": "sale", "2026-12-10": "a", "2026-12-11": "b", "2026-12-20": "c", "2026-12-26": "ahead"} {
		_, _, err := s.reports.Annotate(t.Context(), "ada", report.Annotating{Day: days, Text: text})
		must(t, err)
	}
	const a, b, c = "Note on 10 Dec 2026: a", "Note on 11 Dec 2026: b", "Note on 20 Dec 2026: c"
	for questions, want := range map[string]string{
		"trend?q=signin&from=2026-12-02&to=2026-12-09":                    "Note on 28 Nov – 2 Dec 2026: sale",
		"trend?q=signin&from=2026-12-03&to=2026-12-09":                    "",
		"trend?q=signin&unit=hour&from=2026-12-20&to=2026-12-20":          c,
		"overview?q=signin&from=2026-12-01":                               a + ", " + b + ", " + c + ", and 1 earlier note",
		"lifecycle?q=signin&unit=day&from=2026-12-12":                     c,
		"retention?start=signin&show=lines&from=2026-12-03&to=2026-12-10": a,
		"retention?start=signin&from=2026-12-03":                          "",
		"count?q=signin&from=2026-12-03":                                  "",
		"trend?q=signin&from=2026-12-20 trend?q=order&from=2026-12-11":    c + " | " + b,
	} {
		var reports []report.Subject
		for question := range strings.FieldsSeq(questions) {
			reports = append(reports, s.save(t, "Report", question))
		}
		l := s.ask(t, s.dashboard(t, "Board", reports...)).Letter(locale.English, "")
		var got []string
		for _, section := range l.Sections {
			got = append(got, strings.Join(section.Annotations, ", "))
		}
		if strings.Join(got, " | ") != want || strings.Contains(l.Text(), "Note on") != (want != "") {
			t.Errorf("%s lists %q, want %q; its text is:\n%s", questions, got, want, l.Text())
		}
	}
}
