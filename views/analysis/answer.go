package analysis

import (
	"net/url"

	"github.com/a-h/templ"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// SavedParams reads the parameters of a report. That cannot fail, since they were checked when it was saved.
func SavedParams(d report.Definition) url.Values {
	params, _ := url.ParseQuery(d.Params)
	return params
}

// Tile draws a report's answer as it stands on a dashboard.
func Tile(l layout.Links, a report.Answer) templ.Component {
	if page, ok := savedPage(l, a, ""); ok {
		return underQuestion(page, page.tile())
	}
	return AnswerFailure(l, a)
}

// InFull draws a report's answer as its analysis's page does. csv is the URL of its download.
// An answer that has been through JSON no longer knows who is behind its numbers, so it needs Unlinked links.
func InFull(l layout.Links, a report.Answer, csv string) templ.Component {
	if page, ok := savedPage(l, a, csv); ok {
		return underQuestion(page, page.full())
	}
	return AnswerFailure(l, a)
}

func underQuestion(page Page, drawing templ.Component) templ.Component {
	return templ.Join(asked(service.Params(page.Request()), page.dates()), drawing)
}

// savedPage puts a report's question and answer on a page of its analysis. It reports false if there is nothing to draw.
func savedPage(l layout.Links, a report.Answer, csv string) (saveable, bool) {
	params := SavedParams(a.Report.Definition)
	v := viewFor(a.Report.Analysis, params)
	if v == nil || a.Result == nil {
		return nil, false
	}
	page, ok := v.NewPage().(saveable)
	if !ok || service.Bind(page.Request(), params) != nil {
		return nil, false
	}
	b := page.basics()
	b.Links, b.Typed, b.saved, b.savedCSV = l, TypedScope(params), true, csv
	b.Outcome = new(a.Result.Summary())
	page.SetResult(a.Result)
	return page, true
}
