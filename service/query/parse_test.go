package query_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"rollcall/service/period"
	"rollcall/service/query"
)

func mustParse(t rapid.TB, text string) query.Expr {
	t.Helper()
	e, err := query.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

func TestTreesAndPositions(t *testing.T) {
	name := func(at query.At, text string) query.Expr { return query.Name{At: at, Name: text} }
	group := func(at query.At, op query.Operator, terms ...query.Expr) query.Expr {
		return query.Group{At: at, Operator: op, Terms: terms}
	}
	during := func(at query.At, x query.Expr, periodAt query.At, text string) query.Expr {
		return query.During{At: at, X: x, Period: query.Period{At: periodAt, Text: text}}
	}
	for text, want := range map[string]query.Expr{
		"a or b xor not c and d": group(1, query.Or, name(1, "a"),
			group(6, query.Xor, name(6, "b"), group(12, query.And, query.Not{At: 12, X: name(16, "c")}, name(22, "d")))),
		"not 签到【 today】": query.Not{At: 1, X: during(5, name(5, "签到"), 9, "today")},
		"(a or b)[ever]": during(1, group(2, query.Or, name(2, "a"), name(7, "b")), 10, query.Ever),
		`城市 not in (北京, "上 海")`: query.Match{
			At: 1, Dimension: "城市", Negated: true, Values: []query.Value{{At: 12, Text: "北京"}, {At: 16, Text: "上 海"}},
		},
		"weeks(a)[2026-12] < 3": query.Tally{
			At: 1, X: during(7, name(7, "a"), 10, "2026-12"), Unit: period.Weekly, Test: query.Test{Comparison: query.Below, N: 3},
		},
		"funnel(a, p:*)": query.Funnel{At: 1, Steps: []query.Expr{name(8, "a"), query.Family{At: 11, Prefix: "p:"}}, Window: 14},
		" id = 42":       query.IDRange{At: 2, From: 42, To: 42},
	} {
		if diff := cmp.Diff(want, mustParse(t, text)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

// These are the mistakes that a line of mistakes.txt cannot hold.
func TestUnprintableMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":           "invalid_query at 1: the query is empty",
		" \u3000\n":  "invalid_query at 1: the query is empty",
		"北\xff":      "invalid_query at 2: the query is not valid UTF-8",
		"vip\u200b ": `invalid_query at 4: expected "and", "or", "xor" or the end of the query, but found "\u200b"`,
	} {
		if got := outcome(text); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const maxLength, maxDepth = 16000, 40
	longest := strings.Repeat("北", maxLength)
	mustParse(t, longest)
	if got := outcome(longest + "京"); !strings.HasPrefix(got, "over_limit at 16001:") {
		t.Errorf("one character too many gives %.80s", got)
	}
	for open, closer := range map[string]string{"(": ")", "not ": "", "first(": ")", "days(": ") > 1", "funnel(a, ": ")"} {
		nested := func(depth int) string { return strings.Repeat(open, depth) + "a" + strings.Repeat(closer, depth) }
		mustParse(t, nested(maxDepth)+" or "+nested(maxDepth))
		if got := outcome(nested(maxDepth + 1)); !strings.HasPrefix(got, "over_limit") {
			t.Errorf("%q too deep gives %.80s", open, got)
		}
	}
}
