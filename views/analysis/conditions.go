package analysis

import (
	"slices"
	"strings"

	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// The prefixes of the choices that add a condition about a name or a family. Any other choice is a verb.
const (
	AddName   = "name:"
	AddFamily = "family:"
)

// typedAdditions is the choices that add a condition, each with its label as its value, since a picker shows that value.
func (q Question) typedAdditions() []ui.Group {
	groups := q.choices(additionMenu)
	for _, group := range groups {
		for i, option := range group.Options {
			if builder.Verb(option.Label).Shape() == 0 { // a name may be spelt as a verb is
				group.Options[i].Value = option.Label
			}
		}
	}
	return groups
}

// Addition is the choice that a text in the field of additions stands for. It is the text itself if that is a choice, or no choice at all.
func (q Question) Addition(text string) string {
	var choices []ui.Option
	for _, group := range q.choices(additionMenu) {
		choices = append(choices, group.Options...)
	}
	if ui.Offers(choices, text) {
		return text
	}
	x, _ := query.Parse(text)
	name, _ := x.(query.Name)
	for _, label := range []string{strings.TrimSpace(text), name.Name} {
		if at := slices.IndexFunc(choices, func(o ui.Option) bool { return o.Label == label }); at >= 0 {
			return choices[at].Value
		}
	}
	return text
}

func optionFor[V ~string](value V, label string) ui.Option {
	return ui.Option{Value: string(value), Label: label}
}

var (
	eventVerbs     = []ui.Option{optionFor(builder.Did, "did"), optionFor(builder.DidNot, "did not do"), optionFor(builder.FirstDid, "first did")}
	audienceVerbs  = []ui.Option{optionFor(builder.Did, "are in"), optionFor(builder.DidNot, "are not in"), optionFor(builder.FirstDid, "first were in")}
	tagVerbs       = []ui.Option{optionFor(builder.Has, "have the tag"), optionFor(builder.Lacks, "lack the tag")}
	idVerbs        = []ui.Option{optionFor(builder.Within, "is"), optionFor(builder.Outside, "is not")}
	dimensionVerbs = []ui.Option{
		optionFor(builder.Is, "is"), optionFor(builder.IsNot, "is not"), optionFor(builder.IsNotOrUnknown, "is unknown or not"),
		optionFor(builder.Known, "is known"), optionFor(builder.Unknown, "is unknown"),
	}
	tallyUnits = []ui.Option{
		optionFor(period.Daily, "days"), optionFor(builder.InARow, "days in a row"), optionFor(period.Weekly, "weeks"), optionFor(period.Monthly, "months"),
	}
	periodWords = map[string]string{
		"today": "today", "yesterday": "yesterday", query.Ever: "at any time",
		"last 7d": "in the last 7 days", "last 30d": "in the last 30 days", "last 90d": "in the last 90 days",
		"last week": "last week", "last month": "last month",
	}
	// streakEndWords words the periods that do not end today, as the end of a streak.
	streakEndWords = map[string]string{
		"": "up to the end of the date range", "yesterday": "up to yesterday",
		"last week": "up to the end of last week", "last month": "up to the end of last month",
		builder.LastDays: "up to the end of the last…", builder.Dates: "up to the end of the days from…",
	}
	endToday = []string{"today", "last 7d", "last 30d", "last 90d", builder.LastDays, query.Ever}
	// joiners stand between the rows of a group.
	joiners = map[builder.Verb]string{
		builder.AllOf: "and", builder.NotAllOf: "and", builder.AnyOf: "or", builder.OddOf: "or", builder.NoneOf: "nor",
	}
)

func groupVerbs(group builder.Row) []ui.Option {
	odd := "exactly one"
	if len(group.Rows) > 2 {
		odd = "an odd number" // which is what a chain of xor means
	}
	return []ui.Option{
		optionFor(builder.AllOf, "all"), optionFor(builder.AnyOf, "any"), optionFor(builder.NoneOf, "none"),
		optionFor(builder.NotAllOf, "not all"), optionFor(builder.OddOf, odd),
	}
}

func comparisonOptions(row builder.Row) []ui.Option {
	once, on := "at least once", "on "
	if row.Verb == builder.DidNot {
		once = "even once"
	}
	if unit := period.Unit(row.Unit); unit == period.Weekly || unit == period.Monthly {
		on = "in "
	}
	return []ui.Option{
		{Label: once}, optionFor(query.AtLeast, on+"at least"), optionFor(query.AtMost, on+"at most"), optionFor(query.Equal, on+"exactly"),
		optionFor(query.Above, on+"more than"), optionFor(query.Below, on+"fewer than"), optionFor(query.NotEqual, on+"other than"),
	}
}

// periodOptions offers the periods of a condition. A streak must end on its period's last day, so its periods are worded by that day.
func periodOptions(row builder.Row) []ui.Option {
	options := []ui.Option{{Label: "in the date range"}}
	for _, text := range builder.Periods {
		options = append(options, optionFor(text, periodWords[text]))
	}
	options = append(options, optionFor(builder.LastDays, "in the last…"), optionFor(builder.Dates, "from…"))
	if row.Test == "" || row.Unit != string(builder.InARow) {
		return options
	}
	today := "today" // one option stands for all the periods that end today
	if slices.Contains(endToday, row.Period) {
		today = row.Period
	}
	options = slices.DeleteFunc(options, func(option ui.Option) bool {
		return option.Value != today && slices.Contains(endToday, option.Value)
	})
	for i, option := range options {
		if options[i].Label = streakEndWords[option.Value]; option.Value == today && today != builder.LastDays { // whose number follows the menu
			options[i].Label = "up to today"
		}
	}
	return options
}

// FirstPeriod is the period of a new condition about x: the last week, unless a range was typed or the data ended before it.
func (q Question) FirstPeriod(x query.Expr) string {
	if q.Typed.From == "" && q.Typed.To == "" && !q.ended(history(x.String(), q.Names)) {
		return "last 7d"
	}
	return ""
}
