package analysis

import (
	"net/url"
	"strconv"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/ui"
)

var retentionModes = []ui.Option{
	{Value: string(service.ReturnOn), Label: "in exactly that period"},
	{Value: string(service.ReturnOnOrAfter), Label: "in that period or any later one"},
	{Value: string(service.ReturnWithin), Label: "at least once by that period"},
	{Value: string(service.ReturnStreak), Label: "in every period up to that one"},
}

func (p *retentionPage) start() ui.Field { return p.Field("start", "Start", p.Asked.Start, "") }

func (p *retentionPage) returnField() ui.Field {
	return p.Field("return", "Return", p.Asked.Return, "the same")
}

func (p *retentionPage) mode() ui.Field { return p.Field("mode", "Who counts", p.Asked.Mode, "") }

func (p *retentionPage) unit() ui.Field { return p.Field("unit", "Unit", p.Asked.Unit, "") }

func (p *retentionPage) brackets() ui.Field {
	return p.Field("brackets", "Spans", p.Asked.Brackets, "e.g. 1,2-7")
}

func (p *retentionPage) periods() ui.Field {
	f := p.Field("periods", "Periods", p.Asked.Periods, "")
	if p.Result != nil {
		last := p.Result.Mean[len(p.Result.Mean)-1]
		f.Placeholder = strconv.Itoa(max(last.Offset, last.Through))
	}
	return f
}

// tablePresets offers each kind of table.
func (p *retentionPage) tablePresets() []preset {
	view := func(label string, show service.RetentionView) preset {
		set := url.Values{"show": {string(show)}}
		if show == service.CompactView {
			set.Set("brackets", "")
		}
		return preset{label: label, set: set, current: p.Result.Show == show}
	}
	at := service.CompactOffsets(p.Result.Unit)
	compact := ui.Capital(p.Result.Unit) + " " + strconv.Itoa(at[0]) + ", " + strconv.Itoa(at[1]) + ", " + strconv.Itoa(at[2])
	return []preset{view("Percentages", service.RatesView), view("Counts", service.CountsView), view(compact, service.CompactView)}
}

// keptView is the view that the next question keeps. A mistaken one is dropped, as no field could mend it.
func (p *retentionPage) keptView() string {
	if p.Problem != nil && p.Problem.Field == "show" {
		return ""
	}
	return p.Asked.Show
}

// groupURL is the URL of the same question about one group, which shows that group's cohorts.
func (p *retentionPage) groupURL(group service.RetentionGroup) string {
	if p.Unlinked {
		return ""
	}
	request := p.Asked
	request.Split, request.Where = service.Split{}, group.Where
	return p.questionURL(p.path(), p.typedParams(&request))
}

// suggestCohorts asks how many new users come back to the main event.
func suggestCohorts(request *service.RetentionRequest, events Names) {
	active := query.Name{Name: mainEvent(events).Name}
	request.Start = query.First{X: active, Unit: period.Daily}.String()
	if signUp, ok := eventLike(events, signUpLike); ok {
		request.Start = query.Quote(signUp.Name)
		if request.Return == "" {
			request.Return = active.String()
		}
	}
}
