package analysis

import (
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

func (r conditionRow) groupSentence() message.Message {
	verb := ui.Placed(ui.Menu(r.verb(), groupVerbs(r.Row)))
	if r.at == "" {
		return message.New("Users who match %s of these", verb)
	}
	return message.New("who match %s of these", verb)
}

func (r conditionRow) tagSentence() message.Message {
	return message.Sense("verb and tag", "who %s %s", ui.Placed(ui.Menu(r.verb(), tagVerbs)), ui.Placed(conditionName(r, service.TagKind)))
}

func (r conditionRow) idSentence() message.Message {
	return message.Sense("whose id, verb, first and last id", "%s %s from %s to %s",
		ui.Placed(conditionSubject(message.Sense("of a user", "id"))), ui.Placed(ui.Menu(r.verb(), idVerbs)),
		ui.Placed(ui.WholeNumber(r.field("from", r.From))), ui.Placed(ui.WholeNumber(r.field("to", r.To))))
}

func (r conditionRow) activitySentence() message.Message {
	verbs := eventVerbs(r.Row)
	if r.kind() == service.AudienceKind {
		verbs = audienceVerbs(r.Row)
	}
	verb, name, when := ui.Placed(ui.Menu(r.verb(), verbs)), ui.Placed(activityName(r)), ui.Placed(activityPeriod(r))
	if r.Verb == builder.FirstDid {
		return message.Sense("verb, event and period", "who %s %s %s", verb, name, when)
	}
	test := ui.Placed(r.testMenu())
	switch {
	case r.Test == "":
		return message.Sense("verb, event, comparison and period", "who %s %s %s %s", verb, name, test, when)
	case r.Unit == builder.Times:
		return message.Sense("verb, event, comparison, number and period", "who %s %s %s %s times %s", verb, name, test, ui.Placed(ui.WholeNumber(r.field("n", r.N))), when)
	case r.Unit == builder.Sum:
		return message.Sense("verb, event, comparison, sum and period", "who %s %s %s %s %s", verb, name, test, ui.Placed(ui.Decimal(r.field("n", r.N))), when)
	}
	n, unit := ui.Placed(ui.WholeNumber(r.field("n", r.N))), ui.Placed(ui.Menu(r.field("unit", r.Unit), tallyUnits))
	return message.Sense("verb, event, comparison, number, unit and period", "who %s %s %s %s %s %s", verb, name, test, n, unit, when)
}
