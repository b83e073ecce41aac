package query_test

import (
	"slices"
	"testing"

	"rollcall/service/query"
)

func TestWalk(t *testing.T) {
	e := mustParse(t, "not a[today] and first(b) or days(c) > 1 or streak(d) > 1 or funnel(e, f) or (g xor h) or i")
	var names []string
	query.Walk(e, func(node query.Expr) bool {
		if name, ok := node.(query.Name); ok {
			names = append(names, name.Name)
		}
		return node.String() != "g xor h"
	})
	if want := []string{"a", "b", "c", "d", "e", "f", "i"}; !slices.Equal(names, want) {
		t.Errorf("visited %v, want %v", names, want)
	}
}

func TestJoin(t *testing.T) {
	if got := query.Join(query.And, nil, nil); got != nil {
		t.Errorf("no terms give %v", got)
	}
	if got := query.Join(query.And, nil, query.All{}); got != (query.All{}) {
		t.Errorf("one term gives %#v", got)
	}
	got := query.Join(query.And, mustParse(t, "a and (b and c)"), nil, mustParse(t, "d or e"))
	if want := "a and b and c and (d or e)"; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHolds(t *testing.T) {
	for comparison, want := range map[query.Comparison][3]bool{
		query.Equal: {false, true, false}, query.NotEqual: {true, false, true},
		query.Below: {true, false, false}, query.AtMost: {true, true, false},
		query.Above: {false, false, true}, query.AtLeast: {false, true, true},
	} {
		test := query.Test{Comparison: comparison, N: 3}
		if got := [3]bool{test.Holds(2), test.Holds(3), test.Holds(4)}; got != want {
			t.Errorf("2, 3 and 4 %s give %v, want %v", test, got, want)
		}
	}
}
