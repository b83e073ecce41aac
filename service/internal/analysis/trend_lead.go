package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"rollcall/internal/wording"
	"rollcall/service/message"
	"rollcall/service/period"
)

func (r *TrendResult) lead(q *Question) Lead {
	window := r.Measure.lookBack()
	shown, comparers := firstFew(r.Series, mostRows), q.witness.series[q]
	lead := Lead{More: len(r.Series) - len(shown)}
	var axes []string
	for i, s := range shown {
		c, form := comparers[i], cmp.Or(s.Form, CountForm)
		if r.Measure.IsRate() {
			form = RateForm
		}
		latest := slices.IndexFunc(s.Points, func(p Point) bool { return p.Period == s.Latest })
		f := c.figure(s.title(), form, s.Points[latest], window)
		if f.key = s.key(); c.framed {
			f.steps = stepsOf(r.Unit)
		} else if q.dates.framed { // the question's own periods may be those of another series
			f.steps = nil
		}
		if s.Headline == nil {
			lead.Figures = append(lead.Figures, f)
		} else {
			lead.Figures = append(lead.Figures, c.withHeadlines(f, *s.Headline)...)
		}

		// Counts share an axis, and so do shares. Revenue beside a rate would flatten the rate.
		axis := string(form)
		if form == AmountForm || form == RatioForm {
			axis = s.Query
		}
		if !slices.Contains(axes, axis) {
			axes, lead.Charts = append(axes, axis), append(lead.Charts, timeChart(form, s.Points))
		}
		chart := &lead.Charts[slices.Index(axes, axis)]
		chart.Lines = append(chart.Lines, lineOf(s.title(), s.Points))
	}
	lead.find = func(like Figure, days period.Range) (Figure, bool) {
		at := slices.IndexFunc(r.Series, func(s Series) bool { return s.key() == like.key })
		if at < 0 {
			return Figure{}, false
		}
		return comparers[at].pointOn(r.Series[at].Points, like, days, window)
	}
	return lead
}

// title words a metric as its menus do.
func (s Series) title() message.Message {
	if s.Form == "" {
		return s.NameWords()
	}
	return wording.MetricSeries(s.Name, s.Query, s.Value)
}

func (s Series) key() string { return strconv.Quote(s.Query) + keyOf(s.Value) }
