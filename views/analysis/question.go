package analysis

import (
	"net/url"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/builder"
	"rollcall/views/layout"
)

// Question is what the pages of analyses have in common.
type Question struct {
	layout.Form
	Names Names
	// Shortened lists the kinds of which Names has only a few, so that their menus search.
	Shortened []service.Kind
	// Families is the prefixes, such as page:, that several events or tags share, as far as Names has one of them.
	Families []string
	// DimensionValues has the values of each dimension that is small enough for a menu.
	DimensionValues map[string][]string
	// PropertyValues has the same for the properties of events: by event, then by property.
	PropertyValues map[string]map[string][]string
	// Typed is the range and the filter as the URL has them, before any default.
	Typed service.Scope
	// History is the days that the events in the question have, if they have any.
	History *period.Range
	// Notice explains a default that the page chose.
	Notice message.Message
	// Ignored has a note for each parameter of the URL that the page does not use.
	Ignored []message.Message
	// Outcome is the days, state and notes of the answer. It is nil while there is no answer.
	Outcome *service.Outcome
	// Reopened is the report whose question is being changed, if any.
	Reopened *report.Report
	// offerYesterday puts a single day among the usual ranges.
	offerYesterday bool
}

func (q Question) today() period.Day { return period.DayOf(q.Now) }

func (q Question) days() period.Range { return period.Range{From: q.Outcome.From, To: q.Outcome.To} }

// typedParams is the parameters of a request without the range that the page chose for it,
// so that a link made from them goes on following the data.
func (q Question) typedParams(request service.Request) url.Values {
	params := service.Params(request)
	if q.Typed.From == "" {
		params.Del("from")
	}
	if q.Typed.To == "" {
		params.Del("to")
	}
	return params
}

// UsesParam reports whether a page reads a parameter that is not its request's.
func UsesParam(p Page, name string) bool {
	if _, ok := p.(*AudiencePage); ok && (name == EditingParam || name == DraftParam || name == RunTextParam || name == RunMenusParam || name == DisagreeParam || builder.OwnsParam(name)) {
		return true
	}
	return name == ReportParam || name == VersionParam
}

// TypedScope reads the range and the filter from a URL's parameters.
func TypedScope(params url.Values) service.Scope {
	return service.Scope{From: params.Get("from"), To: params.Get("to"), Where: params.Get("where")}
}
