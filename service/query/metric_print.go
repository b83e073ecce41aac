package query

import (
	"strconv"
	"strings"
)

// How tightly each form of a metric binds.
const (
	bindsSum = iota
	bindsProduct
	bindsFactor
)

func metricBinding(m Metric) int {
	switch a, ok := m.(Arithmetic); {
	case !ok:
		return bindsFactor
	case a.Operation == Plus, a.Operation == Minus:
		return bindsSum
	default:
		return bindsProduct
	}
}

func metricOperand(m Metric, atLeast int) string {
	if metricBinding(m) < atLeast {
		return "(" + m.String() + ")"
	}
	return m.String()
}

func (u Users) String() string { return "users(" + u.X.String() + ")" }

func (c Constant) String() string { return c.Value.String() }

// String quotes a name that would be read as arithmetic or as a number.
func (f Formula) String() string {
	if strings.ContainsAny(f.Name, "-/") || numeral.MatchString(strings.Map(narrow, f.Name)) {
		return strconv.QuoteToGraphic(f.Name)
	}
	return Quote(f.Name)
}

func (n Negative) String() string { return "-" + metricOperand(n.X, bindsFactor) }

func (a Arithmetic) String() string {
	binds := metricBinding(a)
	return metricOperand(a.Left, binds) + " " + string(a.Operation) + " " + metricOperand(a.Right, binds+1)
}
