package analysis

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

func (p *trendPage) metrics() []ui.Field { return p.fields("metric", metricLabel, p.Asked.Metrics) }

// nextMetric is a blank metric after the last: choosing something in it adds one.
func (p *trendPage) nextMetric() ui.Field {
	add := message.New("Add a metric")
	f := p.Field("metric", add, "", add)
	f.Index = len(p.Asked.Metrics)
	return f
}

// counted joins the queries of all the series with or.
func (p *trendPage) counted() string {
	return anyOf(anyOf(p.Asked.Queries...), p.Names.queryBehind(p.Asked.Metrics...))
}

func isMetric(series service.Series) bool { return series.Form != "" }

// digitsOfMetrics says how each metric of a trend is written. The series of one split share that.
func digitsOfMetrics(r *service.TrendResult) map[string]ui.Digits {
	values, forms, digits := map[string][]service.Value{}, map[string]service.MetricForm{}, map[string]ui.Digits{}
	for _, series := range r.Series {
		if isMetric(series) {
			forms[series.Query] = series.Form
			for _, point := range slices.Concat(series.Points, series.Previous) {
				values[series.Query] = append(values[series.Query], point.Value)
			}
		}
	}
	for metric, form := range forms {
		digits[metric] = ui.DigitsFor(form, values[metric]...)
	}
	return digits
}

// seriesName words a metric as its menus do.
func seriesName(series service.Series) message.Message {
	if isMetric(series) {
		return wording.MetricSeries(series.Name, series.Query, series.Value)
	}
	return series.NameWords()
}

// unitOf is the same for series that can share an axis. Revenue beside a rate would flatten the rate.
func (t trend) unitOf(series service.Series) string {
	m, _ := query.ParseMetric(series.Query)
	switch measure, isMeasure := m.(query.Measure); {
	case !isMetric(series) && t.Measure != service.Users:
		return string(t.Measure)
	case !isMetric(series):
		return string(service.CountForm)
	case series.Form == service.CountForm, series.Form == service.ShareForm:
		return string(series.Form)
	case isMeasure:
		return "sum of " + measure.Amount
	default:
		return "metric " + series.Query
	}
}

// panels divides the series among charts, one for each unit. The result must have a series.
func (t trend) panels() (panels []trend) {
	var units []string
	for _, series := range t.Series {
		unit := t.unitOf(series)
		at := slices.Index(units, unit)
		if at < 0 {
			panel, result := t, *t.TrendResult
			result.Series, panel.TrendResult, at = nil, &result, len(panels)
			if at > 0 {
				panel.id += "-" + strconv.Itoa(at+1)
			}
			units, panels = append(units, unit), append(panels, panel)
		}
		panels[at].Series = append(panels[at].Series, series)
	}
	// The values of a split keep one order, and so one colour in every chart.
	place := func(series service.Series) int {
		return slices.IndexFunc(t.Series, func(other service.Series) bool { return wording.Value(other.Value).Equal(wording.Value(series.Value)) })
	}
	for _, panel := range panels[1:] {
		slices.SortStableFunc(panel.Series, func(a, b service.Series) int { return place(a) - place(b) })
	}
	return panels
}

// metricsTitle heads a chart that has a metric.
func (t trend) metricsTitle() message.Message {
	var names []message.Message
	for _, series := range t.Series {
		name := userCount
		switch {
		case isMetric(series) && len(names) == 0:
			name = wording.MetricTitle(series.Query)
		case isMetric(series):
			name = wording.Metric(series.Query)
		case len(names) > 0:
			name = message.Sense("in a list of metrics", "users")
		}
		if !slices.ContainsFunc(names, func(earlier message.Message) bool { return strings.EqualFold(earlier.String(), name.String()) }) {
			names = append(names, name)
		}
	}
	return message.Sense("metrics and unit", "%s, by %s", message.And(names), t.Unit.Noun())
}
