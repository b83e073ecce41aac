package sqlfeed

import (
	"encoding/json"
	"slices"
	"time"

	"rollcall/service/internal/feed"
)

// progress is what a feed stores between sweeps. Its JSON is part of the store's format.
type progress struct {
	// Floor is where a sweep begins. No row below it is read again.
	Floor cursor `json:"floor,omitempty"`
	// Sightings are the floors to come, from the lowest.
	Sightings []sighting `json:"sightings,omitempty"`
	// Crowded is a cursor that had a full window of rows at or above it. It is the next floor, however recent.
	Crowded cursor    `json:"crowded,omitempty"`
	Swept   sweptRows `json:"swept,omitzero"`
	// Unplaced is the last note on rows without a cursor.
	Unplaced unplacedNote `json:"unplaced,omitzero"`
}

// sighting is the highest cursor that had been read at some time. A row with a lower one was begun before then.
type sighting struct {
	Cursor cursor    `json:"cursor"`
	Time   time.Time `json:"time"`
}

// sweptRows is the extent of a sweep, and the sum of the ids in it.
type sweptRows struct {
	From cursor `json:"from,omitempty"`
	To   cursor `json:"to"`
	Sum  uint64 `json:"sum"`
}

type unplacedNote struct {
	Rows int       `json:"rows"`
	Time time.Time `json:"time"`
}

func progressOf(marks []feed.Mark) (p progress, err error) {
	if len(marks) > 0 && marks[0].State != "" {
		err = json.Unmarshal([]byte(marks[0].State), &p)
	}
	return p, err
}

func (p *progress) mark() (feed.Mark, error) {
	state, err := json.Marshal(p)
	return feed.Mark{Position: position(p.Floor.rounded()), State: string(state)}, err
}

// nextFloor is how far the floor may rise after a sweep that began at some time, if that sweep gets so far.
func (p *progress) nextFloor(began time.Time, late time.Duration) cursor {
	floor := higher(p.Floor, p.Crowded)
	for _, s := range p.Sightings {
		if began.Sub(s.Time) >= late {
			floor = higher(floor, s.Cursor)
		}
	}
	return floor
}

// sightingsPerWindow bounds the sightings that are kept. Leaving one out only delays the floor.
const sightingsPerWindow = 8

// advance raises the floor, and notes the highest cursor that has been read.
func (p *progress) advance(floor cursor, latest sighting, late time.Duration) {
	p.Floor = higher(p.Floor, floor)
	last := len(p.Sightings) - 1
	if last < 0 || p.Sightings[last].Cursor.below(latest.Cursor) && latest.Time.Sub(p.Sightings[last].Time) >= late/sightingsPerWindow {
		p.Sightings = append(p.Sightings, latest)
	}
	p.Sightings = slices.DeleteFunc(p.Sightings, func(s sighting) bool { return !p.Floor.below(s.Cursor) })
}
