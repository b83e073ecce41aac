package analysis

import (
	"slices"
	"strconv"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/ui"
)

const (
	// mostLines is how many columns are drawn by the cohorts' dates: the colours of a chart.
	mostLines = 8
	// mostShifts is how many columns one sentence can hold, and how many get a chart of their own in a split.
	mostShifts = 4
)

// drawnColumns is the columns that are drawn as lines.
func (r retention) drawnColumns() []service.MeanCell {
	if len(r.Groups) > 0 {
		return firstFew(r.Mean, mostShifts)
	}
	return firstFew(r.Mean, mostLines)
}

// reaches reports whether a column has a point to draw.
func (r retention) reaches(column int) bool {
	return slices.ContainsFunc(r.Cohorts, func(c service.Cohort) bool { return r.shown(c.Cells[column].Rate, c.Cells[column].PerUser) != nil })
}

// lineCharts is one chart with a line for each column or, in a split, one for each column with a line for each group.
// A column that has no point is left out.
func (r retention) lineCharts() (charts []chart.Chart) {
	cohorts, _ := r.cohorts()
	skipped := len(r.Cohorts) - len(cohorts)
	slots := periodSlots(r.Unit, r.Unit.Split(period.Range{From: r.From, To: r.Outcome.To}))
	whole := chart.Chart{ID: r.UniqueID("lines"), Title: message.New("Retention by cohort date"), Scale: chart.Rates, Slots: slots[skipped:]}
	if r.Metric != "" {
		whole.Title, whole.Scale = message.New("Lifetime value by cohort date"), chart.Decimals
	}
	for column, mean := range r.drawnColumns() {
		switch {
		case !r.reaches(column):
		case len(r.Groups) == 0:
			whole.Series = append(whole.Series, r.cohortLine(r.column(mean), cohorts, column))
		default:
			c := whole
			c.ID, c.Title = r.UniqueID("lines-"+strconv.Itoa(column+1)), r.column(mean)
			c.Series = []chart.Series{r.cohortLine(message.New("All users"), cohorts, column)}
			c.Series[0].Grey, c.Series[0].Bold = true, true
			for _, group := range r.Groups {
				c.Series = append(c.Series, r.cohortLine(group.NameWords(), group.Cohorts[skipped:], column))
			}
			charts = append(charts, c)
		}
	}
	if len(whole.Series) > 0 {
		return []chart.Chart{whole}
	}
	return charts
}

func (r retention) cohortLine(name message.Message, cohorts []service.Cohort, column int) chart.Series {
	line := chart.Series{Name: name}
	for _, cohort := range cohorts {
		cell := cohort.Cells[column]
		mark := rateMark(r.Links, cell.Number, cell.Rate, cohort.Size)
		if cell.PerUser.Known() {
			mark = r.perUserMark(cell)
		}
		line.Points = append(line.Points, mark)
	}
	return line
}

// orShifts says, for lines, how they have moved. For any other view, or if that cannot be said, it gives the answer of the means.
func (r retention) orShifts(means message.Message) message.Message {
	switch {
	case r.Show != service.LinesView, len(r.Shifts) == 0 && len(r.known()) == 0:
		return means
	case r.Mode == service.ReturnOnOrAfter && r.Metric == "":
		return message.Paragraph(means, message.New("Later cohorts have had less time to come back, so these lines fall even if nothing has changed."))
	case len(r.Shifts) == 0:
		return message.Paragraph(means, message.New("There are too few cohorts, or too few users in them, to say whether that is changing."))
	}
	var clauses, doubted []message.Message
	for _, shift := range firstFew(r.Shifts, mostShifts) {
		clause, when, moved := r.shiftWords(shift)
		if clauses = append(clauses, clause); moved && shift.Chance {
			doubted = append(doubted, when)
		}
	}
	if r.Metric != "" {
		return message.New("From the earlier cohorts of users %s to the later ones, the %s per user %s.", r.whoStarted(), wording.Metric(r.Metric), message.And(clauses))
	}
	words := message.New("From the earlier cohorts of users %s to the later ones, the share who came back to %s %s.", r.whoStarted(), ui.Strong(message.Text(r.Return)), message.And(clauses))
	switch len(doubted) {
	case 0:
		return words
	case len(clauses):
		return message.Paragraph(words, message.New("A change of that size could be chance."))
	default:
		return message.Paragraph(words, message.New("The change %s could be chance.", message.And(doubted)))
	}
}

// shiftWords goes by the values as they are written, so that nothing rises from 40.0% to 40.0%.
func (r retention) shiftWords(shift service.RetentionShift) (clause, when message.Message, moved bool) {
	write := func(v service.Value) string { return ui.Rate(v.Float()) }
	if when = wording.CameBack(r.Unit, string(r.Mode), shift.Offset, shift.Through); r.Metric != "" {
		when = message.Sense("when", "by the end of %s", wording.Offset(r.Unit, max(shift.Offset, shift.Through)))
		write = func(v service.Value) string { return r.perUser.Text(v.Rat()) }
	}
	earlier, later := write(shift.Earlier.Value), write(shift.Later.Value)
	switch now := ui.Leading(message.Text(later)); {
	case earlier == later:
		clause = message.Sense("a value, and when", "stayed at %s %s", now, when)
	case shift.Chance:
		clause = message.Sense("two values, and when", "went from %s to %s %s", earlier, now, when)
	case shift.Later.Value.Rat().Cmp(shift.Earlier.Value.Rat()) > 0:
		clause = message.Sense("two values, and when", "rose from %s to %s %s", earlier, now, when)
	default:
		clause = message.Sense("two values, and when", "fell from %s to %s %s", earlier, now, when)
	}
	return clause, when, earlier != later
}

// aboutLines says which cohorts the sentence compares, and which columns have no line.
func (r retention) aboutLines() message.Message {
	var sentences, unreached []message.Message
	for _, shift := range firstFew(r.Shifts, mostShifts) {
		column := r.column(service.MeanCell{Offset: shift.Offset, Through: shift.Through})
		sentences = append(sentences, message.New("%s compares the cohorts of %s with those of %s.", column, dates.Days(shift.Earlier.Days), dates.Days(shift.Later.Days)))
	}
	drawn := r.drawnColumns()
	for column, mean := range drawn {
		if !r.reaches(column) {
			unreached = append(unreached, r.column(mean))
		}
	}
	if len(unreached) > 0 && len(unreached) < len(drawn) {
		sentences = append(sentences, message.New("There is no line for %s: no cohort of the range can be followed that far.", message.And(unreached)))
	}
	if len(drawn) < len(r.Mean) {
		sentences = append(sentences, message.New("Only the first %d spans are drawn.", len(drawn)))
	}
	return message.Paragraph(sentences...)
}
