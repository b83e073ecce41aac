package web_test

import (
	"net/url"
	"testing"
)

// assignVariants gives a shop the dimension on which the page of experiments opens.
func (s *site) assignVariants(t *testing.T) {
	t.Helper()
	s.set(t, "variant", "A", "1", "2", "3")
	s.set(t, "variant", "B", "4", "5", "6")
}

func TestExperimentPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.play(t, []scenario{{"no dimension is taken for an experiment's", "/experiment", 200, shown{
		".answer": "Choose the dimension that holds each user’s variant, or add a control and an arm to set against it.",
	}}})
	s.assignVariants(t)
	const asked = "/experiment?by=variant&goal=signin&from=yesterday&to=yesterday"
	s.play(t, []scenario{
		{"opens on the variant", "/experiment", 200, shown{"#arms-goal .part": "A | B"}},
		{"counts", asked, 200, shown{"#arms-goal .count": "3 | 1 | 3 | 1", ".estimate-finding": "Control | 0.0% Too early to tell"}},
		{"a mistake", asked + "&weights=1", 400, shown{"#weights[aria-invalid]": "1"}},
	})
	page := s.page(t, asked+"&control=B&weights=1,2", 200)
	if got := s.ask(t, page, "button.primary", url.Values{"by": {""}}); got != "/experiment?from=yesterday&goal=signin&to=yesterday" {
		t.Errorf("leaving the dimension leads to %s", got)
	}
}
