package analysis

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/ui"
)

// compareDayParam is the date field beside the menu of comparisons.
const compareDayParam = "compare.day"

// ReadCompareDay takes that field out of a form's parameters, and makes it the comparison if the menu asks for a day.
// It reports whether the field had a text.
func ReadCompareDay(params url.Values) bool {
	day := strings.TrimSpace(params.Get(compareDayParam))
	if day != "" && comparesWithDay(params.Get("compare")) {
		params.Set("compare", ui.PlainDate(day))
	}
	params.Del(compareDayParam)
	return day != ""
}

// comparesWithDay reports whether a value of compare is none of its words.
func comparesWithDay(typed string) bool {
	return !slices.Contains([]service.Baseline{"", service.NotCompared, service.PreviousPeriod, service.WeekBefore, service.YearBefore}, service.Baseline(typed))
}

var (
	againstNothing  = message.Sense("to compare with", "nothing")
	againstPrevious = message.Sense("to compare with", "the previous period")

	// The choices with which a menu of comparisons begins. The first is its analysis's default, whose own word is its Value.
	usualComparisons  = []ui.Option{{Value: service.NotCompared, Label: againstNothing}, {Value: string(service.PreviousPeriod), Label: againstPrevious}}
	metricComparisons = []ui.Option{usualComparisons[1], usualComparisons[0]}
	// The overview always sets its figures against something.
	overviewComparisons = []ui.Option{
		{Value: service.NotCompared, Label: message.Sense("to compare with", "the day, week and month before")}, usualComparisons[1],
	}
)

// compareMenu is the controls of a comparison.
type compareMenu struct {
	menu, day ui.Field
	options   []ui.Option
}

// compareMenu offers the earlier ranges after some first choices. Its last choice has a day as its value, so that it gives an
// answer before the date field is filled in.
func (q Question) compareMenu(typed string, first []ui.Option) compareMenu {
	if typed == first[0].Value {
		typed = ""
	}
	day := q.dayToCompare().String()
	c := compareMenu{
		menu: q.Field("compare", message.New("Compare with"), typed, message.Message{}),
		day:  q.Field(compareDayParam, message.New("First day to compare with"), "", message.Text(day)),
	}
	if comparesWithDay(typed) {
		day, c.day.Value = typed, typed
		if q.Problem != nil && q.Problem.Field == c.menu.Name {
			problem := *q.Problem
			problem.Field = c.day.Name
			c.menu.Problem, c.day.Problem = nil, &problem
		}
	}
	c.options = slices.Concat([]ui.Option{{Label: first[0].Label}}, first[1:], []ui.Option{
		{Value: string(service.WeekBefore), Label: message.Sense("to compare with", "last week")},
		{Value: string(service.YearBefore), Label: message.Sense("to compare with", "last year")},
		{Value: day, Label: message.Sense("to compare with", "from a day…")},
	})
	return c
}

// dayToCompare is where the answer's earlier days begin, or else where as many days before its range do.
func (q Question) dayToCompare() period.Day {
	switch {
	case q.Outcome == nil:
		return period.Monthly.Add(q.today(), -12)
	case q.Outcome.Compared != nil:
		return q.Outcome.Compared.Days.From
	}
	return q.Outcome.From - period.Day(q.days().Len())
}

// earlierWords names the earlier side of a comparison in a few words, for a column or after the name of a series.
func earlierWords(c *service.Comparison) message.Message {
	switch {
	case c.Adjoins():
		return message.Sense("period", "previous")
	case c.With == service.WeekBefore:
		return message.Sense("period", "a week before")
	case c.With == service.YearBefore:
		return message.Sense("period", "a year before")
	}
	return message.Sense("period", "from %s", dates.Day(c.Days.From))
}

// earlierName is that of the series that echoes another on the earlier days.
func earlierName(name message.Message, c *service.Comparison) message.Message {
	if c.Adjoins() {
		return message.New("%s, previous period", name)
	}
	return message.Sense("series and its earlier period", "%s, %s", name, earlierWords(c))
}

// echo makes a series the faint one of a chart's earlier days. In an answer that was frozen, one of the two periods may
// have an hour more.
func echo(c *chart.Chart, earlier chart.Series, compared *service.Comparison) {
	if !compared.Adjoins() {
		c.Earlier = dates.Days(compared.Days)
	}
	points := make([]chart.Point, len(c.Slots))
	copy(points, earlier.Points)
	earlier.Points, earlier.Earlier = points, true
	c.Series = append(c.Series, earlier)
}

// daysAgainst names a range, and the one that it is compared with if there is one.
func daysAgainst(days period.Range, earlier []service.Point) message.Message {
	if len(earlier) == 0 {
		return dates.Days(days)
	}
	return message.New("%s, against %s", dates.Days(days), dates.Days(period.Range{From: earlier[0].Days.From, To: earlier[len(earlier)-1].Days.To}))
}

// againstHeading heads a column of the periods that a table's rows are compared with.
var againstHeading = message.Sense("term of a question", "Against")
