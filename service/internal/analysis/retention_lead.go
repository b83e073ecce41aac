package analysis

import (
	"math/big"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/amount"
	"rollcall/service/message"
	"rollcall/service/period"
)

// mostGroups is how many values of a split a lead has, beside its means.
const mostGroups = 3

// pool is one column of a table, whose cells a figure pools.
type pool struct {
	table  RetentionTable
	column int
}

// lead has the quoted means, and one of them for the first few groups. The days of a figure are those of the cohorts
// that it pools, so it is set against as many cohorts that began a day or a week earlier. A column that has a shift
// gives that in place of its mean.
func (r *RetentionResult) lead(q *Question) Lead {
	c, periods, quoted := q.comparerOfAll(), r.Unit.Split(q.days), r.quoted()
	pools := map[string]pool{}
	for column, mean := range r.Mean {
		pools[mean.Label()] = pool{r.RetentionTable, column}
		for _, g := range r.Groups {
			pools[mean.Label()+keyOf(g.Value)] = pool{g.RetentionTable, column}
		}
	}
	over := func(label message.Message, key string, days period.Range) Figure {
		n, whole := r.pooled(pools[key], periods, days)
		f := c.figure(label, r.figureForm(), pointOver(days, n), 0)
		f.key, f.steps, f.final = key, stepsOf(r.Unit), whole
		return f
	}
	lead := Lead{find: func(like Figure, days period.Range) (Figure, bool) {
		if _, has := pools[like.key]; !has || days.From < q.days.From || days.To > q.days.To {
			return Figure{}, false
		}
		return over(like.Label, like.key, days), true
	}}
	if len(quoted) == 0 {
		if r.Show == LinesView {
			lead.Charts = r.lines(periods, firstFew(r.Groups, mostGroups))
		}
		f := q.figure(r.label(r.Mean[min(1, len(r.Mean)-1)]), RateForm, Number{Value: null, State: r.State})
		lead.Figures = []Figure{f}
		return lead
	}
	for _, mean := range quoted {
		label := r.label(mean)
		if q.limited { // or it would be read as that of the chosen values together
			label = message.Join("%s · %s", []message.Message{message.New("All users"), label})
		}
		f := over(label, mean.Label(), pools[mean.Label()].days(periods))
		if shift, ok := r.shiftOf(mean); ok {
			f = over(f.Label, f.key, shift.Later.Days)
			f.steps, f.Changes = nil, []Change{{Days: shift.Earlier.Days, Previous: shift.Earlier.Value}}
			if shift.Chance && shift.Earlier.Value != shift.Later.Value {
				lead.Remark = message.New("Not every change here is more than chance explains.")
			}
		}
		lead.Figures = append(lead.Figures, f)
	}
	groups, mean := r.leadingGroups(quoted)
	var rows []Figure
	for _, g := range groups {
		label := message.Join("%s · %s", []message.Message{g.NameWords(), r.label(mean)})
		rows = append(rows, over(label, mean.Label()+keyOf(g.Value), pools[mean.Label()].days(periods)))
	}
	lead.addRows(rows, len(r.Groups))
	if r.Show == LinesView {
		lead.Charts = r.lines(periods, groups)
	} else {
		lead.Charts = []Chart{r.curves(groups)}
	}
	return lead
}

func (r *RetentionResult) figureForm() MetricForm {
	if r.Metric != "" {
		return RatioForm
	}
	return RateForm
}

func (r *RetentionResult) hasChosenColumns() bool {
	last := r.Mean[len(r.Mean)-1]
	return last.Offset != len(r.Mean)-1 || slices.ContainsFunc(r.Mean, func(mean MeanCell) bool { return mean.Through > 0 })
}

// quoted is the means that the tile quotes. With a metric, the period of the start stands in while no later one can be.
func (r *RetentionResult) quoted() []MeanCell {
	var started int64
	for _, cohort := range r.Cohorts {
		started += OrZero(cohort.Size)
	}
	usual := CompactOffsets(r.Unit)
	if r.hasChosenColumns() {
		usual = nil
	}
	known := slices.DeleteFunc(slices.Clone(r.Mean), func(m MeanCell) bool { return m.Rate == nil || m.Offset+m.Through == 0 })
	quoted := wording.Quoted(known, usual, started, func(m MeanCell) (int, int64) { return m.Offset, m.Size })
	if len(quoted) == 0 && r.Mean[0].PerUser.Known() {
		return r.Mean[:1]
	}
	return quoted
}

// leadingGroups is the largest groups with the first mean, or with a metric those that are highest in the last.
func (r *RetentionResult) leadingGroups(quoted []MeanCell) ([]RetentionGroup, MeanCell) {
	if r.Metric == "" {
		return firstFew(r.Groups, mostGroups), quoted[0]
	}
	last := quoted[len(quoted)-1]
	column := slices.IndexFunc(r.Mean, func(mean MeanCell) bool { return mean.Label() == last.Label() })
	return firstFew(slices.SortedStableFunc(slices.Values(r.Groups), func(a, b RetentionGroup) int {
		return compareKnown(b.Mean[column].PerUser.Rat(), a.Mean[column].PerUser.Rat())
	}), mostGroups), last
}

func (r *RetentionResult) label(mean MeanCell) message.Message {
	if r.Metric != "" {
		return message.New("Per user by the end of %s", wording.Offset(r.Unit, max(mean.Offset, mean.Through)))
	}
	return message.Sense("retention rate", "Came back %s", wording.CameBack(r.Unit, string(r.Mode), mean.Offset, mean.Through))
}

// days spans the cohorts that have users and a complete cell.
func (p pool) days(periods []period.Range) (days period.Range) {
	found := false
	for i, cohort := range p.table.Cohorts {
		if cohort.Cells[p.column].State != Complete {
			continue
		}
		if days.To = periods[i].To; !found && OrZero(cohort.Size) > 0 {
			days.From, found = periods[i].From, true
		}
	}
	return days
}

// pooled is the mean of the complete cells of the cohorts of some days. whole says that none of their cells is left out.
func (r *RetentionResult) pooled(p pool, periods []period.Range, days period.Range) (n Number, whole bool) {
	var users int64
	total, whole := new(big.Rat), true
	for i, cohort := range p.table.Cohorts {
		switch cell := cohort.Cells[p.column]; {
		case !days.Contains(periods[i].From):
		case cell.State != Complete:
			whole = false
		case r.Metric == "":
			users += *cohort.Size
			total.Add(total, big.NewRat(*cell.Count, 1))
		case *cohort.Size > 0:
			// The cohort's total has the places of an amount, so rounding to them undoes that of the quotient.
			sum := cell.PerUser.Rat()
			sum.SetString(sum.Mul(sum, big.NewRat(*cohort.Size, 1)).FloatString(amount.Places))
			users += *cohort.Size
			total.Add(total, sum)
		}
	}
	if users == 0 && !whole {
		return Number{Value: null, State: Missing}, false
	}
	return Number{Value: perUser(total, users), State: Complete}, whole
}

func (r *RetentionResult) columnName(mean MeanCell) message.Message {
	if mean.Through > 0 {
		return message.Capital(wording.Offsets(r.Unit, mean.Offset, mean.Through))
	}
	return message.Capital(wording.Offset(r.Unit, mean.Offset))
}

func (r *RetentionResult) curves(groups []RetentionGroup) Chart {
	curve := func(name message.Message, means []MeanCell) Line {
		line := Line{Name: name}
		for _, mean := range means {
			value := mean.PerUser
			if r.Metric == "" {
				value = fractionOf(&mean.Count, &mean.Size)
			}
			line.Points = append(line.Points, Number{Value: value, State: Complete})
		}
		return line
	}
	chart := Chart{
		Form: r.figureForm(), First: r.columnName(r.Mean[0]), Last: r.columnName(r.Mean[len(r.Mean)-1]), Columns: r.hasChosenColumns(),
		Lines: []Line{curve(message.New("All users"), r.Mean)},
	}
	for _, g := range groups {
		chart.Lines = append(chart.Lines, curve(g.NameWords(), g.Mean))
	}
	return chart
}
