package cli

import (
	"fmt"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
)

// sampleNames is those of the sample data in one language. Its events and its amount are spelt as a query has them.
type sampleNames struct {
	register, signin, read, product, cart, order, revenue string
	channel, variant, version                             string
}

func sampleNamesIn(language *locale.Language) sampleNames {
	quoted := func(name message.Message) string { return query.Quote(language.Say(name)) }
	return sampleNames{
		register: quoted(message.Sense("sample name", "register")),
		signin:   quoted(message.Sense("sample name", "signin")),
		read:     quoted(message.Sense("sample name", "read")),
		product:  quoted(message.Sense("sample name", "page:/product")),
		cart:     quoted(message.Sense("sample name", "page:/cart")),
		order:    quoted(message.Sense("sample name", "order")),
		revenue:  quoted(message.Sense("sample name", "revenue")),
		channel:  language.Say(message.Sense("sample name", "channel")),
		variant:  language.Say(message.Sense("sample name", "variant")),
		version:  language.Say(message.Sense("sample name", "version")),
	}
}

func (n sampleNames) sum() string { return fmt.Sprintf("sum(%s, %s)", n.order, n.revenue) }

func demoFormulas(n sampleNames, language *locale.Language) []service.Formula {
	return []service.Formula{{
		Name:        language.Say(message.Sense("sample name", "day1_retention")),
		Metric:      fmt.Sprintf("users(%[1]s[today-2d] and %[2]s[yesterday]) / users(%[1]s[today-2d])", n.register, n.signin),
		Description: language.Say(message.New("Of those who registered the day before, the share who signed in yesterday.")),
	}, {
		Name:        "ARPU",
		Metric:      fmt.Sprintf("%s / users(%s)", n.sum(), n.signin),
		Description: language.Say(message.New("Revenue for each active user.")),
	}, {
		Name:        language.Say(message.Sense("sample name", "pay_rate")),
		Metric:      fmt.Sprintf("users(%s) / users(%s)", n.order, n.signin),
		Description: language.Say(message.New("The share of active users who order.")),
	}}
}
