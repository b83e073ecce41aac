package analysis

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/ui"
)

// term is one parameter of a question, as it is stated over the answer.
type term struct {
	param string
	label message.Message
	// values are as they were typed, so a saved audience shows only by its name.
	values []message.Message
}

// termLabels gives the parameters their labels and their order. One that is neither here nor in
// unstated comes last, under its own name, so that a new parameter cannot change a number unseen.
var termLabels = []term{
	{param: "id", label: message.Sense("term of a question", "User")},
	{param: "containing", label: message.Sense("term of a question", "Names containing")},
	{param: "q", label: message.Sense("term of a question", "Counting")},
	{param: "m", label: message.Sense("term of a question", "Metric")},
	{param: "metric", label: message.Sense("term of a question", "Metric")},
	{param: "start", label: message.Sense("term of a question", "Start")},
	{param: "return", label: message.Sense("term of a question", "Return")},
	{param: "step", label: message.Sense("term of a question", "Steps")},
	{param: "where", label: message.Sense("term of a question", "Among")},
	{param: "by", label: message.Sense("term of a question", "Split by")},
	{param: "top", label: message.Sense("term of a question", "Largest")},
	{param: "measure", label: message.Sense("term of a question", "Measure")},
	{param: "mode", label: message.Sense("term of a question", "Mode")},
	{param: "unit", label: message.Sense("term of a question", "Per")},
	{param: "window", label: message.Sense("term of a question", "Days allowed")},
}

// unstated is the dates, which are stated as the days that they came to, and what only chooses the rows and columns to show.
var unstated = []string{"from", "to", "compare", "periods", "brackets", "show", "limit", "most", "after", "partial"}

// usualValues are the defaults that a form sends, and that need no saying.
var usualValues = url.Values{"measure": {"users"}, "mode": {string(service.ReturnOn)}, "unit": {string(period.Daily)}}

// valueWords has the values that are Rollcall's own words, by parameter. In English each reads as it is typed.
var valueWords = map[string]message.Said{
	"compare": {message.Sense("value of compare", "previous")},
	"show":    {message.Sense("value of show", "rates"), message.Sense("value of show", "counts"), message.Sense("value of show", "compact")},
	"measure": {
		message.Sense("measure", "users"), message.Sense("measure", "rolling-7"), message.Sense("measure", "rolling-30"), message.Sense("measure", "dau/wau"), message.Sense("measure", "dau/mau"),
	},
	"mode": {message.Sense("retention mode", "on"), message.Sense("retention mode", "on-or-after"), message.Sense("retention mode", "within"), message.Sense("retention mode", "streak")},
	"unit": {period.Hourly.Noun(), period.Daily.Noun(), period.Weekly.Noun(), period.Monthly.Noun()},
}

// ParamValue is a value of a question's parameter, for the reader.
func ParamValue(ctx context.Context, param, value string) string {
	if param == "from" || param == "to" {
		return ui.TypedDate(ctx, value)
	}
	return ui.In(ctx, valueWords[param].Recall(value))
}

// termsOf lists what a question's parameters say about who is counted.
func termsOf(params url.Values) (terms []term) {
	all := slices.Clone(termLabels)
	for _, param := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(unstated, param) && !slices.ContainsFunc(all, func(t term) bool { return t.param == param }) {
			all = append(all, term{param: param, label: message.Capital(message.Text(param))})
		}
	}
	for _, t := range all {
		values := withoutBlanks(slices.Clone(params[t.param]))
		if len(values) > 0 && !slices.Equal(values, usualValues[t.param]) && (t.param != "top" || params.Get("by") != "") {
			t.values = valueWords[t.param].RecallAll(values)
			terms = append(terms, t)
		}
	}
	return terms
}

// datesOf states the days that the numbers of an answer are about, which are not its range if that applies to no event.
func datesOf(o service.Outcome) []term {
	days := period.Range{From: o.From, To: o.To}
	terms := []term{daysTerm("dates", message.Sense("term of a question", "Dates"), days)}
	if len(o.Counted) > 1 && o.Counted[0] == days {
		terms = append(terms, daysTerm("own-periods", message.New("Periods in the query"), o.Counted[1:]...))
	} else if len(o.Counted) > 0 {
		terms[0] = daysTerm("dates", message.Sense("term of a question", "Dates"), o.Counted...)
	}
	if o.ValuesOn != nil {
		terms = append(terms, daysTerm("values-on", message.New("Tags and values as of"), period.Daily.Of(*o.ValuesOn)))
	}
	return terms
}

func daysTerm(name string, label message.Message, ranges ...period.Range) term {
	t := term{param: name, label: label}
	for _, days := range ranges {
		t.values = append(t.values, dates.Days(days))
	}
	return t
}
