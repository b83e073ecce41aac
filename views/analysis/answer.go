package analysis

import (
	"net/url"

	"github.com/a-h/templ"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// SavedParams is the parameters of a report, which were checked when it was saved.
func SavedParams(d report.Definition) url.Values {
	params, _ := url.ParseQuery(d.Params)
	return params
}

// Drawing is one result in two sizes.
type Drawing struct{ Tile, Full templ.Component }

// Draw chooses the components of an answer by the type of its result.
func Draw(l layout.Links, a report.Answer, csv string) Drawing {
	params := SavedParams(a.Report.Definition)
	counted := service.CountRequest{Query: params.Get("q"), Scope: service.Scope{From: params.Get("from"), To: params.Get("to"), Where: params.Get("where")}}
	switch r := a.Result.(type) {
	case *service.CountResult:
		return Drawing{countAnswer(l, counted, r, ""), templ.Join(countAnswer(l, counted, r, csv), resultNotes(l, r.Notes))}
	case *service.NarrowingResult:
		count := countAnswer(l, counted, &r.CountResult, "")
		return Drawing{templ.Join(count, narrowingTable(l, r)), templ.Join(count, resultNotes(l, r.Notes), narrowingCard(l, r, csv))}
	case *service.OverlapResult:
		return Drawing{overlapPicture(l, r), overlapInFull(l, r, csv)}
	case *service.OverviewResult:
		o := savedOverview(l, r, params.Get("q"))
		return Drawing{overviewResult(o), overviewInFull(o, csv)}
	case *service.TrendResult:
		return Drawing{trendResult(l, r), trendInFull(l, r, csv)}
	case *service.RetentionResult:
		compact, table := retentionResult(l, r), retention{l, r}
		if quoted := table.quoted(); len(r.Groups) > 0 && len(quoted) > 0 {
			compact = templ.Join(compact, retentionGroups(table, quoted, savedGroup(l, params)))
		}
		return Drawing{compact, retentionInFull(l, r, csv, params.Get("from"), savedGroup(l, params))}
	case *service.BreakdownResult:
		compact := breakdownAnswer(l, r)
		switch {
		case len(r.Rows) == 0:
		case r.Previous != nil:
			compact = templ.Join(compact, changeTable(l, r, changesOnTile))
		case len(r.By) > 1:
			compact = templ.Join(compact, breakdownCross(l, r))
		}
		return Drawing{compact, breakdownInFull(l, r, csv, "")}
	case *service.FunnelResult:
		return Drawing{funnelAnswer(l, r), funnelInFull(l, r, csv)}
	case *service.LifecycleResult:
		return Drawing{lifecycleAnswer(l, r), lifecycleInFull(l, r, csv)}
	case *service.Distribution:
		if a.Report.Analysis == "streaks" {
			return Drawing{streaksAnswer(l, r), streaksInFull(l, r, csv)}
		}
		return Drawing{stickinessAnswer(l, r), stickinessInFull(l, r, csv)}
	default:
		return Drawing{AnswerFailure(l, a), AnswerFailure(l, a)}
	}
}

// savedGroup leads to the cohorts of one group of a saved question.
func savedGroup(l layout.Links, params url.Values) func(service.RetentionGroup) string {
	return func(group service.RetentionGroup) string {
		page := RetentionPage{}
		if l.Unlinked || service.Bind(&page.Asked, params) != nil {
			return ""
		}
		page.Links, page.Typed = l, page.Asked.Scope
		return page.only(group)
	}
}
