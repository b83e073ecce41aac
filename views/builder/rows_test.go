package builder_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/service"
	"rollcall/views/builder"
)

var kinds = builder.Kinds{
	"signin": service.EventKind, "add to cart": service.EventKind, "vip": service.TagKind, "city": service.DimensionKind,
}

func TestRowsAndQueriesConvertBothWays(t *testing.T) {
	for text, want := range map[string]builder.Rows{
		"all":                            nil,
		`"add to cart"`:                  {{Verb: builder.Did, Name: "add to cart"}},
		"not signin[last 7d]":            {{Verb: builder.DidNot, Name: "signin", Period: "last 7d"}},
		"first(signin)[2026-12]":         {{Verb: builder.FirstDid, Name: "signin", Period: "2026-12"}},
		"vip and city = 北京":              {{Verb: builder.Has, Name: "vip"}, {Verb: builder.Is, Name: "city", Value: "北京"}},
		`not vip and city != "New York"`: {{Verb: builder.Lacks, Name: "vip"}, {Verb: builder.IsNot, Name: "city", Value: "New York"}},
	} {
		rows, ok := builder.Read(text, kinds)
		if diff := cmp.Diff(want, rows); !ok || diff != "" {
			t.Errorf("Read(%q) is %v (-want +got):\n%s", text, ok, diff)
		}
		if got, err := want.Query(); err != nil || got != text {
			t.Errorf("the rows of %q give %q, %v", text, got, err)
		}
	}
}

// Rows that said nearly the same would change the question at the next submit.
func TestQueriesThatRowsCannotSay(t *testing.T) {
	for _, text := range []string{
		"signin or vip", "signin and (vip xor signin)", "not (signin and vip)", "not not vip", "not city = 北京",
		"(not signin)[today]", "not first(signin)", "first(signin, month)", "city in (北京, 上海)", "vip[today]",
		"days(signin) >= 3", "city", "unknown", "signin and",
	} {
		if rows, ok := builder.Read(text, kinds); ok {
			t.Errorf("Read(%q) gives %+v", text, rows)
		}
	}
}
