package analysis

import (
	"rollcall/service/message"
	"rollcall/service/query"
)

// metricWords names a metric as its menus do. One that they cannot build stays as it was typed.
func metricWords(text string) message.Message {
	m, err := query.ParseMetric(text)
	if err != nil {
		return message.Text(text)
	}
	if quotient, ok := m.(query.Arithmetic); ok && quotient.Operation == query.Over && subjectOf(quotient.Left) != nil && subjectOf(quotient.Right) != nil {
		return message.Sense("metric", "%s ÷ %s", wordsOfMetric(quotient.Left), wordsOfMetric(quotient.Right))
	}
	return wordsOfMetric(m)
}

// metricTitle is metricWords at the start of a line. A name keeps its own letters there.
func metricTitle(text string) message.Message {
	words := metricWords(text)
	if words.IsText() {
		return words
	}
	return message.Capital(words)
}

func wordsOfMetric(m query.Metric) message.Message {
	switch m := m.(type) {
	case query.Formula:
		return message.Text(m.Name)
	case query.Users:
		if _, everyone := m.X.(query.All); everyone {
			return message.New("all users")
		}
		return message.Sense("metric", "users of %s", subjectName(m.X))
	case query.Measure:
		if m.Amount == "" {
			return message.Sense("metric", "times of %s", subjectName(m.X))
		}
		return message.Sense("metric", "sum of %s of %s", m.Amount, subjectName(m.X))
	default:
		return message.Text(m.String())
	}
}

func subjectName(x query.Expr) string {
	if name, ok := x.(query.Name); ok {
		return name.Name
	}
	return x.String()
}
