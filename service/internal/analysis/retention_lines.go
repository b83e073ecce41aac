package analysis

import (
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/internal/stats"
	"rollcall/service/message"
	"rollcall/service/period"
)

// RetentionShift sets the later half of the cohorts that are complete in one column against as many before them. Of
// daily cohorts it takes whole weeks if it can, so that both sides have the same weekdays.
type RetentionShift struct {
	Offset  int           `json:"offset"`
	Through int           `json:"through,omitempty"`
	Earlier PooledCohorts `json:"earlier"`
	Later   PooledCohorts `json:"later"`
	// Chance says that a z-test at 5% cannot tell the two rates apart. With a metric nothing is tested, and it is false.
	Chance bool `json:"chance"`
}

// PooledCohorts is the complete cells, in one column, of the cohorts of some days.
type PooledCohorts struct {
	Days period.Range `json:"days"`
	Size int64        `json:"size"`
	// Value is the rate or, with a metric, the running total per user.
	Value Value `json:"value"`
}

// shiftOf finds the shift of a column, if it has one.
func (r *RetentionResult) shiftOf(column MeanCell) (RetentionShift, bool) {
	at := slices.IndexFunc(r.Shifts, func(s RetentionShift) bool { return s.Offset == column.Offset && s.Through == column.Through })
	if at < 0 {
		return RetentionShift{}, false
	}
	return r.Shifts[at], true
}

// shifts is given the days of each cohort, and those on which returns were logged.
// Where any later return counts, the later cohorts have had less time, so there are none.
func (r *RetentionResult) shifts(periods []period.Range, logged period.Range) []RetentionShift {
	shifts := []RetentionShift{}
	if r.Mode == ReturnOnOrAfter && r.Metric == "" {
		return shifts
	}
	for column, mean := range r.Mean {
		counted := mean.Offset // the first offset whose returns count
		if r.Mode != ReturnOn || r.Metric != "" {
			counted = min(counted, 1)
		}
		// The complete cohorts, from the first that has users. Returns that were not yet logged are zeros, from which all would be a rise.
		var rows []int
		for i, cohort := range r.Cohorts {
			if cohort.Cells[column].State == Complete && (len(rows) > 0 || *cohort.Size > 0 && r.Unit.Add(periods[i].From, counted) >= logged.From) {
				rows = append(rows, i)
			}
		}
		half := len(rows) / 2
		if half == 0 {
			continue
		} else if r.Unit == period.Daily && half > 7 {
			half -= half % 7
		}
		side := func(rows []int) (pooled PooledCohorts, rate stats.Rate) {
			for _, i := range rows[:half] {
				rate.Did, rate.Of = rate.Did+*r.Cohorts[i].Cells[column].Count, rate.Of+*r.Cohorts[i].Size
			}
			days := period.Range{From: periods[rows[0]].From, To: periods[rows[half-1]].To}
			n, _ := r.pooled(pool{r.RetentionTable, column}, periods, days)
			return PooledCohorts{days, rate.Of, n.Value}, rate
		}
		earlier, before := side(rows[len(rows)-2*half:])
		later, now := side(rows[len(rows)-half:])
		if min(earlier.Size, later.Size) >= wording.EnoughUsers {
			p := now.P(before)
			shifts = append(shifts, RetentionShift{mean.Offset, mean.Through, earlier, later, r.Metric == "" && (p == nil || *p >= stats.Alpha)})
		}
	}
	return shifts
}

// lines is a chart of the first few columns by the cohorts' dates and, if there are groups, one of their first column.
func (r *RetentionResult) lines(periods []period.Range, groups []RetentionGroup) []Chart {
	line := func(name message.Message, of RetentionTable, column int) Line {
		line := Line{Name: name}
		for _, cohort := range of.Cohorts {
			cell := cohort.Cells[column]
			value := cell.PerUser
			if r.Metric == "" {
				value = fractionOf(cell.Count, cohort.Size)
			}
			line.Points = append(line.Points, Number{Value: value, State: cell.State})
		}
		return line
	}
	cohorts := make([]Point, len(periods))
	for i, days := range periods {
		cohorts[i].Days = days
	}
	whole, parts := timeChart(r.figureForm(), cohorts), timeChart(r.figureForm(), cohorts)
	for column, mean := range firstFew(r.Mean, mostRows) {
		whole.Lines = append(whole.Lines, line(r.columnName(mean), r.RetentionTable, column))
	}
	if len(groups) == 0 {
		return []Chart{whole}
	}
	for _, g := range groups {
		parts.Lines = append(parts.Lines, line(message.Join("%s · %s", []message.Message{g.NameWords(), r.columnName(r.Mean[0])}), g.RetentionTable, 0))
	}
	return []Chart{whole, parts}
}
