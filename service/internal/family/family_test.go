package family_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/service/internal/family"
)

func series(format string, from, to int) string {
	var keys []string
	for n := from; n <= to; n++ {
		keys = append(keys, fmt.Sprintf(format, n))
	}
	return strings.Join(keys, " ") + " "
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ keys, want string }{
		{"sign:2026-12-01 sign:2026-12-25 reg:2026-12-25 sign:total", "reg:<yyyy-MM-dd> sign:<yyyy-MM-dd> sign:total"},
		{"app:v2:{a}:20261201 app:v2:{b}:20261201", "app:v2:{a}:<yyyyMMdd> app:v2:{b}:<yyyyMMdd>"},
		{"dau:20261201 dau:202612 dau:0 dau261201 dau261202", "dau:<name> dau:<yyyyMM> dau:<yyyyMMdd> dau<yyMMdd>"},
		{"a:2026-1-5 a:2026-12-25 b:2026:12:01 c/2026/12/01", "a:<yyyy-M-d> b:<yyyy:MM:dd> c/<yyyy/MM/dd>"},
		{"a:01-12-2026 a:25-12-2026 b:12/01/2026 b:12/25/2026", "a:<dd-MM-yyyy> b:<MM/dd/yyyy>"},
		{"a:2026120109 b:2026-12-01:09 b:2026-12-01:10 c:2026-12-01T23", "a:<yyyyMMddHH> b:<yyyy-MM-dd>:<HH> c:<yyyy-MM-dd>T<HH>"},
		{series("a:2026-12-01:%d", 0, 30), "a:<yyyy-MM-dd>:<segment>"},
		{"vip_users coupon:618 promo:2026 city:北京 city:上海 uv:home uv:7", "city:<name> coupon:618 promo:2026 uv:<name> vip_users"},
		{series("sign:%d:202612", 1, 3000) + series("y:%d:2026", 1, 3000), "sign:<user>:<yyyyMM> y:<user>:<yyyy>"},
		{"sign:ann:2026-12 sign:bob:2026-12", "sign:<user>:<yyyy-MM>"},
		{series("user:%d", 201000, 203000), "user:<name>"},
		{"s:123e4567-e89b-12d3-a456-426614174000:cart", "s:<name>:cart"},
		{"a\xff<b>\n", "a<xFF><x3C>b<x3E><x0A>"},
		{
			"trackist_a:1_2026-12-25 trackist_a_W2026-2 trackist_a_2026-1 trackist_a_2026-1-5-0 bitmapist_b_u trackist_bitop_AND_x",
			"bitmapist_b_u trackist_a:1_<yyyy-M-d> trackist_a_<yyyy-M-d-H> trackist_a_<yyyy-M> trackist_a_W<yyyy-w> trackist_bitop_<name>",
		},
	} {
		g := family.New()
		for key := range strings.SplitSeq(strings.Trim(c.keys, " "), " ") {
			g.Add(key)
		}
		var got []string
		for _, f := range g.Families() {
			got = append(got, f.Pattern)
		}
		if diff := cmp.Diff(strings.Fields(c.want), got); diff != "" {
			t.Errorf("%.60q: %s", c.keys, diff)
		}
	}
}

func TestAFloodOfKeysMakesFewGroupsAndHidesNothing(t *testing.T) {
	t.Parallel()
	g, dice := family.New(), rand.New(rand.NewPCG(1, 2))
	counts := map[family.Group]int64{}
	for range 50_000 {
		word := make([]byte, 9)
		for i := range word {
			word[i] = byte('a' + dice.IntN(26))
		}
		for _, format := range []string{"%s", "app:session:%s", "cache_%s", "app:%s:cart"} {
			counts[g.Add(fmt.Sprintf(format, word))]++
		}
	}
	counts[g.Add("daily:2026-12-01")]++
	got := map[string]int64{}
	for _, f := range g.Families() {
		for _, group := range f.Groups {
			got[f.Pattern] += counts[group]
		}
	}
	if got["daily:<yyyy-MM-dd>"] != 1 || got["cache_<name>"] != 50_000 || got["app:<name>:cart"] != 50_000 || len(got) > 6 || len(counts) > 3000 {
		t.Errorf("%d groups in the families %v", len(counts), got)
	}
}

func BenchmarkAdd(b *testing.B) {
	keys := strings.Fields(series("user:%d:profile", 1, 1000) + series("sign:2026-12-01:%d", 1, 1000))
	g := family.New()
	for i := 0; b.Loop(); i++ {
		g.Add(keys[i%len(keys)])
	}
}
