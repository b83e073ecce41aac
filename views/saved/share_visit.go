package saved

import (
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// Visit is what someone with a link and no login is shown.
type Visit struct {
	layout.Links
	Token   string
	Showing *report.Showing
	// Zone is nil if no report was answered.
	Zone *time.Location
	// Problem is why a password was refused.
	Problem *fault.Error
	// MayBeFramed says that the page may stand in a frame of another site, where the visitor cannot see our Origin.
	MayBeFramed bool
	Origin      string
	// PassLost says that the password was right, and that the browser did not keep the cookie for it.
	PassLost bool
	// Again is URL in the language that the visitor's URL named, since a frame may keep no cookie for that.
	Again string
}

// URL is the link's own page.
func (v *Visit) URL() string { return v.To(paths.SharedLink(v.Token), nil) }

func (v *Visit) csvOf(tile int) string {
	return v.URL() + "/" + paths.TileFile(v.Showing.Tiles[tile].Place)
}

// annotations leads nowhere, and has no notes unless the link says so.
func (v *Visit) annotations() chart.Annotations {
	notes := make([]chart.Annotation, len(v.Showing.Annotations))
	for i, a := range v.Showing.Annotations {
		notes[i] = chart.Annotation{Days: a.Days, Text: a.Text}
	}
	return chart.Annotations{All: func() ([]chart.Annotation, error) { return notes, nil }}
}

// computed is when the oldest answer was worked out.
func (v *Visit) computed() message.Message {
	return formatTime(v.Showing.Tiles[0].Answer.Computed, v.Zone)
}

// generalNotes stand in for an answer's own notes, which could show a visitor the names of keys or the inside of a saved audience.
var generalNotes = map[service.State]message.Message{
	service.Partial: message.New("Partial numbers may leave some users out: their period was not over when they were computed, or part of its data is not available."),
	service.Missing: message.New("Missing numbers are not zero: their data has expired or is not available."),
	service.Future:  message.New("There are no numbers for a period that has not been reached."),
}

// funnelNotes name nothing, so a visitor may see them. They are found by their English, because an answer that an
// older server froze has nothing else that says which of these apply. If one is reworded, the
// answers that were frozen before no longer show it.
var funnelNotes = []message.Message{message.New(service.FunnelOrderNote), message.New(service.FunnelRepeatNote), message.New(service.FunnelSharedNote)}

func (v *Visit) notes() (notes []message.Message) {
	add := func(note message.Message) {
		if !note.IsZero() && !slices.ContainsFunc(notes, note.Equal) {
			notes = append(notes, note)
		}
	}
	for _, tile := range v.Showing.Tiles {
		if tile.Answer.Result == nil {
			continue
		}
		outcome := tile.Answer.Result.Summary()
		add(generalNotes[outcome.State])
		for _, note := range funnelNotes {
			if slices.Contains(outcome.Notes, note.String()) {
				add(note)
			}
		}
	}
	return notes
}
