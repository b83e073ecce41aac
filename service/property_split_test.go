package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestASplitByAPropertyFiltersEveryEvent(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.trade("app:a", "24 1 ios")
	f.record("read", "2026-12-24", "1")
	_, err := f.Record(t.Context(), service.Event{Event: "app:b", User: "3", Time: "2026-12-24", Properties: &service.Properties{"platform": "web", "os version": "5"}})
	f.must(err)
	f.trade("app:b", "24 2 web")
	const by, monday = "breakdown?by={platform}&q=", "&to=2026-12-21"
	f.expectTables(map[string]string{
		by + "signin" + workweek:                                                       "android,2,0.4 | ios,2,0.4 | web,1,0.2 | (no value),1,0.2",
		by + "signin and order" + monday:                                               "android,1,0.5 | ios,1,0.5",
		by + "order&where=signin{platform = ios}" + monday:                             "android,1,1 | ios,1,1",
		by + "order{platform != ios}" + monday:                                         "android,2,1",
		by + "buyers" + monday:                                                         "android,2,1 | ios,1,0.5",
		by + "signin[2026-12-22] and vip":                                              "android,1,1",
		by + "times(order) >= 2" + workweek:                                            "ios,2,0.6666666666666666",
		by + "days(signin) >= 3" + workweek:                                            "android,1,0.3333333333333333 | ios,1,0.3333333333333333 | web,1,0.3333333333333333",
		by + "funnel(signin, read)" + monday:                                           "ios,1,1,partial",
		by + "app:*&to=2026-12-24":                                                     "web,2,0.6666666666666666 | ios,1,0.3333333333333333",
		by + "app:*&by=name&to=2026-12-24":                                             "web,app:b,2,0.6666666666666666 | ios,app:a,1,0.3333333333333333",
		by + `app:b&by={"os version"}&to=2026-12-24`:                                   "web,5,1,0.5 | web,(no value),1,0.5",
		by + "signin&compare=previous&to=2026-12-23":                                   "ios,1,0.5,0 | web,1,0.5,0 | android,0,0,2 | (no value),0,0,1",
		"trend?q=signin&by=｛ platform ｝&top=2" + workweek:                              "21,1,2 | 22,2,0 | 23,0,1 | 24,1,1",
		"trend?q=signin&by={platform}&from=2026-12-24&to=2026-12-24&measure=rolling-7": "24,2,2,1,1",
		// User 2 began on android and came to ios a day later. User 1 began before the range.
		by + "first(order)" + workweek:              "android,2,0.5 | ios,1,0.25 | (no value),1,0.25",
		by + "first(order[2026-12-21..2026-12-22])": "android,1,0.5 | (no value),1,0.5",
	})
	f.expectRefusals(map[string]string{
		by + "signin or read":                          "by: read has no properties",
		by + "vip":                                     "by: has no event in it",
		"breakdown?q=signin&by={platfrm}":              "by: did you mean platform?",
		"breakdown?q=signin&by={}":                     "by: between the braces",
		"trend?q=signin&by=platform":                   "by: write it in braces: {platform}",
		"trend?q=signin&by={platform}&unit=hour":       "q: no meaning for one hour",
		"breakdown?q=signin&by={platform},{platform }": "by: twice",
	})
	// A viewer may use an audience that has ids, so also when it is written out.
	_, err = f.Trend(service.WithoutIDs(t.Context()), service.TrendRequest{Queries: []string{"buyers"}, Split: service.Split{By: "{platform}", Top: "1"}})
	f.must(err)

	f.must(f.save("wide0", "signin"))
	for i := range 12 {
		f.must(f.save(fmt.Sprint("wide", i+1), fmt.Sprintf("wide%d or wide%[1]d or wide%[1]d or wide%[1]d", i)))
	}
	_, err = f.Run(t.Context(), f.requestFor(by+"wide12"))
	f.expectFault(err, fault.OverLimit, "too many to split")
}

func TestACommaInBracesIsPartOfTheProperty(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, err := f.Record(t.Context(), service.Event{Event: "buy", User: "1", Time: "2026-12-24", Properties: &service.Properties{"Plan, tier": "pro", "os": "ios"}})
	f.must(err)
	const by = "breakdown?q=buy&to=2026-12-24&by="
	f.expectTables(map[string]string{
		by + "{Plan, tier}":        "pro,1,1",
		by + `{os},{"Plan, tier"}`: "ios,pro,1,1",
		by + "｛Plan, tier｝，{os}":   "pro,ios,1,1",
	})
}

func TestASplitSpellsOutNoIDsToAViewer(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.must(f.saveFormula("early", "users(order and id in 1..2)"))
	for metric, want := range map[string]string{"early": "highest early, of", "early / users(signin)": "highest first term of early / users(signin), of"} {
		request := service.TrendRequest{Metrics: []string{metric}, Split: service.Split{By: "{platform}", Top: "1"}}
		seen, err := f.Trend(service.WithoutIDs(t.Context()), request)
		f.must(err)
		if who := seen.Series[0].Points[0].Who; who.Query != "" || !strings.Contains(strings.Join(seen.Notes, " "), want) {
			t.Errorf("%s leads a viewer to %q, with the notes %q", metric, who.Query, seen.Notes)
		}
		whole, err := f.Trend(t.Context(), request)
		f.must(err)
		if who := whole.Series[0].Points[0].Who; !strings.Contains(who.Query, "id in 1..2") {
			t.Errorf("%s leads others to %q", metric, who.Query)
		}
	}
}
