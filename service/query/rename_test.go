package query_test

import (
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/query"
)

func TestRenameChangesOnlyTheName(t *testing.T) {
	for _, c := range []struct{ text, from, to, want string }{
		{"vip  AND (vip[last 7d]\n or vips)", "vip", "gold", "gold  AND (gold[last 7d]\n or vips)"},
		{`plan = vip and vip* and "vip x" and has(vip) and vip`, "vip", "gold", `plan = vip and vip* and "vip x" and has(vip) and gold`},
		{"城市 = 活跃 and （“活跃”【today】）", "活跃", "常客", "城市 = 活跃 and （常客【today】）"},
		{`days("a\"b") >= 2`, `a"b`, "c", "days(c) >= 2"},
		{"first(vip)", "vip", `best "ones"`, `first("best \"ones\"")`},
		{"vip or signin", "vip", "AND", `"AND" or signin`},
		{`not"my vip"and signin`, "my vip", "gold", `not"gold"and signin`},
		{"funnel(signin, order, vip)", "vip", "7d", `funnel(signin, order, "7d")`},
		{"signin", "vip", "gold", "signin"},
	} {
		if got, err := query.Rename(c.text, c.from, c.to); got != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.text, got, err, c.want)
		}
	}
}

func TestRenameKeepsToTheLimitOnLength(t *testing.T) {
	_, err := query.Rename("a"+strings.Repeat(" or a", 3000), "a", "ab")
	if err == nil || fault.From(err).Code != fault.OverLimit {
		t.Errorf("got the error %v, want one for the length", err)
	}
}
