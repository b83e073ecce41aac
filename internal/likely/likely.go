// Package likely tells from their names what a store's events and amounts stand for. Pages make their first questions
// from these guesses, and so does the starter dashboard.
package likely

import (
	"regexp"
	"slices"

	"rollcall/service"
)

// The names of the events that most products have, among them those that Segment's and Sensors Analytics' SDKs send.
var (
	SignIn   = regexp.MustCompile(`(?i)^((sign|signed|log|logged|check)[-_ ]?(in|on)|sign|act|active|dau|\$AppStart|Application Opened|登录|登陆|签到|活跃)$`)
	SignUp   = regexp.MustCompile(`(?i)^(reg|register|registration|\$?(sign|signed)[-_ ]?up|install|注册)$`)
	Cart     = regexp.MustCompile(`(?i)(cart|basket|购物车|加购)$`)
	Purchase = regexp.MustCompile(`(?i)^(orders?|purchases?|buy|pay|paid|payments?|order[-_ ]?completed|pay[-_ ]?order|下单|订单|购买|支付|支付订单|付款|充值)$`)
)

// Events lists those patterns.
var Events = []*regexp.Regexp{SignIn, SignUp, Cart, Purchase}

// MainEvent picks the event that best stands for being active. There must be one.
func MainEvent(events []service.Name) service.Name {
	if event, ok := Event(events, SignIn); ok {
		return event
	}
	return longestKept(events)
}

// Event picks the event with the most days among those that match a pattern.
func Event(events []service.Name, pattern *regexp.Regexp) (service.Name, bool) {
	like := slices.DeleteFunc(slices.Clone(events), func(n service.Name) bool { return n.Days == 0 || !pattern.MatchString(n.Name) })
	if len(like) == 0 {
		return service.Name{}, false
	}
	return longestKept(like), true
}

func longestKept(events []service.Name) service.Name {
	return slices.MaxFunc(events, func(a, b service.Name) int { return a.Days - b.Days })
}
