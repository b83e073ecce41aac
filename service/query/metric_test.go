package query_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/query"
)

func drawMetric(t *rapid.T, depth int) query.Metric {
	switch form := pick(t, "arithmetic", "negative", "users", "measure", "constant", "formula"); {
	case form == "arithmetic" && depth > 0:
		operation := pick(t, query.Plus, query.Minus, query.Times, query.Over)
		return query.Arithmetic{Operation: operation, Left: drawMetric(t, depth-1), Right: drawMetric(t, depth-1)}
	case form == "negative" && depth > 0:
		return query.Negative{X: drawMetric(t, depth-1)}
	case form == "users":
		return query.Users{X: drawTree(t, depth)}
	case form == "measure":
		return drawMeasure(t, depth)
	case form == "constant":
		return query.Constant{Value: amount.Millionths(rapid.Int64Min(0).Draw(t, "constant"))}
	default:
		return query.Formula{Name: texts.Draw(t, "formula")}
	}
}

func metricRoundTrip(t rapid.TB, m query.Metric) {
	t.Helper()
	parsed, err := query.ParseMetric(m.String())
	if err != nil {
		t.Fatalf("%s: %v", m, err)
	}
	if diff := cmp.Diff(m, parsed, anyPosition, sameAmount); diff != "" {
		t.Fatalf("%s parses to another tree:\n%s", m, diff)
	}
}

func TestPrintedMetricsParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for depth := range 5 {
			metricRoundTrip(t, drawMetric(t, depth))
		}
	})
}

func FuzzParseMetric(f *testing.F) {
	for _, c := range readCases(f, "metrics.txt") {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := query.ParseMetric(text)
		if err != nil {
			f := fault.From(err)
			if m != nil || f.Code != fault.InvalidQuery && f.Code != fault.OverLimit || f.Position < 1 || f.Position > len([]rune(text))+1 {
				t.Fatalf("ParseMetric(%q) = %v, %+v", text, m, *f)
			}
		} else if _, err := query.ParseMetric(m.String()); err == nil || fault.From(err).Code != fault.OverLimit {
			metricRoundTrip(t, m)
		}
	})
}

func TestMetricTreeAndPositions(t *testing.T) {
	got, err := query.ParseMetric("a-sum(b-c{p = v}, r)/2 - users(d)")
	filtered := query.Filtered{At: 7, Event: "b-c", Condition: query.Match{At: 11, Dimension: "p", Values: []query.Value{{At: 15, Text: "v"}}}}
	want := query.Arithmetic{At: 1, Operation: query.Minus,
		Left: query.Arithmetic{At: 1, Operation: query.Minus,
			Left: query.Formula{At: 1, Name: "a"},
			Right: query.Arithmetic{At: 3, Operation: query.Over,
				Left: query.Measure{At: 3, X: filtered, Amount: "r"}, Right: query.Constant{At: 22, Value: amount.Whole(2)}}},
		Right: query.Users{At: 26, X: query.Name{At: 32, Name: "d"}},
	}
	if diff := cmp.Diff(query.Metric(want), got, sameAmount); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if names := query.MetricNames(got); !slices.Equal(names, []string{"a", "b-c", "d"}) {
		t.Errorf("it names %q", names)
	}
}

func TestMetricLimits(t *testing.T) {
	for text, want := range map[string]string{
		" ":                        "invalid_query at 1: the metric is empty",
		"北\xff":                    "invalid_query at 2: the metric is not valid UTF-8",
		strings.Repeat("1+", 8001): "over_limit at 16001: the metric is longer",
		strings.Repeat("(", 41):    "over_limit at 41: the metric is nested",
		strings.Repeat("-", 41):    "over_limit at 41: the metric is nested",
		strings.Repeat("-", 39) + "times(a{b = c})": "over_limit at 47: the metric is nested",
	} {
		if got := metricOutcome(text); !strings.HasPrefix(got, want) {
			t.Errorf("%.50q gives %.80s, want %s", text, got, want)
		}
	}
}

func TestRenameInMetricChangesOnlyTheName(t *testing.T) {
	for _, c := range []struct{ text, from, to, want string }{
		{"arpu-arpu*2", "arpu", "人均", "人均-人均*2"},
		{"arpu / 2", "arpu", "per-user", `"per-user" / 2`},
		{"arpu / 2", "arpu", "2026", `"2026" / 2`},
		{"users(vip and a{vip = vip})  /sum(a, vip)", "vip", "best-ones", "users(best-ones and a{vip = vip})  /sum(a, vip)"},
		{"times(a{b = c}) + users(sum(a, a) > 1)", "a", "d", "times(d{b = c}) + users(sum(d, a) > 1)"},
	} {
		if got, err := query.RenameInMetric(c.text, c.from, c.to); got != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.text, got, err, c.want)
		}
	}
}
