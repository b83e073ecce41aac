package analysis

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

const mostSets = 3

// setLetter names a set in the picture, where its query would not fit.
func setLetter(i int) string { return string(rune('A' + i)) }

// sets is a field for each set. The third may be left blank.
func (p *overlapPage) sets() []ui.Field {
	fields := make([]ui.Field, max(len(p.Asked.Queries), mostSets))
	for i := range fields {
		fields[i] = p.Field("q", message.Sense("overlap", "Set %s", setLetter(i)), "", message.Message{})
		if fields[i].Index = i; i < len(p.Asked.Queries) {
			fields[i].Value = p.Asked.Queries[i]
		}
		if i >= mostSets-1 {
			fields[i].Placeholder = message.Sense("overlap", "nothing else")
		}
	}
	return fields
}

// regionLetters is the sets that a region lies in: AC.
func regionLetters(region service.Region) (letters string) {
	for i, in := range region.In {
		if in {
			letters += setLetter(i)
		}
	}
	return letters
}

func regionName(region service.Region) message.Message {
	switch letters := strings.Split(regionLetters(region), ""); len(letters) {
	case mostSets:
		return message.Sense("overlap", "All three")
	case len(region.In):
		return message.Sense("overlap", "Both")
	default:
		return message.Sense("overlap", "Only %s", message.And(letters))
	}
}

// overlapWords says how many users are in every set.
func overlapWords(l layout.Links, r *service.OverlapResult) message.Message {
	shared := r.Regions[0]
	if shared.Count == nil || r.Any.Count == nil {
		return message.New("The overlap is not known for these days.")
	}
	inAny := ui.Anchored(l.UsersURL(r.Any), ui.Users(r.Any.Count))
	inAll := ui.Anchored(l.UsersURL(shared.Number), ui.Strong(countText(shared.Number)))
	if shared.Share != nil {
		inAll = message.Sense("users and their share", "%s (%s)", inAll, ui.Rate(shared.Share))
	}
	every := message.Sense("overlap", "both")
	if len(r.Sets) == mostSets {
		every = message.Sense("overlap", "all three")
	}
	if *shared.Count == 1 {
		return message.New("Of %s in any of the sets, %s is in %s.", inAny, inAll, every)
	}
	return message.New("Of %s in any of the sets, %s are in %s.", inAny, inAll, every)
}

// suggestSets lists what is worth comparing, the best first. It has at least two.
func suggestSets(names Names) (sets []string) {
	events := names.Of(service.EventKind)
	if len(events) > 0 {
		sets = append(sets, query.Quote(likely.MainEvent(events).Name))
	}
	for _, name := range slices.Concat(names.Of(service.AudienceKind), names.Of(service.TagKind), events) {
		sets = append(sets, query.Quote(name.Name))
	}
	for _, dimension := range names.Of(service.DimensionKind) {
		sets = append(sets, query.Has{Dimension: dimension.Name}.String())
	}
	return append(sets, query.All{}.String())
}

func setColour(i int) string { return "series-" + strconv.Itoa(i) }
