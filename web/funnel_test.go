package web_test

import (
	"strings"
	"testing"
)

func TestFunnelPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "view", "2037-12-01", "1", "2", "3", "4", "5")
	s.record(t, "cart", "2037-12-02", "1", "2", "3", "4")
	s.record(t, "pay", "2037-12-05", "1")
	const funnel = "/funnel?step=view&step=cart&step=pay&step=&from=2037-12-01&to=2037-12-01"
	s.play(t, []scenario{
		{"opens on the usual journey", "/funnel", 200, shown{".funnel-steps [selected]": "register | cart | pay | Add a step…"}},
		{"conversion", funnel + "&window=4", 200, shown{
			".answer":        "Of the 5 users who did view on 1 Dec 2037, 20.0% reached pay within 4 days. The steepest drop is from cart to pay.",
			"#conversion td": "5 | 100% |  |  | 4 | 80.0% | 80.0% | 1 | 1 | 20.0% | 25.0% | 3",
		}},
		{"a shorter window", funnel + "&window=3", 200, shown{".lane-figure": "100% | 80.0% | 0.0%"}},
		{"one step so far", "/funnel?step=view", 200, shown{".answer": "Add a second step to see how many users reach it.", ".remove": ""}},
		{"nobody starts", "/funnel?step=view&step=pay&from=2037-12-03&to=2037-12-03", 200, shown{
			".answer": "Nobody took the first step on 3 Dec 2037. Try other days, or another event.",
		}},
		{"no room for another step", "/funnel?" + strings.Repeat("step=view&", 10), 200, shown{".next": ""}},
		{"mistake after a blank step", "/funnel?step=view&step=&step=crat", 400, shown{"#step-2[aria-invalid]": "crat", "#step-2-mistake mark": "crat"}},
		{"mistake in the window", funnel + "&window=soon", 400, shown{"#window[aria-invalid]": "soon"}},
	})
	s.leadsToItsUsers(t, funnel)
	s.leadsToItsUsers(t, funnel+"&window=1&where=vip")
	if got, want := s.csvLines(t, funnel+"&window=4")[3], "pay,1,0.2,0.25,3,complete"; got != want {
		t.Errorf("the CSV ends with %q, want %q", got, want)
	}
}
