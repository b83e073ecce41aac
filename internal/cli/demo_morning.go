package cli

import (
	"fmt"
	"net/url"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
)

// sampleNames is those of the sample data in one language, as a query has them.
type sampleNames struct{ register, signin, order, revenue string }

func sampleNamesIn(language *locale.Language) sampleNames {
	quoted := func(name message.Message) string { return query.Quote(language.Say(name)) }
	return sampleNames{
		register: quoted(message.Sense("sample name", "register")),
		signin:   quoted(message.Sense("sample name", "signin")),
		order:    quoted(message.Sense("sample name", "order")),
		revenue:  quoted(message.Sense("sample name", "revenue")),
	}
}

func (n sampleNames) sum() string { return fmt.Sprintf("sum(%s, %s)", n.order, n.revenue) }

func usersOf(q string) string { return "users(" + q + ")" }

// The names of the demo's formulas.
var (
	demoARPU      = message.Text("ARPU")
	demoPayRate   = message.Sense("sample name", "pay_rate")
	demoRetention = message.Sense("sample name", "day1_retention")
)

func demoFormulas(language *locale.Language) []service.Formula {
	n := sampleNamesIn(language)
	cohort := n.register + "[today-2d]"
	return []service.Formula{
		{
			Name: language.Say(demoRetention), Metric: usersOf(cohort+" and "+n.signin+"[yesterday]") + " / " + usersOf(cohort),
			Description: language.Say(message.New("Of those who registered the day before, the share who signed in yesterday.")),
		},
		{Name: language.Say(demoARPU), Metric: n.sum() + " / " + usersOf(n.signin), Description: language.Say(message.New("Revenue for each active user."))},
		{Name: language.Say(demoPayRate), Metric: usersOf(n.order) + " / " + usersOf(n.signin), Description: language.Say(message.New("The share of active users who order."))},
	}
}

// morningReports are yesterday's six numbers, and then the trends behind them.
func morningReports(language *locale.Language) []demoReport {
	n, escape := sampleNamesIn(language), url.QueryEscape
	yesterday := func(title, description message.Message, metric string) demoReport {
		return demoReport{title: title, description: description, analysis: "metric", params: "m=" + escape(metric) + "&from=yesterday&to=yesterday"}
	}
	trend := func(title, description message.Message, metric string) demoReport {
		return demoReport{title: title, description: description, analysis: "trend", params: "metric=" + escape(metric) + "&from=today-30d&to=yesterday"}
	}
	var (
		arpu, payRate = query.Quote(language.Say(demoARPU)), query.Quote(language.Say(demoPayRate))
		version       = query.PrintProperty(language.Say(message.Sense("sample name", "version")))
		channel       = language.Say(message.Sense("sample name", "channel"))
	)
	return []demoReport{
		yesterday(message.Sense("sample report", "DAU"), message.New("Users who signed in yesterday."), usersOf(n.signin)),
		yesterday(message.Sense("sample report", "New users"), message.New("Users who registered yesterday."), usersOf(n.register)),
		yesterday(message.Sense("sample report", "Day 1 retention"), message.New("Of those who registered the day before, the share who signed in yesterday."),
			query.Quote(language.Say(demoRetention))),
		yesterday(message.Sense("sample report", "Payers"), message.New("Users who ordered yesterday."), usersOf(n.order)),
		yesterday(message.Sense("sample report", "Revenue"), message.New("Yesterday's orders, less refunds."), n.sum()),
		yesterday(demoARPU, message.New("Revenue for each active user."), arpu),
		trend(message.New("Revenue by day"), message.New("Orders, less refunds."), n.sum()),
		trend(message.New("Pay rate by day"), message.New("The share of active users who order."), payRate),
		{
			title: message.New("DAU by version"), description: message.New("A new version comes out every three weeks."),
			analysis: "trend", params: "q=" + escape(n.signin) + "&by=" + escape(version) + "&from=today-30d&to=yesterday", wide: true,
		},
		{
			title: message.New("Lifetime value by channel"), description: message.New("What a new user has spent, by the day since registering."),
			analysis: "retention", params: "start=" + escape(n.register) + "&metric=" + escape(n.sum()) + "&by=" + escape(channel) + "&periods=14&from=today-29d", wide: true,
		},
	}
}
