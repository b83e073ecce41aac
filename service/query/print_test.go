package query_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"rollcall/service/amount"
	"rollcall/service/period"
	"rollcall/service/query"
)

var (
	anyPosition = cmp.Comparer(func(_, _ query.At) bool { return true })
	sameAmount  = cmp.Comparer(func(a, b amount.Amount) bool { return a == b })
)

func roundTrip(t rapid.TB, e query.Expr) {
	t.Helper()
	parsed, err := query.Parse(e.String())
	if err != nil {
		t.Fatalf("%s: %v", e, err)
	}
	if diff := cmp.Diff(e, parsed, anyPosition, sameAmount); diff != "" {
		t.Fatalf("%s parses to another tree:\n%s", e, diff)
	}
}

var texts = rapid.OneOf(
	rapid.SampledFrom([]string{
		"signin", "北京", "page:/docs", "New York", "all", "ALL", "not", "And", "or", "xor", "id", "ID", "İd", "in",
		"first", "days", "has", "funnel", "times", "sum", "users", "a-b", "1.5", "１２", "week", "14d", "7", "1..5", "..", "-", "ａｎｄ", "हिन्दी",
	}),
	rapid.StringOf(rapid.RuneFrom([]rune("aé北 \u3000\t\n\x00\\\"“”＂＼'()（）{}｛｝+×/[]【】,，、*＊=＝:：.。-\uFFFD😀"))),
	rapid.String(),
)

func drawTree(t *rapid.T, depth int) query.Expr {
	text := func() string { return texts.Draw(t, "text") }
	child := func() query.Expr { return drawTree(t, depth-1) }
	children := func() []query.Expr {
		terms := make([]query.Expr, rapid.IntRange(2, 3).Draw(t, "terms"))
		for i := range terms {
			terms[i] = child()
		}
		return terms
	}
	unit := func() period.Unit { return pick(t, period.Daily, period.Weekly, period.Monthly) }
	test := func() query.Test {
		return query.Test{
			Comparison: pick(t, query.Equal, query.NotEqual, query.Below, query.AtMost, query.Above, query.AtLeast),
			N:          rapid.IntRange(0, 100000).Draw(t, "n"),
		}
	}
	if depth > 0 {
		switch pick(t, "group", "not", "during", "leaf", "first", "tally", "streak", "funnel", "threshold", "after") {
		case "after":
			a, b := rapid.IntRange(0, 365).Draw(t, "offset"), rapid.IntRange(0, 365).Draw(t, "offset")
			return query.After{Start: child(), X: child(), From: min(a, b), To: max(a, b), Unit: unit()}
		case "threshold":
			n := amount.Millionths(rapid.Int64().Draw(t, "n"))
			return query.Threshold{Measure: drawMeasure(t, depth-1), Comparison: test().Comparison, N: n}
		case "group":
			return query.Group{Operator: pick(t, query.And, query.Xor, query.Or), Terms: children()}
		case "not":
			return query.Not{X: child()}
		case "during":
			when := pick(t, query.Ever, "today", "last 7d", "2026-W49", "2026-12", "2026-12-01T09", "2026-12-01..today-1w")
			return query.During{X: child(), Period: query.Period{Text: when}}
		case "first":
			return query.First{X: child(), Unit: unit()}
		case "tally":
			return query.Tally{X: child(), Unit: unit(), Test: test()}
		case "streak":
			return query.Streak{X: child(), Test: test()}
		case "funnel":
			return query.Funnel{Steps: children(), Window: rapid.IntRange(0, 365).Draw(t, "window")}
		}
	}
	switch pick(t, "name", "match", "family", "has", "ids", "all", "filtered", "sample") {
	case "sample":
		return query.Sample{Share: query.Percent(rapid.IntRange(0, 100_00).Draw(t, "share")), Salt: text()}
	case "filtered":
		return query.Filtered{Event: text(), Condition: drawCondition(t, depth)}
	case "name":
		return query.Name{Name: text()}
	case "match":
		return drawMatch(t)
	case "family":
		return query.Family{Prefix: texts.Filter(func(s string) bool { return s != "" }).Draw(t, "prefix")}
	case "has":
		return query.Has{Dimension: text()}
	case "ids":
		a, b := rapid.Uint32().Draw(t, "id"), rapid.Uint32().Draw(t, "id")
		return query.IDRange{From: min(a, b), To: max(a, b)}
	default:
		return query.All{}
	}
}

func drawMatch(t *rapid.T) query.Expr {
	values := make([]query.Value, rapid.IntRange(1, 3).Draw(t, "values"))
	for i := range values {
		values[i].Text = texts.Draw(t, "value")
	}
	return query.Match{Dimension: texts.Draw(t, "dimension"), Values: values, Negated: pick(t, false, true)}
}

func drawCondition(t *rapid.T, depth int) query.Expr {
	switch form := pick(t, "match", "has", "group", "not"); {
	case form == "group" && depth > 0:
		terms := []query.Expr{drawCondition(t, depth-1), drawCondition(t, depth-1)}
		return query.Group{Operator: pick(t, query.And, query.Xor, query.Or), Terms: terms}
	case form == "not" && depth > 0:
		return query.Not{X: drawCondition(t, depth-1)}
	case form == "has":
		return query.Has{Dimension: texts.Draw(t, "property")}
	default:
		return drawMatch(t)
	}
}

func drawMeasure(t *rapid.T, depth int) query.Measure {
	event := texts.Draw(t, "event")
	x := pick[query.Expr](t, query.Name{Name: event}, query.Filtered{Event: event, Condition: drawCondition(t, depth)})
	return query.Measure{
		X:      pick[query.Expr](t, x, query.During{X: x, Period: query.Period{Text: "last 7d"}}),
		Amount: pick(t, "", texts.Draw(t, "amount")),
	}
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func TestPrintedTreesParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for depth := range 5 {
			roundTrip(t, drawTree(t, depth))
		}
	})
}

func TestQuotedTextStandsAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		quoted := query.Quote(text)
		want := query.Join(query.And, query.Name{Name: text}, query.Match{Dimension: text, Values: []query.Value{{Text: text}}})
		if diff := cmp.Diff(want, mustParse(t, quoted+" and "+quoted+" = "+quoted), anyPosition); diff != "" {
			t.Fatal(diff)
		}
	})
}
