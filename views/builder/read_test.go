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

var catalog = builder.Catalog{
	"signin": {Kind: service.EventKind}, "add to cart": {Kind: service.EventKind}, "vip": {Kind: service.TagKind},
	"city": {Kind: service.DimensionKind}, "active": {Kind: service.AudienceKind},
	"order": {Kind: service.EventKind, Times: true, Amounts: &service.NameList{"net pay", "revenue"}, Properties: &service.NameList{"platform", "version"}},
	"view":  {Kind: service.EventKind, Times: true, Properties: &service.NameList{"platform"}},
}

var sayable = []string{
	"all", `"add to cart"`, "vip", "active[last 7d]", "page:*[ever]", "signin[last 12d]", "signin[last 2w]",
	"signin[2026-12-01T09]", "signin[2026-12..yesterday]", "first(signin)[2026-W49]", "days(signin[last 30d]) >= 3",
	"weeks(active) != 2", "streak(page:*[yesterday]) < 7", "city = 北京", `city not in (北京, "New York")`, "has(city)",
	"id in 0..4294967295", "id = 42", "times(order[last 30d]) >= 3", `sum(order{platform = ios}, "net pay") < -19.9`,
	"order{platform not in (ios, web) and not has(version) and not version = 5}[today]", "first(order{has(platform)})", "days(view{platform = ios}) > 1",
}

var unsayable = []string{
	"funnel(signin, vip, 7d)", "after(signin, not order, 0..6d)[last 30d]", `sample(2.5%, "春 节")`, "first(signin, month)", "vip[today]", "unknown", `city = ""`, "city",
	"times(signin) > 1", "sum(view, revenue) > 1", "signin{platform = ios}", "order{platform = ios or version = 5}", "order{city = 北京}",
	"order{platform = ios and (version = 5 xor not (has(a) and has(b)))}", "order{platform = ios and (version = 5 and has(platform))}", "(times(order) > 1)[today]",
}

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
		menus := builder.Read(x.String(), catalog)
		if got, err := menus.Query(); err != nil || got != x.String() {
			t.Fatalf("%s comes back as %s, %v", x, got, err)
		}
		if !anything && hasTyped(menus) {
			t.Fatalf("part of %s is left as text: %+v", x, menus)
		}
	})
}
