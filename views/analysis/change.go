package analysis

import (
	"math"
	"math/big"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// changeHeading heads a column of changes.
var changeHeading = message.Sense("difference", "Change")

// change writes +4.2%. It is coloured as good or bad only when both sides are complete.
func change(by float64, now, before service.State) (text message.Message, class string) {
	size := ui.Rate(new(math.Abs(by)))
	switch {
	case by > 0:
		text, class = message.Text("+"+size), "up"
	case by < 0:
		text, class = message.Text("−"+size), "down"
	default:
		text = message.New("No change")
	}
	if now != service.Complete || before != service.Complete {
		class = ""
	}
	return text, class
}

// changeWords is a change in bold, for a slot of a sentence.
func changeWords(text message.Message, class string) message.Message {
	return ui.Drawn(text, changeMark(text, class))
}

// numberWords is "Today so far: 12", with the number's link.
func numberWords(l layout.Links, name message.Message, value string, n service.Number) message.Message {
	return message.Sense("name and number", "%s: %s", name, numberLink(l, n, message.Text(value)))
}

// notCompared says why there is no change against some earlier days.
func notCompared(why service.Unlike, earlier message.Message) message.Message {
	switch why {
	case service.UnlikeTimeless:
		return message.New("Not compared with %s: this question has no history, so it would be compared with itself.", earlier)
	case service.UnlikeUnfinished:
		return message.New("Not compared with %s: the later period is not finished.", earlier)
	case service.UnlikeAfterData:
		return message.New("Not compared with %s: an event’s imports end before the later period does.", earlier)
	case service.UnlikeBeforeData:
		return message.New("Not compared with %s: the data does not reach back that far.", earlier)
	case service.UnlikeLengths:
		return message.New("Not compared with %s, which has fewer days.", earlier)
	default:
		return message.New("Not compared with %s: one of the two numbers is not complete.", earlier)
	}
}

// unlikeByState judges a comparison of an answer that was frozen without the service's reason.
func unlikeByState(h service.Headline) service.Unlike {
	if h.Current.State != service.Complete || h.Comparable.State != service.Complete {
		return service.UnlikeIncomplete
	}
	return ""
}

// percentChange writes the change between two numbers as change does. It says nothing for a change
// from zero, and if either number is not known.
func percentChange(before, after service.Number) (text message.Message, class string) {
	if barLength(before) == 0 || sizeOf(after) == nil {
		return message.Message{}, ""
	}
	return change((barLength(after)-barLength(before))/math.Abs(barLength(before)), after.State, before.State)
}

// gain is how much a number is above an earlier one, or 0 if either is unknown.
func gain(before, after service.Number) *big.Rat {
	earlier, later := sizeOf(before), sizeOf(after)
	if earlier == nil || later == nil {
		return new(big.Rat)
	}
	return later.Sub(later, earlier)
}

// gainWords is difference for numbers that may have a metric's values.
func gainWords(d ui.Digits, before, after service.Number) message.Message {
	if after.Value.IsZero() {
		return difference(before, after)
	}
	by := gain(before, after)
	text := d.Text(by)
	if by.Sign() > 0 {
		text = "+" + text
	}
	if d.Percent {
		return message.Sense("difference of percentages", "%s points", strings.TrimSuffix(text, "%"))
	}
	return message.Text(text)
}

// difference says how many users a number has more or fewer than another.
func difference(before, after service.Number) message.Message {
	switch {
	case before.Count == nil || after.Count == nil:
		return message.Message{}
	case *after.Count < *before.Count:
		return message.Sense("users", "%s fewer", ui.Count(new(*before.Count-*after.Count)))
	case *after.Count > *before.Count:
		return message.Sense("users", "%s more", ui.Count(new(*after.Count-*before.Count)))
	default:
		return message.New("no change")
	}
}
