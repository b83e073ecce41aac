package likely_test

import (
	"strings"
	"testing"

	"rollcall/internal/likely"
)

func TestRevenueIsWhatWasPaid(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		event, amounts string
		want           int
	}{
		{"下单", "优惠金额 订单金额 实付金额", 2},
		{"order", "price tax_amount total", 2},
		{"order", "number_of_cds dollar_value", 1},
		{"order", "unpaid quantity", -1},
		{"退款", "金额", -1},
		{"Product Viewed", "price", -1},
	} {
		if got := likely.Revenue(c.event, strings.Fields(c.amounts)); got != c.want {
			t.Errorf("of %s's %s it is %d, want %d", c.event, c.amounts, got, c.want)
		}
	}
}
