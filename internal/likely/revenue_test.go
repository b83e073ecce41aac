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
		{"order", "is_paid amount", 1},
		{"order", "unit_price quantity", -1},
		{"ride", "tax taxi_fare_amount", 1},
		{"下单", "未支付金额 订单金额 支付金额", 2},
		{"下单", "税额 含税金额", 1},
		{"下单", "折扣金额 折扣后金额", 1},
		{"退款", "金额", -1},
		{"Product Viewed", "price", -1},
	} {
		if got := likely.Revenue(c.event, strings.Fields(c.amounts)); got != c.want {
			t.Errorf("of %s's %s it is %d, want %d", c.event, c.amounts, got, c.want)
		}
	}
}
