package analysis

import (
	"fmt"
	"net/url"

	"rollcall/service/message"
	"rollcall/service/period"
)

// preset is a button that submits the question's form with some of its parameters replaced.
type preset struct {
	label message.Message
	// set holds the replacements. A blank one removes its parameter.
	set url.Values
	// current marks the preset that is shown.
	current bool
}

// rangePresets offers each of the usual ranges.
func (q Question) rangePresets() []preset {
	var presets []preset
	found := false // two ranges can be the same days; the first stands for both
	add := func(label message.Message, set url.Values, days period.Range) {
		current := !found && q.Outcome != nil && q.days() == days
		if q.Outcome == nil && q.Problem == nil { // the question is still being built
			current = !set.Has(AllDataParam) && q.Typed.From == set.Get("from") && q.Typed.To == set.Get("to")
		}
		found = found || current
		presets = append(presets, preset{label, set, current})
	}
	if q.offerYesterday {
		add(message.New("Yesterday"), rangeParams("yesterday", "yesterday"), period.Daily.Of(q.today()-1))
	}
	for _, n := range []period.Day{7, 30, 90} {
		add(message.Sense("up to today", "%d days", int(n)), rangeParams(fmt.Sprintf("today-%dd", n-1), "today"), period.Range{From: q.today() - n + 1, To: q.today()})
	}
	add(message.New("Last month"), rangeParams("last month", "last month"), period.Monthly.Of(period.Monthly.Add(q.today(), -1)))
	if q.History != nil {
		// The form may by then name other events, so their days are found when it arrives.
		add(message.New("All data"), url.Values{"from": {""}, "to": {""}, AllDataParam: {"true"}}, *q.History)
	}
	return presets
}

// AllData is the parameters of the range that holds all the days of the question's events. It is nil if they have none.
func (q Question) AllData() url.Values {
	switch {
	case q.History == nil:
		return nil
	case q.History.To == q.today():
		return rangeParams(q.History.From.String(), "today") // so that a report of it goes on growing
	default:
		return rangeParams(q.History.From.String(), q.History.To.String())
	}
}

func rangeParams(from, to string) url.Values { return url.Values{"from": {from}, "to": {to}} }
