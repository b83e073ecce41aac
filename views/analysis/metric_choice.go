package analysis

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// metricChoice is a metric as its menus hold it. A metric that is no quotient has a blank divisor.
type metricChoice struct{ dividend, divisor operand }

// operand is one side of a metricChoice.
type operand struct {
	// metric is any text, without the filter.
	metric string
	// filter is what stands in the braces of the operand's one event.
	filter string
}

func choiceOf(text string) metricChoice {
	m, err := query.ParseMetric(text)
	if err != nil {
		return metricChoice{dividend: operand{metric: strings.TrimSpace(text)}}
	}
	if quotient, ok := m.(query.Arithmetic); ok && quotient.Operation == query.Over {
		return metricChoice{operandOf(quotient.Left), operandOf(quotient.Right)}
	}
	return metricChoice{dividend: operandOf(m)}
}

func operandOf(m query.Metric) operand {
	if filtered, ok := wording.MetricSubject(m).(query.Filtered); ok {
		return operand{withSubject(m, query.Name{Name: filtered.Event}).String(), filtered.Condition.String()}
	}
	return operand{metric: m.String()}
}

// withSubject gives another query to a metric that has one.
func withSubject(m query.Metric, x query.Expr) query.Metric {
	if measure, ok := m.(query.Measure); ok {
		return query.Measure{X: x, Amount: measure.Amount}
	}
	return query.Users{X: x}
}

// event is the one name that an operand is about, which a filter could follow. It is blank if there is none.
func (o operand) event() string {
	m, _ := query.ParseMetric(o.metric)
	name, _ := wording.MetricSubject(m).(query.Name)
	return name.Name
}

// typedCondition prints as it was typed, so that the analysis can point to a mistake in it.
type typedCondition struct {
	query.At
	text string
}

func (c typedCondition) String() string { return c.text }

func (o operand) String() string {
	if o.filter == "" || o.event() == "" {
		return o.metric
	}
	m, _ := query.ParseMetric(o.metric) // it has an event
	return withSubject(m, query.Filtered{Event: o.event(), Condition: typedCondition{text: o.filter}}).String()
}

// after drops a filter that was chosen for an earlier operand's event, which this one's may not take.
func (o operand) after(earlier operand) operand {
	if o.filter == earlier.filter && o.event() != earlier.event() {
		o.filter = ""
	}
	return o
}

func (c metricChoice) String() string {
	dividend, divisor := c.dividend.String(), c.divisor.String()
	if dividend == "" || divisor == "" {
		return dividend
	}
	left, leftErr := query.ParseMetric(dividend)
	right, rightErr := query.ParseMetric(divisor)
	if leftErr != nil || rightErr != nil {
		return dividend + " / " + divisor
	}
	return query.Arithmetic{Operation: query.Over, Left: left, Right: right}.String()
}

// The menus of a metric send parameters such as metric.0.of: the name and the index of its field, and one of these.
const (
	dividendPart = "of"
	divisorPart  = "per"
	filterSuffix = "-only"
	// shownPart is the text that the page had, by which an edit of the text is told from one of the menus.
	shownPart = "was"
)

// mostMetricFields bounds the index in the parameter of a menu.
const mostMetricFields = 100

func menuParam(f ui.Field, part string) string {
	return f.Name + "." + strconv.Itoa(f.Index) + "." + part
}

// ReadMetricMenus takes the parameters of the menus of [MetricControl] out of a form's, and gives their fields the metrics that they
// build. A text that was edited wins over its menus. It reports whether any field of those names had menus.
func ReadMetricMenus(params url.Values, names ...string) (found bool) {
	sent := maps.Clone(params)
	for param := range sent {
		parts := strings.Split(param, ".")
		if len(parts) != 3 || !slices.Contains(names, parts[0]) {
			continue
		}
		index, err := strconv.Atoi(parts[1])
		if err != nil || index < 0 || index >= mostMetricFields {
			continue
		}
		f := ui.Field{Name: parts[0], Index: index}
		if index < len(sent[f.Name]) {
			f.Value = sent[f.Name][index]
		}
		texts := slices.Concat(params[f.Name], make([]string, max(0, index+1-len(params[f.Name]))))
		texts[index] = builtMetric(f, sent)
		params[f.Name], found = texts, true
		params.Del(param)
	}
	return found
}

func builtMetric(f ui.Field, sent url.Values) string {
	read := func(part string) operand {
		return operand{strings.TrimSpace(sent.Get(menuParam(f, part))), strings.TrimSpace(sent.Get(menuParam(f, part+filterSuffix)))}
	}
	shown := choiceOf(sent.Get(menuParam(f, shownPart)))
	chosen := metricChoice{read(dividendPart).after(shown.dividend), read(divisorPart).after(shown.divisor)}
	if choiceOf(f.Value) != shown || chosen == shown {
		return f.Value
	}
	return chosen.String()
}
