package data

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
)

// shownValues is the most values of a property that its row lists.
const shownValues = 30

// keepsSummary says in a few words what an event keeps. It is zero if that is nothing.
func keepsSummary(name service.Name) message.Message {
	names := slices.Concat(name.Amounts.All(), name.Properties.All())
	switch {
	case name.Times && len(names) > 0:
		return message.New("keeps times, %s", message.List(names))
	case name.Times:
		return message.New("keeps times")
	case len(names) > 0:
		return message.New("keeps %s", message.List(names))
	}
	return message.Message{}
}

// keptName is the name and the kind of something that an event keeps. Times have no kind.
func keptName(k service.Kept) (name, kind message.Message) {
	switch {
	case k.Amount != "":
		return message.Text(k.Amount), message.Sense("kind of kept", "amount")
	case k.Property != "":
		return message.Text(k.Property), message.Sense("kind of kept", "property")
	}
	return message.Sense("how often", "Times"), kind
}

// keptSince says from when something is kept, and which days lack it.
func keptSince(k service.Kept, h service.Holding) (since, lacking message.Message) {
	if k.Since == nil {
		return message.New("Its next write"), lacking
	}
	var earlier, gaps, stopped message.Message
	if h.First != nil && *h.First < *k.Since {
		earlier = message.New("Earlier days read as missing.")
	}
	if k.Gaps > 0 {
		gaps = message.Plural(k.Gaps, "%d day since then lacks some or all of it.", "%d days since then lack some or all of it.")
	}
	if k.Amount+k.Property == "" && !h.Times {
		stopped = message.New("No longer counted.")
	}
	return dates.Day(*k.Since), message.Paragraph(stopped, earlier, gaps)
}
