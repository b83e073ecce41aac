package service_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

func TestAChoiceThatIsNotUsedGetsANote(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.SaveAudience(t.Context(), service.Audience{Name: "recent", Query: "signin[2026-12-22] and vip[ever]"}))
	f.must(f.SaveAudience(t.Context(), service.Audience{Name: "buyers", Query: "order and recent"}))
	const closed = "&from=2026-12-22&to=2026-12-22"
	for question, want := range map[string]string{
		"count?q=recent":                                          "",
		"count?q=signin" + closed:                                 "",
		"count?q=vip&where=signin" + closed:                       "",
		"count?q=recent[last 7d]":                                 "The period [last 7d] does not apply to recent, which has periods of its own.",
		"count?q=buyers[2026-12-23]":                              "The period [2026-12-23] applies only to a part of buyers; the rest has periods of its own.",
		"count?q=vip[2026-11]":                                    "The period [2026-11] does not apply to vip, which has no history and is taken as it is today.",
		"members?q=(city = 北京)[yesterday]":                        "The period [yesterday] does not apply to city = 北京, which has no history and is taken as it is today.",
		"count?q=recent" + closed:                                 "The dates change no count here: each part of the query has a period of its own, or has no history.",
		"count?q=signin&to=2026-12-23":                            "Only 2026-12-23 is counted, since from is blank.",
		"streaks?q=signin" + closed:                               "A streak is counted back as far as it goes, so from is not used.",
		"trend?q=signin&unit=week&from=2026-12-01&to=2026-12-06":  "The dates are widened to whole weeks, from 2026-11-30 to 2026-12-06.",
		"retention?start=signin&periods=1" + closed:               "",
		"retention?start=signin&brackets=1&periods=1" + closed:    "The columns are those of brackets, so periods is not used.",
		"retention?start=signin&brackets=1&show=compact" + closed: "The columns are those of brackets, not those of the compact view.",
		"funnel?step=signin&step=vip&window=7 days" + closed:      "No step after the first happens on a particular day, so window is not used.",
	} {
		name, text, _ := strings.Cut(question, "?")
		params, err := url.ParseQuery(text)
		f.must(err)
		all := service.Analyses()
		request := all[slices.IndexFunc(all, func(a service.Analysis) bool { return a.Name == name })].New()
		f.must(service.Bind(request, params))
		result, err := f.Run(t.Context(), request)
		f.must(err)
		notes := slices.DeleteFunc(result.Summary().Notes, func(note string) bool {
			return note == service.FunnelOrderNote || strings.HasPrefix(note, "Tags and dimensions keep no history")
		})
		if got := strings.Join(notes, " "); got != want {
			t.Errorf("%s has the notes %q, want %q", question, got, want)
		}
	}
}
