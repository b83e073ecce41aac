package briefing_test

import (
	"strings"
	"testing"

	"rollcall/locale"
)

func TestAnExperimentIsSentWithItsVerdictAndWarnings(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	note := s.ask(t, s.save(t, "Test", "experiment?by=city&goal=order&from=yesterday&to=yesterday")).Letter(locale.English, "").Sections[0].Note
	if !strings.HasPrefix(note, "Too early to tell, since too few users reached the goal, or too few missed it: 25.0% of “B” reached the goal, against 23.1% of “A”. There are too few users") {
		t.Errorf("the note is %q", note)
	}
}

func TestAMessageNamesTheDaysThatItCompares(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	asked := s.ask(t, s.save(t, "Test", "breakdown?q=signin&by=city&only=A&to=yesterday&compare=week")).Letter(locale.English, "").Sections[0].Question
	if !strings.Contains(asked, "Limited to: A · 24 Dec 2026 · Against: 17 Dec 2026") {
		t.Errorf("the question is %q", asked)
	}
}
