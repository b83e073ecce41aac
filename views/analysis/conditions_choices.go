package analysis

import (
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

var (
	tagVerbs = []ui.Option{optionFor(builder.Has, message.New("have the tag")), optionFor(builder.Lacks, message.New("lack the tag"))}
	idVerbs  = []ui.Option{
		optionFor(builder.Within, message.Sense("in a range of ids", "is")), optionFor(builder.Outside, message.Sense("in a range of ids", "is not")),
	}
	dimensionVerbs = []ui.Option{
		optionFor(builder.Is, message.Sense("of a dimension", "is")),
		optionFor(builder.IsNot, message.Sense("of a dimension", "is not")),
		optionFor(builder.IsNotOrUnknown, message.Sense("of a dimension", "is unknown or not")),
		optionFor(builder.Known, message.Sense("of a dimension", "is known")),
		optionFor(builder.Unknown, message.Sense("of a dimension", "is unknown")),
	}
	tallyUnits = []ui.Option{
		optionFor(period.Daily, message.Sense("what a condition counts", "days")),
		optionFor(builder.InARow, message.Sense("what a condition counts", "days in a row")),
		optionFor(period.Weekly, message.Sense("what a condition counts", "weeks")),
		optionFor(period.Monthly, message.Sense("what a condition counts", "months")),
	}
	periodWords = map[string]message.Message{
		"":               message.Sense("period of a condition", "in the date range"),
		"today":          message.Sense("period of a condition", "today"),
		"yesterday":      message.Sense("period of a condition", "yesterday"),
		"last 7d":        message.Sense("period of a condition", "in the last %d days", 7),
		"last 30d":       message.Sense("period of a condition", "in the last %d days", 30),
		"last 90d":       message.Sense("period of a condition", "in the last %d days", 90),
		"last week":      message.Sense("period of a condition", "last week"),
		"last month":     message.Sense("period of a condition", "last month"),
		query.Ever:       message.Sense("period of a condition", "at any time"),
		builder.LastDays: message.Sense("period of a condition", "in the last…"),
		builder.Dates:    message.Sense("period of a condition", "from…"),
	}
	// streakEndWords words the periods that do not end today, as the end of a streak.
	streakEndWords = map[string]message.Message{
		"":               message.New("up to the end of the date range"),
		"yesterday":      message.New("up to yesterday"),
		"last week":      message.New("up to the end of last week"),
		"last month":     message.New("up to the end of last month"),
		builder.LastDays: message.New("up to the end of the last…"),
		builder.Dates:    message.New("up to the end of the days from…"),
	}
	endToday = []string{"today", "last 7d", "last 30d", "last 90d", builder.LastDays, query.Ever}
	// joiners stand between the rows of a group.
	joiners = map[builder.Verb]message.Message{
		builder.AllOf:    message.Sense("between conditions", "and"),
		builder.NotAllOf: message.Sense("between conditions", "and"),
		builder.AnyOf:    message.Sense("between conditions", "or"),
		builder.OddOf:    message.Sense("between conditions", "or"),
		builder.NoneOf:   message.Sense("between conditions", "nor"),
	}
)

// eventVerbs has other words for a condition with a count, where the not denies that count and not the event.
func eventVerbs(row builder.Row) []ui.Option {
	not := message.Sense("of an event", "did not do")
	if row.Test != "" {
		not = message.Sense("denies a count", "did not do")
	}
	return activityVerbs(message.Sense("of an event", "did"), not, message.Sense("of an event", "first did"))
}

// audienceVerbs is eventVerbs for a saved audience.
func audienceVerbs(row builder.Row) []ui.Option {
	not := message.Sense("of an audience", "are not in")
	if row.Test != "" {
		not = message.Sense("denies a count", "are not in")
	}
	return activityVerbs(message.Sense("of an audience", "are in"), not, message.Sense("of an audience", "first were in"))
}

func activityVerbs(did, didNot, firstDid message.Message) []ui.Option {
	return []ui.Option{optionFor(builder.Did, did), optionFor(builder.DidNot, didNot), optionFor(builder.FirstDid, firstDid)}
}

func groupVerbs(group builder.Row) []ui.Option {
	odd := message.Sense("of the conditions", "exactly one")
	if len(group.Rows) > 2 {
		odd = message.Sense("of the conditions", "an odd number") // which is what a chain of xor means
	}
	return []ui.Option{
		optionFor(builder.AllOf, message.Sense("of the conditions", "all")),
		optionFor(builder.AnyOf, message.Sense("of the conditions", "any")),
		optionFor(builder.NoneOf, message.Sense("of the conditions", "none")),
		optionFor(builder.NotAllOf, message.Sense("of the conditions", "not all")),
		optionFor(builder.OddOf, odd),
	}
}

// comparisons has the words of each test, before a number of days and before one of weeks or months.
var comparisons = []struct {
	test         query.Comparison
	days, longer message.Message
}{
	{query.AtLeast, message.Sense("comparison", "on at least"), message.Sense("comparison", "in at least")},
	{query.AtMost, message.Sense("comparison", "on at most"), message.Sense("comparison", "in at most")},
	{query.Equal, message.Sense("comparison", "on exactly"), message.Sense("comparison", "in exactly")},
	{query.Above, message.Sense("comparison", "on more than"), message.Sense("comparison", "in more than")},
	{query.Below, message.Sense("comparison", "on fewer than"), message.Sense("comparison", "in fewer than")},
	{query.NotEqual, message.Sense("comparison", "on other than"), message.Sense("comparison", "in other than")},
}

func comparisonOptions(row builder.Row) []ui.Option {
	options := []ui.Option{{Label: message.Sense("comparison", "at least once")}}
	if row.Verb == builder.DidNot {
		options[0].Label = message.Sense("comparison", "even once")
	}
	for _, c := range comparisons {
		label := c.days
		if unit := period.Unit(row.Unit); unit == period.Weekly || unit == period.Monthly {
			label = c.longer
		}
		options = append(options, optionFor(c.test, label))
	}
	return options
}

// periodOptions offers the periods of a condition. A streak must end on its period's last day, so its periods are worded by that day.
func periodOptions(row builder.Row) (options []ui.Option) {
	for _, text := range slices.Concat([]string{""}, builder.Periods, []string{builder.LastDays, builder.Dates}) {
		options = append(options, optionFor(text, periodWords[text]))
	}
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
			options[i].Label = message.New("up to today")
		}
	}
	return options
}
