// Package wording holds how a question and its numbers are put in words, alike on a page and in a delivered message.
package wording

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/dates"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Term is one parameter of a question, as it is stated over the answer.
type Term struct {
	Param string
	Label message.Message
	// Values are as they were typed, so a saved audience shows only by its name.
	Values []message.Message
}

// termLabels gives the parameters their labels and their order. One that is neither here nor in
// unstated comes last, under its own name, so that a new parameter cannot change a number unseen.
var termLabels = []Term{
	{Param: "id", Label: message.Sense("term of a question", "User")},
	{Param: "containing", Label: message.Sense("term of a question", "Names containing")},
	{Param: "q", Label: message.Sense("term of a question", "Counting")},
	{Param: "m", Label: message.Sense("term of a question", "Metric")},
	{Param: "metric", Label: message.Sense("term of a question", "Metric")},
	{Param: "start", Label: message.Sense("term of a question", "Start")},
	{Param: "return", Label: message.Sense("term of a question", "Return")},
	{Param: "offset", Label: message.Sense("term of a question", "Measured period")},
	{Param: "event", Label: message.Sense("term of a question", "Events")},
	{Param: "step", Label: message.Sense("term of a question", "Steps")},
	{Param: "arm", Label: message.Sense("term of a question", "Arms")},
	{Param: "control", Label: message.Sense("term of a question", "Control")},
	{Param: "goal", Label: message.Sense("term of a question", "Goal")},
	{Param: "exposure", Label: message.Sense("term of a question", "Exposure")},
	{Param: "where", Label: message.Sense("term of a question", "Among")},
	{Param: "by", Label: message.Sense("term of a question", "Split by")},
	{Param: "only", Label: message.Sense("term of a question", "Limited to")},
	{Param: "top", Label: message.Sense("term of a question", "Largest")},
	{Param: "measure", Label: message.Sense("term of a question", "Measure")},
	{Param: "mode", Label: message.Sense("term of a question", "Mode")},
	{Param: "unit", Label: message.Sense("term of a question", "Per")},
	{Param: "window", Label: message.Sense("term of a question", "Days allowed")},
	{Param: "weights", Label: message.Sense("term of a question", "Weights")},
	{Param: "mde", Label: message.Sense("term of a question", "Smallest lift")},
}

// The parameters that hold a query, and those that hold a metric, in any analysis. By these a page finds the names that
// it must know, and a saved report those that it depends on.
var (
	QueryParams  = []string{"q", "where", "start", "return", "step", "arm", "goal", "exposure", "event"}
	MetricParams = []string{"m", "metric"}
)

// unstated is the dates, which are stated as the days that they came to, and what only chooses the rows and columns to show.
var unstated = []string{"from", "to", "compare", "periods", "brackets", "show", "limit", "most", "after", "partial"}

// usualValues are the defaults that a form sends, and that need no saying.
var usualValues = url.Values{"measure": {"users"}, "mode": {"on"}, "unit": {string(period.Daily)}}

// valueWords has the values that are Rollcall's own words, by parameter. In English each reads as it is typed.
var valueWords = map[string]message.Said{
	"compare": {message.Sense("value of compare", "previous"), message.Sense("value of compare", "week"), message.Sense("value of compare", "year")},
	"show":    {message.Sense("value of show", "rates"), message.Sense("value of show", "counts"), message.Sense("value of show", "compact"), message.Sense("value of show", "lines")},
	"only":    {NoValue},
	"measure": {
		message.Sense("measure", "users"), message.Sense("measure", "rolling-7"), message.Sense("measure", "rolling-30"), message.Sense("measure", "dau/wau"), message.Sense("measure", "dau/mau"),
	},
	"mode": {message.Sense("retention mode", "on"), message.Sense("retention mode", "on-or-after"), message.Sense("retention mode", "within"), message.Sense("retention mode", "streak")},
	"unit": {period.Hourly.Noun(), period.Daily.Noun(), period.Weekly.Noun(), period.Monthly.Noun()},
}

// ParamValue is the words for a value of a parameter.
func ParamValue(param, value string) message.Message { return valueWords[param].Recall(value) }

// Terms lists what a question's parameters say about who is counted.
func Terms(params url.Values) (terms []Term) {
	all := slices.Clone(termLabels)
	for _, param := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(unstated, param) && !slices.ContainsFunc(all, func(t Term) bool { return t.Param == param }) {
			all = append(all, Term{Param: param, Label: message.Capital(message.Text(param))})
		}
	}
	for _, t := range all {
		values := slices.DeleteFunc(slices.Clone(params[t.Param]), func(text string) bool { return strings.TrimSpace(text) == "" })
		if len(values) > 0 && !slices.Equal(values, usualValues[t.Param]) && (t.Param != "top" || params.Get("by") != "") {
			t.Values = valueWords[t.Param].RecallAll(values)
			terms = append(terms, t)
		}
	}
	return terms
}

// Dates states the days that the numbers of an answer are about, which are not its range if that applies to no event.
func Dates(days period.Range, counted []period.Range, against *period.Range, valuesOn *period.Day) []Term {
	terms := []Term{DaysTerm("dates", message.Sense("term of a question", "Dates"), days)}
	if len(counted) > 1 && counted[0] == days {
		terms = append(terms, DaysTerm("own-periods", message.New("Periods in the query"), counted[1:]...))
	} else if len(counted) > 0 {
		terms[0] = DaysTerm("dates", message.Sense("term of a question", "Dates"), counted...)
	}
	if against != nil {
		terms = slices.Insert(terms, 1, DaysTerm("against", message.Sense("term of a question", "Against"), *against))
	}
	if valuesOn != nil {
		terms = append(terms, DaysTerm("values-on", message.New("Tags and values as of"), period.Daily.Of(*valuesOn)))
	}
	return terms
}

// DaysTerm states some days under a label.
func DaysTerm(name string, label message.Message, ranges ...period.Range) Term {
	t := Term{Param: name, Label: label}
	for _, days := range ranges {
		t.Values = append(t.Values, dates.Days(days))
	}
	return t
}
