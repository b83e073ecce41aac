package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// retention is a result as it is drawn.
type retention struct {
	layout.Links
	*service.RetentionResult
	// startName is the one event or audience that was asked for as the start. It is empty for any other query.
	startName string
	// firstTime says that a user starts only on their first day of it.
	firstTime bool
	// typedFrom says that the range's first day was asked for.
	typedFrom bool
	// limited says that the split has only some chosen values.
	limited bool
	// perUser and totals say how the values of a metric are written.
	perUser, totals ui.Digits
}

// drawn is the page's result, with what the sentence needs to know of the question.
func (p *retentionPage) drawn() retention {
	r := retention{Links: p.Links, RetentionResult: p.Result, typedFrom: p.Typed.From != "", limited: p.Asked.By != "" && len(p.Asked.Chosen()) > 0}
	r.perUser, r.totals = valueDigits(p.Result)
	start, _ := query.Parse(p.Asked.Start) // it was answered, so it has no mistake
	if first, ok := start.(query.First); ok && first.Unit == period.Daily {
		start, r.firstTime = first.X, true
	}
	if name, ok := start.(query.Name); ok {
		r.startName = name.Name
	}
	return r
}

// ofEveryone adds to an answer that it is not about the chosen values alone, if there are any.
func (r retention) ofEveryone(answer message.Message) message.Message {
	if r.limited {
		return message.Paragraph(answer, message.New("That is for all users; the chosen values are below."))
	}
	return answer
}

// hasChosenColumns reports whether the columns are chosen offsets or spans, which no line should join.
func (r retention) hasChosenColumns() bool {
	for i, mean := range r.Mean {
		if mean.Offset != i || mean.Through > 0 {
			return true
		}
	}
	return false
}

// known is the means after the start that have a rate.
func (r retention) known() []service.MeanCell {
	return slices.DeleteFunc(slices.Clone(r.Mean), func(m service.MeanCell) bool { return m.Rate == nil || m.Offset+m.Through == 0 })
}

// started adds up the cohorts.
func (r retention) started() (users int64) {
	for _, cohort := range r.Cohorts {
		if cohort.Size != nil {
			users += *cohort.Size
		}
	}
	return users
}

// quoted picks the means for the sentence.
func (r retention) quoted() []service.MeanCell {
	usual := service.CompactOffsets(r.Unit)
	if r.hasChosenColumns() {
		usual = nil
	}
	return wording.Quoted(r.known(), usual, r.started(), func(m service.MeanCell) (int, int64) { return m.Offset, m.Size })
}

// meansIn picks a group's means for the columns that are shown.
func meansIn(columns []service.MeanCell, group service.RetentionGroup) []service.MeanCell {
	return slices.DeleteFunc(slices.Clone(group.Mean), func(mean service.MeanCell) bool {
		return !slices.ContainsFunc(columns, func(column service.MeanCell) bool { return column.Label() == mean.Label() })
	})
}

func offsetID(mean service.MeanCell) string { return "offset-" + mean.Label() }

func groupID(group int) string { return "group-" + strconv.Itoa(group+1) }

func (r retention) slots() (slots []chart.Slot) {
	for _, mean := range r.Mean {
		slots = append(slots, chart.Slot{Tick: r.column(mean), Label: r.column(mean)})
	}
	return slots
}

// shown is what a cell or a mean is drawn and shaded by: its value per user if there is a metric, and else its rate.
func (r retention) shown(rate *float64, perUser service.Value) *float64 {
	if r.Metric != "" {
		return perUser.Float()
	}
	return rate
}

func (r retention) meanWords(mean service.MeanCell) message.Message {
	if r.Metric != "" {
		return r.perUser.Words(mean.PerUser)
	}
	return message.Text(ui.Rate(mean.Rate))
}

// curve links each mean to its place in a table: a mean pools cohorts, so it has no audience of its own.
func (r retention) curve() chart.Chart {
	c := chart.Chart{ID: r.UniqueID("mean"), Title: message.New("Mean retention"), Scale: chart.Rates, Slots: r.slots()}
	whole := r.meanSeries(message.New("Share who came back to %s", r.Return), r.Mean, offsetID)
	if len(r.Groups) > 0 {
		whole.Name, whole.Grey = message.New("All users"), true
	}
	c.Series = []chart.Series{whole}
	for i, group := range r.Groups {
		c.Series = append(c.Series, r.meanSeries(group.NameWords(), group.Mean, func(service.MeanCell) string { return groupID(i) }))
	}
	return c
}

func (r retention) meanSeries(name message.Message, means []service.MeanCell, id func(service.MeanCell) string) chart.Series {
	series := chart.Series{Name: name}
	for _, mean := range means {
		point := chart.Point{Value: r.shown(mean.Rate, mean.PerUser), Text: message.New("No complete cohort")}
		if !r.Unlinked && !r.IsTile() { // a tile has no table
			point.Href = "#" + id(mean)
		}
		if mean.PerUser.Known() {
			point.Text, point.Detail = r.perUserWords(mean.PerUser), ui.Users(&mean.Size)
		} else if point.Value != nil {
			point.Text, point.Detail = message.Text(ui.Rate(mean.Rate)), message.Sense("came back, of a cohort", "%s of %s", ui.Count(&mean.Count), ui.Users(&mean.Size))
		}
		series.Points = append(series.Points, point)
	}
	return series
}

// highestRate is the rate that gets the deepest shade. Offset 0 is left out: it is
// usually 100%, and would wash out the rest.
func (r retention) highestRate() (hottest float64) {
	for _, cohort := range r.Cohorts {
		for _, cell := range cohort.Cells {
			if rate := r.shown(cell.Rate, cell.PerUser); cell.Offset > 0 && rate != nil {
				hottest = max(hottest, *rate)
			}
		}
	}
	return cmp.Or(hottest, 1)
}

// highestGroupRate is the rate that gets the deepest shade in the table of groups. It too leaves out offset 0.
func (r retention) highestGroupRate() (hottest float64) {
	for _, group := range r.Groups {
		for _, mean := range group.Mean {
			if rate := r.shown(mean.Rate, mean.PerUser); mean.Offset > 0 && rate != nil {
				hottest = max(hottest, *rate)
			}
		}
	}
	return cmp.Or(hottest, 1)
}

// cohorts is the table's rows, with a sentence on which they are. A range that nobody
// typed drops the empty cohorts at its start, which would push young data out of sight.
func (r retention) cohorts() (cohorts []service.Cohort, about message.Message) {
	cohorts, about = r.Cohorts, message.New("%s.", dates.Days(period.Range{From: r.From, To: r.Outcome.To}))
	first := slices.IndexFunc(cohorts, func(c service.Cohort) bool { return c.State != service.Complete || *c.Size > 0 })
	if r.typedFrom || first <= 0 {
		return cohorts, about
	}
	return cohorts[first:], message.Paragraph(about, message.New("The cohorts before %s are empty.", r.cohortName(cohorts[first])))
}

func (r retention) cohortsTitle() message.Message {
	if r.By != "" {
		return message.New("Cohorts, whatever their %s", splitName(r.By))
	}
	return message.New("Cohorts")
}
