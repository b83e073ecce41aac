package query_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/query"
)

type textCase struct {
	line        int
	input, want string
}

// readCases reads a file in which each query is followed by an indented line of what it gives.
func readCases(t testing.TB, name string) []textCase {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var cases []textCase
	for i, line := range strings.Split(string(data), "\n") {
		if want, indented := strings.CutPrefix(line, "\t"); indented {
			cases[len(cases)-1].want = want
		} else if line != "" && !strings.HasPrefix(line, "#") {
			cases = append(cases, textCase{i + 1, line, line})
		}
	}
	return cases
}

func outcome(text string) string { return described(query.Parse(text)) }

func metricOutcome(text string) string { return described(query.ParseMetric(text)) }

func described(e fmt.Stringer, err error) string {
	if err != nil {
		f := fault.From(err)
		return fmt.Sprintf("%s at %d: %s", f.Code, f.Position, f.Message)
	}
	return e.String()
}

func TestCases(t *testing.T) {
	for name, outcome := range map[string]func(string) string{"valid.txt": outcome, "mistakes.txt": outcome, "metrics.txt": metricOutcome} {
		for _, c := range readCases(t, name) {
			if got := outcome(c.input); got != c.want {
				t.Errorf("%s:%d: %s\n got: %s\nwant: %s", name, c.line, c.input, got, c.want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range append(readCases(f, "valid.txt"), readCases(f, "mistakes.txt")...) {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length := len([]rune(text))
		e, err := query.Parse(text)
		if err != nil {
			f := fault.From(err)
			if e != nil || f.Code != fault.InvalidQuery && f.Code != fault.OverLimit || f.Position < 1 || f.Position > length+1 {
				t.Fatalf("Parse(%q) = %v, %+v", text, e, *f)
			}
			return
		}
		query.Walk(e, func(node query.Expr) bool {
			if node.Position() < 1 || node.Position() > length {
				t.Fatalf("%s is at %d in %q", node, node.Position(), text)
			}
			return true
		})
		// The printer's spaces and parentheses can take a query that was at a limit past it.
		if _, err := query.Parse(e.String()); err == nil || fault.From(err).Code != fault.OverLimit {
			roundTrip(t, e)
		}
	})
}
