package likely

import (
	"regexp"
	"slices"

	"rollcall/service"
)

// The names of money and of an order's fate. Among amounts that may be revenue, what was really paid comes before a total, and that before a price.
var (
	income = []*regexp.Regexp{
		regexp.MustCompile(`(?i)revenue|paid|gmv|实付|实收|收入|营收|销售额|支付金额`),
		regexp.MustCompile(`(?i)amount|dollar|^((order|grand)[-_ ]?)?(total|value)$|金额|总价`),
		regexp.MustCompile(`(?i)price`),
	}
	// notIncome matches the events and amounts whose money is something else.
	notIncome = regexp.MustCompile(`(?i)refund|discount([^e]|$)|coupon|tax([^i]|$)|shipping|cost|cart|view|withdraw|unpaid|unit[-_ ]?price|^(is|has)[-_ ]|` +
		`退|(优惠|折扣)([^后]|$)|^税|税[费额]|运费|成本|购物车|加购|浏览|提现|是否|[未待]支?付`)

	// Status matches a column or a property that says what became of an order, and Unpaid those of its values that bring no money.
	Status = regexp.MustCompile(`(?i)^(status|(order|pay|payment|trade|financial)[-_ ]?(status|state)|(订单|支付|付款|交易)?状态)$`)
	Unpaid = regexp.MustCompile(`(?i)cancel|unpaid|pending|awaiting[-_ ]payment|refunded|failed|void|取消|关闭|[未待]支?付|已退款|退款成功|失败|作废`)
)

// Revenue finds which of an event's amounts best stands for revenue. It is -1 if none does.
func Revenue(event string, amounts []string) int {
	if notIncome.MatchString(event) {
		return -1
	}
	for _, pattern := range income {
		if at := slices.IndexFunc(amounts, func(name string) bool { return pattern.MatchString(name) && !notIncome.MatchString(name) }); at >= 0 {
			return at
		}
	}
	return -1
}

// MainTotal picks the event and the amount that best stand for revenue, or else any amount, or else an event that counts
// times, with no amount. It reports false if no event keeps any of these.
func MainTotal(events []service.Name) (event service.Name, amount string, ok bool) {
	for _, keeps := range []func(service.Name) bool{
		func(n service.Name) bool { return Revenue(n.Name, n.Amounts.All()) >= 0 },
		func(n service.Name) bool { return n.Amounts != nil },
		func(n service.Name) bool { return n.Times },
	} {
		keeping := slices.DeleteFunc(slices.Clone(events), func(n service.Name) bool { return !keeps(n) })
		if len(keeping) == 0 {
			continue
		}
		if event, ok = Event(keeping, Purchase); !ok {
			event = longestKept(keeping)
		}
		if amounts := event.Amounts.All(); len(amounts) > 0 {
			amount = amounts[max(0, Revenue(event.Name, amounts))]
		}
		return event, amount, true
	}
	return event, "", false
}
