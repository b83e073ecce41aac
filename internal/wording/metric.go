package wording

import (
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Metric names a metric as its menus do. One that they cannot build stays as it was typed.
func Metric(text string) message.Message {
	m, err := query.ParseMetric(text)
	if err != nil {
		return message.Text(text)
	}
	if quotient, ok := m.(query.Arithmetic); ok && quotient.Operation == query.Over && MetricSubject(quotient.Left) != nil && MetricSubject(quotient.Right) != nil {
		return message.Sense("metric", "%s ÷ %s", ParsedMetric(quotient.Left), ParsedMetric(quotient.Right))
	}
	return ParsedMetric(m)
}

// MetricTitle is Metric at the start of a line. A name keeps its own letters there.
func MetricTitle(text string) message.Message {
	words := Metric(text)
	if words.IsText() {
		return words
	}
	return message.Capital(words)
}

// ParsedMetric names one measure or formula as its menu does.
func ParsedMetric(m query.Metric) message.Message {
	switch m := m.(type) {
	case query.Formula:
		return message.Text(m.Name)
	case query.Users:
		if _, everyone := m.X.(query.All); everyone {
			return message.New("all users")
		}
		if first, ok := m.X.(query.First); ok && first.Unit == period.Daily {
			return message.Sense("metric", "first-time users of %s", QueryName(first.X))
		}
		return message.Sense("metric", "users of %s", QueryName(m.X))
	case query.Measure:
		if m.Amount == "" {
			return message.Sense("metric", "times of %s", QueryName(m.X))
		}
		return message.Sense("metric", "sum of %s of %s", m.Amount, QueryName(m.X))
	default:
		return message.Text(m.String())
	}
}

// QueryName is a query as it is printed, but a single name without its quotes.
func QueryName(x query.Expr) string {
	if name, ok := x.(query.Name); ok {
		return name.Name
	}
	return x.String()
}

// MetricSubject is the query inside users(), times() or sum(). It is nil for any other metric.
func MetricSubject(m query.Metric) query.Expr {
	switch m := m.(type) {
	case query.Users:
		return m.X
	case query.Measure:
		return m.X
	default:
		return nil
	}
}

// MetricSeries names a series of a metric as the menus do. name is what the result calls it: the metric, the value of
// its split, or both.
func MetricSeries(name, metric string, value *string) message.Message {
	switch name {
	case Value(value).String():
		return Value(value)
	case metric:
		return MetricTitle(metric)
	}
	return message.Sense("query and value", "%s: %s", MetricTitle(metric), Value(value))
}
