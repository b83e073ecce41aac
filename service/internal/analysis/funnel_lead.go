package analysis

import (
	"slices"
	"strconv"

	"rollcall/service/message"
	"rollcall/service/period"
)

// lead has the conversion from the first step to the last. The first few steps follow it or, in a split result, the
// conversions of the leading groups.
func (r *FunnelResult) lead(q *Question) Lead {
	window, last := period.Day(r.Window), len(r.Steps)-1
	figure := func(label message.Message, form MetricForm, n Number) Figure {
		f := q.figure(label, form, n)
		// A later step goes on past the range, so its days being over does not finish it.
		f.final, f.Unfinished = f.State == Complete, f.State == Partial && f.Days.To+window >= q.Today()
		return f
	}
	lead := Lead{Figures: []Figure{figure(message.New("From the first step to the last"), RateForm, conversion(r.Steps, last))}, window: window}
	var rows []Figure
	for _, g := range r.leadingGroups() {
		label := g.NameWords()
		if users := g.Steps[0].Count; users != nil {
			label = message.Join("%s · %s", []message.Message{label, message.Count(int(*users), "user")})
		}
		f := figure(label, RateForm, conversion(g.Steps, last))
		f.key = keyOf(g.Value)
		rows = append(rows, f)
	}
	if len(r.Groups) > 0 {
		lead.Charts = []Chart{r.conversionChart()}
	} else {
		for i, step := range r.Steps {
			rows = append(rows, figure(r.stepName(i), CountForm, step.Number))
		}
	}
	all := slices.Concat(lead.Figures, rows) // a group may have ranked lower on other days
	lead.find = func(like Figure, days period.Range) (Figure, bool) { return counterpartIn(all, like, days) }
	lead.addRows(firstFew(rows, mostRows), len(rows))
	return lead
}

// leadingGroups is Groups, with the best and the worst in front if a lead has no room for all.
func (r *FunnelResult) leadingGroups() []FunnelGroup {
	ranked, _ := r.Ranked()
	if len(r.Groups) <= mostRows || len(ranked) < 2 {
		return r.Groups
	}
	best, worst := ranked[0], ranked[len(ranked)-1]
	return append([]FunnelGroup{best, worst}, slices.DeleteFunc(slices.Clone(r.Groups), func(g FunnelGroup) bool {
		return g.Value == best.Value || g.Value == worst.Value
	})...)
}

func (r *FunnelResult) stepName(i int) message.Message {
	return message.Text(strconv.Itoa(i+1) + ". " + r.Steps[i].Query)
}

// conversion is the users of a step as a part of those of the first.
func conversion(steps []FunnelStep, i int) Number {
	return Number{Value: fractionOf(steps[i].Count, steps[0].Count), State: steps[0].State.with(steps[i].State)}
}

func (r *FunnelResult) conversionChart() Chart {
	chart := Chart{Form: RateForm, First: r.stepName(0), Last: r.stepName(len(r.Steps) - 1), Columns: true}
	for _, g := range firstFew(r.leadingGroups(), mostRows) {
		line := Line{Name: g.NameWords()}
		for i := range g.Steps {
			line.Points = append(line.Points, conversion(g.Steps, i))
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart
}
