package analysis

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/ui"
)

const mostSets = 3

// setLetter names a set in the picture, where its query would not fit.
func setLetter(i int) string { return string(rune('A' + i)) }

// sets is a field for each set. The third may be left blank.
func (p *overlapPage) sets() []ui.Field {
	fields := make([]ui.Field, max(len(p.Asked.Queries), mostSets))
	for i := range fields {
		fields[i] = p.Field("q", "Set "+setLetter(i), "", "")
		if fields[i].Index = i; i < len(p.Asked.Queries) {
			fields[i].Value = p.Asked.Queries[i]
		}
		if i >= mostSets-1 {
			fields[i].Placeholder = "nothing else"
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

func regionName(region service.Region) string {
	switch letters := strings.Split(regionLetters(region), ""); len(letters) {
	case mostSets:
		return "All three"
	case len(region.In):
		return "Both"
	default:
		return "Only " + strings.Join(letters, " and ")
	}
}

// suggestSets lists what is worth comparing, the best first. It has at least two.
func suggestSets(names Names) (sets []string) {
	events := names.Of(service.EventKind)
	if len(events) > 0 {
		sets = append(sets, query.Quote(mainEvent(events).Name))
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
