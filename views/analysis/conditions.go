package analysis

import (
	"slices"
	"strings"

	"rollcall/service"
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

// longestMenu is the most values that are offered as a menu; more become suggestions.
const longestMenu = 500

func says[V ~string](value V, label string) ui.Option {
	return ui.Option{Value: string(value), Label: label}
}

var (
	eventVerbs     = []ui.Option{says(builder.Did, "did"), says(builder.DidNot, "did not do"), says(builder.FirstDid, "first did")}
	audienceVerbs  = []ui.Option{says(builder.Did, "are in"), says(builder.DidNot, "are not in"), says(builder.FirstDid, "first were in")}
	tagVerbs       = []ui.Option{says(builder.Has, "have the tag"), says(builder.Lacks, "lack the tag")}
	idVerbs        = []ui.Option{says(builder.Within, "is"), says(builder.Outside, "is not")}
	dimensionVerbs = []ui.Option{
		says(builder.Is, "is"), says(builder.IsNot, "is not"), says(builder.IsNotOrUnknown, "is unknown or not"),
		says(builder.Known, "is known"), says(builder.Unknown, "is unknown"),
	}
	tallyUnits = []ui.Option{
		says(period.Daily, "days"), says(builder.InARow, "days in a row"), says(period.Weekly, "weeks"), says(period.Monthly, "months"),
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
		says(builder.AllOf, "all"), says(builder.AnyOf, "any"), says(builder.NoneOf, "none"),
		says(builder.NotAllOf, "not all"), says(builder.OddOf, odd),
	}
}

func rowTests(row builder.Row) []ui.Option {
	once, on := "at least once", "on "
	if row.Verb == builder.DidNot {
		once = "even once"
	}
	if unit := period.Unit(row.Unit); unit == period.Weekly || unit == period.Monthly {
		on = "in "
	}
	return []ui.Option{
		{Label: once}, says(query.AtLeast, on+"at least"), says(query.AtMost, on+"at most"), says(query.Equal, on+"exactly"),
		says(query.Above, on+"more than"), says(query.Below, on+"fewer than"), says(query.NotEqual, on+"other than"),
	}
}

// rowPeriods words a streak's period by its last day, on which the run must end.
func rowPeriods(row builder.Row) []ui.Option {
	options := []ui.Option{{Label: "in the date range"}}
	for _, text := range builder.Periods {
		options = append(options, says(text, periodWords[text]))
	}
	options = append(options, says(builder.LastDays, "in the last…"), says(builder.Dates, "from…"))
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

// additions is what a group can be given.
func (names Names) additions() []ui.Group {
	prefixed := func(prefix string, options []ui.Option) []ui.Option {
		for i := range options {
			options[i].Value = prefix + options[i].Value
		}
		return options
	}
	var families []ui.Option
	for _, prefix := range names.familyPrefixes() {
		families = append(families, says(prefix, prefix+"*"))
	}
	return []ui.Group{
		{Label: "Events", Options: prefixed(AddName, names.Of(service.EventKind).options())},
		{Label: "Dimensions", Options: prefixed(AddName, names.Of(service.DimensionKind).options())},
		{Label: "Tags", Options: prefixed(AddName, names.Of(service.TagKind).options())},
		{Label: "Saved audiences", Options: prefixed(AddName, names.Of(service.AudienceKind).options())},
		{Label: "Families", Options: prefixed(AddFamily, families)},
		{Label: "Groups", Options: []ui.Option{says(builder.AnyOf, "Any of…"), says(builder.AllOf, "All of…"), says(builder.NoneOf, "None of…")}},
		{Label: "More", Options: []ui.Option{
			says(builder.Within, "A range of ids"), says(builder.Everyone, "Every user"), says(builder.Typed, "A typed query"),
		}},
	}
}

// familyPrefixes lists the starts of events and tags, up to a first colon or slash.
func (names Names) familyPrefixes() []string {
	var prefixes []string
	for _, name := range slices.Concat(names.Of(service.EventKind), names.Of(service.TagKind)) {
		if i := strings.IndexAny(name.Name, ":/"); i >= 0 {
			prefixes = append(prefixes, name.Name[:i+1])
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

// placedRow is a row of the menus on its page.
type placedRow struct {
	builder.Row
	at   builder.Place
	page *AudiencePage
}

func (r placedRow) inner(i int) placedRow { return placedRow{r.Rows[i], r.at.Inner(i), r.page} }

func (r placedRow) field(part, value string) ui.Field {
	return r.page.Field(r.at.Param(part), "Condition "+string(r.at)+" "+part, value, "")
}

func (r placedRow) verb() ui.Field {
	f := r.field("verb", string(r.Verb))
	if r.at == "" {
		f.Label = "Conditions to match"
	}
	return f
}

func (r placedRow) addLabel() string {
	if r.at == "" {
		return "Add a condition"
	}
	return "Add to group " + string(r.at)
}

// values is a field for each value, and a blank one for the next.
func (r placedRow) values() []ui.Field {
	var fields []ui.Field
	for i, value := range append(slices.Clone(r.Values), "") {
		f := r.field("value", value)
		if f.Index = i; i > 0 {
			f.Label += " " + ui.Count(new(int64(i+1)))
		}
		fields = append(fields, f)
	}
	return fields
}

// valueOptions lets a value be taken out again, unless it is the only one.
func (r placedRow) valueOptions(f ui.Field) []ui.Option {
	options := ui.Options(r.page.DimensionValues[r.Name])
	switch {
	case f.Value == "":
		return append([]ui.Option{{Label: "or…"}}, options...)
	case len(r.Values) > 1:
		return append(options, ui.Option{Label: "(remove this value)"})
	default:
		return options
	}
}

// fallible is the fields in which something can be mistyped.
func (r placedRow) fallible() []ui.Field {
	return []ui.Field{
		r.field("n", r.N), r.field("period", r.Period), r.field("back", r.Back),
		r.field("from", r.From), r.field("to", r.To), r.field("value", ""), r.field("text", r.Text),
	}
}

func (r placedRow) kind() service.Kind {
	if name, _ := r.page.Names.Find(r.Name); name.Kind == service.AudienceKind && !r.Family {
		return service.AudienceKind
	}
	return service.EventKind
}

// FirstPeriod is the period of a new condition about x: the last week, unless a range was typed or the data ended before it.
func (q Question) FirstPeriod(x query.Expr) string {
	if q.Typed.From == "" && q.Typed.To == "" && !q.ended(history(x.String(), q.Names)) {
		return "last 7d"
	}
	return ""
}
