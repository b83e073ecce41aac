package analysis

import (
	"cmp"
	"net/url"
	"strconv"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/ui"
)

var retentionModes = []ui.Option{
	{Value: string(service.ReturnOn), Label: message.New("in exactly that period")},
	{Value: string(service.ReturnOnOrAfter), Label: message.New("in that period or any later one")},
	{Value: string(service.ReturnWithin), Label: message.New("at least once by that period")},
	{Value: string(service.ReturnStreak), Label: message.New("in every period up to that one")},
}

func (p *retentionPage) mode() ui.Field {
	return p.Field("mode", message.Sense("retention", "Who counts"), p.Asked.Mode, message.Message{})
}

func (p *retentionPage) brackets() ui.Field {
	return p.Field("brackets", message.Sense("retention", "Spans"), p.Asked.Brackets, message.New("e.g. 1,2-7"))
}

func (p *retentionPage) periods() ui.Field {
	f := p.Field("periods", message.Sense("retention", "Periods"), p.Asked.Periods, message.Message{})
	if p.Result != nil {
		last := p.Result.Mean[len(p.Result.Mean)-1]
		f.Placeholder = message.Text(strconv.Itoa(max(last.Offset, last.Through)))
	}
	return f
}

// tablePresets offers each kind of table.
func (p *retentionPage) tablePresets() []preset {
	view := func(label message.Message, show service.RetentionView) preset {
		set := url.Values{"show": {string(show)}}
		if show == service.CompactView {
			set.Set("brackets", "")
		}
		return preset{label: label, set: set, current: p.Result.Show == show}
	}
	return []preset{
		view(message.Sense("retention", "Percentages"), service.RatesView),
		view(message.Sense("retention", "Counts"), service.CountsView),
		view(compactName(p.Result.Unit), service.CompactView),
	}
}

// chartPresets offers the curve of the means, under a label, and the lines by cohort date. A report has none.
func (p *retentionPage) chartPresets(curve message.Message) []preset {
	if p.saved {
		return nil
	}
	lines, show := p.Result.Show == service.LinesView, p.Asked.Show
	if lines {
		show = ""
	}
	return []preset{
		{label: curve, set: url.Values{"show": {show}}, current: !lines},
		{label: message.Sense("kind of chart", "Lines by cohort date"), set: url.Values{"show": {string(service.LinesView)}}, current: lines},
	}
}

// groupURL is the URL of the same question about one group, which shows that group's cohorts.
func (p *retentionPage) groupURL(group service.RetentionGroup) string {
	if p.Unlinked {
		return ""
	}
	request := p.Asked
	request.Split, request.Start, request.Where = service.Split{}, cmp.Or(group.Start, request.Start), group.Where
	if isProperty(p.Result.By) && request.Metric == "" { // a filtered start would filter a blank return too
		request.Return = p.Result.Return
	}
	return p.questionURL(p.path(), p.typedParams(&request))
}

// suggestCohorts asks how many new users come back to the main event.
func suggestCohorts(request *service.RetentionRequest, events Names) {
	active := query.Name{Name: likely.MainEvent(events).Name}
	request.Start = query.First{X: active, Unit: period.Daily}.String()
	if signUp, ok := likely.Event(events, likely.SignUp); ok {
		request.Start = query.Quote(signUp.Name)
		if request.Return == "" {
			request.Return = active.String()
		}
	}
}
