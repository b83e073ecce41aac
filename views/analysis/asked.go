package analysis

import (
	"maps"
	"net/url"
	"slices"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/ui"
)

// term is one parameter of a question, as it is stated over the answer.
type term struct {
	param, label string
	// values are as they were typed, so a saved audience shows only by its name.
	values []string
}

// termLabels gives the parameters their labels and their order. One that is neither here nor in
// unstated comes last, under its own name, so that a new parameter cannot change a number unseen.
var termLabels = []term{
	{param: "id", label: "User"},
	{param: "containing", label: "Names containing"},
	{param: "q", label: "Counting"},
	{param: "start", label: "Start"},
	{param: "return", label: "Return"},
	{param: "step", label: "Steps"},
	{param: "where", label: "Among"},
	{param: "by", label: "Split by"},
	{param: "top", label: "Largest"},
	{param: "measure", label: "Measure"},
	{param: "mode", label: "Mode"},
	{param: "unit", label: "Per"},
	{param: "window", label: "Days allowed"},
}

// unstated is the dates, which are stated as the days that they came to, and what only chooses the rows and columns to show.
var unstated = []string{"from", "to", "compare", "periods", "brackets", "show", "limit", "most", "after", "partial"}

// usualValues are the defaults that a form sends, and that need no saying.
var usualValues = url.Values{"measure": {"users"}, "mode": {string(service.ReturnOn)}, "unit": {string(period.Daily)}}

// termsOf lists what a question's parameters say about who is counted.
func termsOf(params url.Values) (terms []term) {
	all := slices.Clone(termLabels)
	for _, param := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(unstated, param) && !slices.ContainsFunc(all, func(t term) bool { return t.param == param }) {
			all = append(all, term{param: param, label: ui.Capital(param)})
		}
	}
	for _, t := range all {
		t.values = withoutBlanks(slices.Clone(params[t.param]))
		if len(t.values) > 0 && !slices.Equal(t.values, usualValues[t.param]) && (t.param != "top" || params.Get("by") != "") {
			terms = append(terms, t)
		}
	}
	return terms
}

// datesOf states the days that the numbers of an answer are about, which are not its range if that applies to no event.
func datesOf(o service.Outcome) []term {
	days := period.Range{From: o.From, To: o.To}
	terms := []term{daysTerm("dates", "Dates", days)}
	if len(o.Counted) > 1 && o.Counted[0] == days {
		terms = append(terms, daysTerm("own-periods", "Periods in the query", o.Counted[1:]...))
	} else if len(o.Counted) > 0 {
		terms[0] = daysTerm("dates", "Dates", o.Counted...)
	}
	if o.ValuesOn != nil {
		terms = append(terms, daysTerm("values-on", "Tags and values as of", period.Daily.Of(*o.ValuesOn)))
	}
	return terms
}

func daysTerm(name, label string, ranges ...period.Range) term {
	t := term{param: name, label: label}
	for _, days := range ranges {
		t.values = append(t.values, ui.Days(days))
	}
	return t
}
