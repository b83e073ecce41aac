package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/period"
)

// Quote writes text so that it stands for itself as a name, a dimension or a
// value, in double quotes only if one of those needs them.
func Quote(text string) string {
	if word := strings.ToLower(text); reserved(word) || word == "id" {
		return strconv.Quote(text)
	}
	return quoteUnlessWord(text)
}

// quoteUnlessWord serves the places where no keyword can stand.
func quoteUnlessWord(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !inWord(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

// How tightly each form binds. A part needs parentheses where its place asks for more.
const (
	bindsOr = iota
	bindsXor
	bindsAnd
	bindsNot // also the forms that end in a value, a number or a period
	bindsWhole
)

func binding(e Expr) int {
	switch e := e.(type) {
	case Group:
		return slices.Index(operators[:], e.Operator)
	case Not, Match, IDRange, During, Tally, Streak, Threshold:
		return bindsNot
	default:
		return bindsWhole
	}
}

func operand(e Expr, atLeast int) string {
	if binding(e) < atLeast {
		return "(" + e.String() + ")"
	}
	return e.String()
}

func list[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

func (All) String() string { return "all" }

func (n Name) String() string { return Quote(n.Name) }

func (f Family) String() string { return quoteUnlessWord(f.Prefix) + "*" }

func (m Match) String() string {
	is, in := " = ", " in ("
	if m.Negated {
		is, in = " != ", " not in ("
	}
	if len(m.Values) == 1 {
		return Quote(m.Dimension) + is + m.Values[0].String()
	}
	return Quote(m.Dimension) + in + list(m.Values, ", ", Value.String) + ")"
}

func (v Value) String() string { return quoteUnlessWord(v.Text) }

func (h Has) String() string { return "has(" + quoteUnlessWord(h.Dimension) + ")" }

func (r IDRange) String() string {
	if r.From == r.To {
		return fmt.Sprintf("id = %d", r.From)
	}
	return fmt.Sprintf("id in %d..%d", r.From, r.To)
}

func (n Not) String() string { return "not " + operand(n.X, bindsNot) }

func (g Group) String() string {
	tighter := binding(g) + 1
	return list(g.Terms, " "+string(g.Operator)+" ", func(term Expr) string { return operand(term, tighter) })
}

func (p Period) String() string { return p.Text }

func (d During) String() string { return operand(d.X, bindsWhole) + "[" + d.Period.Text + "]" }

func (f First) String() string {
	if f.Unit == period.Daily {
		return fmt.Sprintf("first(%s)", f.X)
	}
	return fmt.Sprintf("first(%s, %s)", f.X, f.Unit)
}

func (t Test) String() string { return fmt.Sprintf("%s %d", t.Comparison, t.N) }

func (t Tally) String() string { return fmt.Sprintf("%s(%s) %s", t.Unit.Plural(), t.X, t.Test) }

func (s Streak) String() string { return fmt.Sprintf("streak(%s) %s", s.X, s.Test) }

func (f Funnel) String() string {
	return fmt.Sprintf("funnel(%s, %dd)", list(f.Steps, ", ", Expr.String), f.Window)
}

func (f Filtered) String() string { return Quote(f.Event) + "{" + f.Condition.String() + "}" }

func (m Measure) String() string {
	if m.Amount == "" {
		return "times(" + m.X.String() + ")"
	}
	return "sum(" + m.X.String() + ", " + Quote(m.Amount) + ")"
}

func (t Threshold) String() string {
	return t.Measure.String() + " " + string(t.Comparison) + " " + t.N.String()
}
