package analysis

import (
	"github.com/a-h/templ"

	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// testMenu offers the tests of days, and those of how often and how much that the row's event can answer.
func (r conditionRow) testMenu() templ.Component {
	f, days, event := r.field("test", r.TestChoice()), comparisonOptions(r.Row), r.named()
	if !event.Times && !r.Measured() {
		return ui.Menu(f, days)
	}
	groups := []ui.Group{{Label: message.Sense("heading of choices", "At all"), Options: days[:1]}}
	for _, amount := range event.Amounts.All() {
		groups = append(groups, ui.Group{Label: message.Sense("heading of choices", "How much %s", amount), Options: sumOptions(amount)})
	}
	return ui.GroupedMenu(f, append(groups,
		ui.Group{Label: message.Sense("heading of choices", "How many times"), Options: timesOptions},
		ui.Group{Label: message.Sense("heading of choices", "On how many days"), Options: days[1:]}))
}

func timesOption(test query.Comparison, label message.Message) ui.Option {
	return optionFor(builder.Row{Test: test, Unit: builder.Times}.TestChoice(), label)
}

var timesOptions = []ui.Option{
	timesOption(query.AtLeast, message.Sense("before a number of times", "at least")),
	timesOption(query.AtMost, message.Sense("before a number of times", "at most")),
	timesOption(query.Equal, message.Sense("before a number of times", "exactly")),
	timesOption(query.Above, message.Sense("before a number of times", "more than")),
	timesOption(query.Below, message.Sense("before a number of times", "fewer than")),
	timesOption(query.NotEqual, message.Sense("before a number of times", "other than")),
}

func sumOptions(amount string) []ui.Option {
	option := func(test query.Comparison, label message.Message) ui.Option {
		return optionFor(builder.Row{Test: test, Unit: builder.Sum, Amount: amount}.TestChoice(), label)
	}
	return []ui.Option{
		option(query.Above, message.New("with total %s over", amount)),
		option(query.AtLeast, message.New("with total %s of at least", amount)),
		option(query.Below, message.New("with total %s under", amount)),
		option(query.AtMost, message.New("with total %s of at most", amount)),
		option(query.Equal, message.New("with total %s of exactly", amount)),
		option(query.NotEqual, message.New("with total %s other than", amount)),
	}
}
