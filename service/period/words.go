package period

import "rollcall/service/message"

// Words is the day within a sentence. In English it reads as String does.
func (d Day) Words() message.Message {
	year, month, day := d.UTC().Date()
	return message.Sense("year, month and day", "%04d-%02d-%02d", year, int(month), day)
}

// Words is the hour within a sentence. In English it reads as String does.
func (h Hour) Words() message.Message {
	return message.Sense("day and hour", "%sT%02d", h.Day, h.Clock)
}

// Words is the range within a sentence. In English it reads as String does.
func (r Range) Words() message.Message {
	for _, unit := range []Unit{Daily, Weekly, Monthly} {
		if unit.Of(r.From) == r {
			return unit.LabelWords(r.From)
		}
	}
	return message.Sense("first and last day", "%s..%s", r.From, r.To)
}

// LabelWords is Label within a sentence.
func (u Unit) LabelWords(d Day) message.Message {
	switch u {
	case Weekly:
		year, week := d.UTC().ISOWeek()
		return message.Sense("year and week", "%04d-W%02d", year, week)
	case Monthly:
		return message.Sense("year and month", "%04d-%02d", d.UTC().Year(), int(d.UTC().Month()))
	default:
		return d.Words()
	}
}

var (
	nouns = map[Unit]message.Message{
		Hourly: message.Sense("unit", "hour"), Daily: message.Sense("unit", "day"), Weekly: message.Sense("unit", "week"), Monthly: message.Sense("unit", "month"),
	}
	pluralNouns = map[Unit]message.Message{
		Hourly: message.Sense("unit", "hours"), Daily: message.Sense("unit", "days"), Weekly: message.Sense("unit", "weeks"), Monthly: message.Sense("unit", "months"),
	}
)

// Noun is the word for the unit, as in "by week".
func (u Unit) Noun() message.Message { return nouns[u] }

// Nouns is the word for several of the unit, as it follows a number.
func (u Unit) Nouns() message.Message { return pluralNouns[u] }

// Count is a number of periods: "1 day" or "3 weeks".
func (u Unit) Count(n int) message.Message {
	switch u {
	case Hourly:
		return message.Count(n, "hour")
	case Weekly:
		return message.Count(n, "week")
	case Monthly:
		return message.Count(n, "month")
	default:
		return message.Count(n, "day")
	}
}
