package builder_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/builder"
)

var kinds = builder.Kinds{
	"signin": service.EventKind, "add to cart": service.EventKind, "vip": service.TagKind,
	"city": service.DimensionKind, "active": service.AudienceKind,
}

var sayable = []string{
	"all", `"add to cart"`, "vip", "active[last 7d]", "page:*[ever]", "signin[last 12d]", "signin[last 2w]",
	"signin[2026-12-01T09]", "signin[2026-12..yesterday]", "first(signin)[2026-W49]", "days(signin[last 30d]) >= 3",
	"weeks(active) != 2", "streak(page:*[yesterday]) < 7", "city = 北京", `city not in (北京, "New York")`, "has(city)",
	"id in 0..4294967295", "id = 42",
}

var unsayable = []string{"funnel(signin, vip, 7d)", "first(signin, month)", "vip[today]", "unknown", `city = ""`, "city"}

func drawQuery(t *rapid.T, leaves, forms []string, depth int) string {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "term")
	}
	parts := strings.Split(rapid.SampledFrom(forms).Draw(t, "form"), "_")
	for i := range len(parts) - 1 {
		parts[i] += "(" + drawQuery(t, leaves, forms, depth-1) + ")"
	}
	return strings.Join(parts, "")
}

func hasTyped(row builder.Row) bool {
	return row.Verb == builder.Typed || slices.ContainsFunc(row.Rows, hasTyped)
}

func TestMenusGiveBackTheSameQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		leaves, forms := sayable, []string{"not _", "_ and _", "_ or _ or _", "_ xor _"}
		anything := rapid.Bool().Draw(t, "anything")
		if anything {
			leaves, forms = append(unsayable, leaves...), append(forms, "_[today]", "first(_)", "days(_) > 1", "streak(_) = 2")
		}
		x, err := query.Parse(drawQuery(t, leaves, forms, 3))
		if err != nil {
			t.Fatal(err)
		}
		menus := builder.Read(x.String(), kinds)
		if got, err := menus.Query(); err != nil || got != x.String() {
			t.Fatalf("%s comes back as %s, %v", x, got, err)
		}
		if !anything && hasTyped(menus) {
			t.Fatalf("part of %s is left as text: %+v", x, menus)
		}
	})
}
