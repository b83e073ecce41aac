package views

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/paths"
)

// savedParams is the parameters of a report, which were checked when it was saved.
func savedParams(d report.Definition) url.Values {
	params, _ := url.ParseQuery(d.Params)
	return params
}

// drawing is one result in two sizes.
type drawing struct{ compact, full templ.Component }

// draw chooses the components of an answer by the type of its result.
func draw(l Links, a report.Answer, csv string) drawing {
	params := savedParams(a.Report.Definition)
	counted := service.CountRequest{Query: params.Get("q"), Scope: service.Scope{From: params.Get("from"), To: params.Get("to"), Where: params.Get("where")}}
	switch r := a.Result.(type) {
	case *service.CountResult:
		return drawing{countAnswer(l, counted, r, ""), templ.Join(countAnswer(l, counted, r, csv), resultNotes(l, r.Notes))}
	case *service.NarrowingResult:
		count := countAnswer(l, counted, &r.CountResult, "")
		return drawing{templ.Join(count, narrowingTable(l, r)), templ.Join(count, resultNotes(l, r.Notes), narrowingCard(l, r, csv))}
	case *service.OverlapResult:
		return drawing{overlapPicture(l, r), overlapInFull(l, r, csv)}
	case *service.OverviewResult:
		o := savedOverview(l, r, params.Get("q"))
		return drawing{overviewResult(o), overviewInFull(o, csv)}
	case *service.TrendResult:
		return drawing{trendResult(l, r), trendInFull(l, r, csv)}
	case *service.RetentionResult:
		compact, table := retentionResult(l, r), retention{l, r}
		if quoted := table.quoted(); len(r.Groups) > 0 && len(quoted) > 0 {
			compact = templ.Join(compact, retentionGroups(table, quoted, l.savedGroup(params)))
		}
		return drawing{compact, retentionInFull(l, r, csv, params.Get("from"), l.savedGroup(params))}
	case *service.BreakdownResult:
		compact := breakdownAnswer(l, r)
		switch {
		case len(r.Rows) == 0:
		case r.Previous != nil:
			compact = templ.Join(compact, changeTable(l, r, changesOnTile))
		case len(r.By) > 1:
			compact = templ.Join(compact, breakdownCross(l, r))
		}
		return drawing{compact, breakdownInFull(l, r, csv, "")}
	case *service.FunnelResult:
		return drawing{funnelAnswer(l, r), funnelInFull(l, r, csv)}
	case *service.LifecycleResult:
		return drawing{lifecycleAnswer(l, r), lifecycleInFull(l, r, csv)}
	case *service.Distribution:
		if a.Report.Analysis == "streaks" {
			return drawing{streaksAnswer(l, r), streaksInFull(l, r, csv)}
		}
		return drawing{stickinessAnswer(l, r), stickinessInFull(l, r, csv)}
	default:
		return drawing{answerFailure(l, a), answerFailure(l, a)}
	}
}

// savedGroup leads to the cohorts of one group of a saved question.
func (l Links) savedGroup(params url.Values) func(service.RetentionGroup) string {
	return func(group service.RetentionGroup) string {
		page := RetentionPage{}
		if l.Nowhere || service.Bind(&page.Asked, params) != nil {
			return ""
		}
		page.Links, page.Typed = l, page.Asked.Scope
		return page.only(group)
	}
}

func (l Links) inTile(i int) Links {
	l.tile = "tile-" + strconv.Itoa(i+1) + "-"
	return l
}

// report leads to a report's page.
func (l Links) report(id string) string {
	if l.Nowhere {
		return ""
	}
	return l.To(paths.Report(id), nil)
}
