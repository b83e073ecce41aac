package report

import (
	"slices"

	"rollcall/service/internal/analysis"
	"rollcall/service/message"
)

// storedSaid is the messages behind the English sentences of a record, so that it can be read in any language. It is
// only in Redis, and an older server ignores it. A message is found by its English, so it says no more than the record.
type storedSaid []message.Stored

func storeSaid(said ...message.Message) (stored storedSaid) {
	for _, m := range said {
		if !m.IsText() {
			stored = append(stored, m.Store())
		}
	}
	return stored
}

func (s storedSaid) messages() (said message.Said) {
	for _, stored := range s {
		said = append(said, stored.Message())
	}
	return said
}

// storedAnswer is how an Answer is written. Its UnmarshalJSON reads this.
type storedAnswer struct {
	Answer
	Said storedSaid `json:"said,omitempty"`
}

func (a Answer) stored() storedAnswer {
	var said message.Said
	if a.Result != nil {
		said = analysis.SaidBy(a.Result)
	}
	if a.Failure != nil {
		said = append(slices.Clip(said), a.Failure.Words())
	}
	return storedAnswer{a, storeSaid(said...)}
}

func (a *Answer) restore(said message.Said) {
	if a.Result != nil {
		analysis.Restore(a.Result, said)
	}
	if a.Failure != nil {
		a.Failure = a.Failure.Saying(said.Recall(a.Failure.Message))
	}
}

// storedShowing is how a Showing is written. Its fields hide those of the same name in what it embeds, as do storedTile's.
type storedShowing struct {
	Showing
	Tiles []storedTile `json:"tiles"`
}

type storedTile struct {
	Answer storedAnswer `json:"answer"`
	ShownTile
}

func (s *Showing) stored() storedShowing {
	tiles := make([]storedTile, len(s.Tiles))
	for i, tile := range s.Tiles {
		tiles[i] = storedTile{tile.Answer.stored(), tile}
	}
	return storedShowing{*s, tiles}
}

type storedRun struct {
	Run
	Said storedSaid `json:"said,omitempty"`
}
