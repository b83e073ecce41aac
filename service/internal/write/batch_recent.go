package write

import (
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// recentBuilders remembers the builders that events were lately added to, which spares most rows
// the maps of days and of segments. Each builder has one place, and takes it from any other.
type recentBuilders [1024]recentBuilder

type recentBuilder struct {
	event   *nameData
	day     period.Day
	segment store.Segment
	builder *bitmap.Builder
}

// place puts a day's segments side by side. The odd factors spread days and events over the rest.
func (r *recentBuilders) place(event *nameData, day period.Day, segment store.Segment) *recentBuilder {
	return &r[(uint(event.number)*397+uint(day)*101+uint(segment))%uint(len(r))]
}

// find gives nil for a builder that is not remembered, and for a nil event.
func (r *recentBuilders) find(event *nameData, day period.Day, segment store.Segment) *bitmap.Builder {
	if event != nil {
		if found := r.place(event, day, segment); found.event == event && found.day == day && found.segment == segment {
			return found.builder
		}
	}
	return nil
}

func (r *recentBuilders) keep(event *nameData, day period.Day, segment store.Segment, builder *bitmap.Builder) {
	*r.place(event, day, segment) = recentBuilder{event, day, segment, builder}
}
