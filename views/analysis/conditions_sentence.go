package analysis

import (
	"github.com/a-h/templ"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// placed fills a slot of a conditionSentence with a control.
func placed(control templ.Component) message.Message { return ui.Drawn(message.Text("…"), control) }

func (r conditionRow) groupSentence() message.Message {
	verb := placed(ui.Menu(r.verb(), groupVerbs(r.Row)))
	if r.at == "" {
		return message.New("Users who match %s of these", verb)
	}
	return message.New("who match %s of these", verb)
}

func (r conditionRow) tagSentence() message.Message {
	return message.Sense("verb and tag", "who %s %s", placed(ui.Menu(r.verb(), tagVerbs)), placed(conditionName(r, service.TagKind)))
}

func (r conditionRow) idSentence() message.Message {
	return message.Sense("whose id, verb, first and last id", "%s %s from %s to %s",
		placed(conditionSubject(message.Sense("of a user", "id"))), placed(ui.Menu(r.verb(), idVerbs)),
		placed(ui.WholeNumber(r.field("from", r.From))), placed(ui.WholeNumber(r.field("to", r.To))))
}

func (r conditionRow) activitySentence() message.Message {
	verbs := eventVerbs(r.Row)
	if r.kind() == service.AudienceKind {
		verbs = audienceVerbs(r.Row)
	}
	verb, name, when := placed(ui.Menu(r.verb(), verbs)), placed(activityName(r)), placed(activityPeriod(r))
	if r.Verb == builder.FirstDid {
		return message.Sense("verb, event and period", "who %s %s %s", verb, name, when)
	}
	test := placed(ui.Menu(r.field("test", string(r.Test)), comparisonOptions(r.Row)))
	if r.Test == "" {
		return message.Sense("verb, event, comparison and period", "who %s %s %s %s", verb, name, test, when)
	}
	n, unit := placed(ui.WholeNumber(r.field("n", r.N))), placed(ui.Menu(r.field("unit", r.Unit), tallyUnits))
	return message.Sense("verb, event, comparison, number, unit and period", "who %s %s %s %s %s %s", verb, name, test, n, unit, when)
}
