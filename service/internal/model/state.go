package model

import "rollcall/service/period"

// States is a set of the four states.
type States uint8

// The states.
const (
	Complete States = 1 << iota
	Partial
	Missing
	Future

	// Known is the states that come with a count.
	Known = Complete | Partial

	// flawed marks data that lacks users, though it is no day of the number.
	flawed States = 1 << 4
	// lapsed marks a tag whose lifetime is over.
	lapsed States = 1 << 5
)

// Basis is the states of the data that a number rests on.
type Basis struct {
	// maybe is those of days that a streak reaches only if it is long enough.
	sure, maybe States
	// Refused says that the query makes no sense in its period.
	Refused bool
}

// With is the basis of a number that rests on both.
func (b Basis) With(other Basis) Basis {
	return Basis{b.sure | other.sure, b.maybe | other.maybe, b.Refused || other.Refused}
}

// ForOneUser is the basis of a question about one user, to which a lapsed tag is just empty.
func (b Basis) ForOneUser() Basis { return Basis{b.sure &^ lapsed, b.maybe &^ lapsed, b.Refused} }

func (b Basis) doubtful() Basis { return Basis{maybe: b.sure | b.maybe, Refused: b.Refused} }

// Allowed is the states that the number may have: the one that all its days share,
// else partial. If one of the parts that it needs has no count, it has none either.
func (b Basis) Allowed(needs ...Basis) States {
	var allowed States
	for _, needed := range needs {
		states := needed.Allowed()
		if allowed |= states &^ Known; states&Known == 0 {
			return allowed
		}
	}
	for some := range b.maybe + 1 {
		allowed |= shared(b.sure | some&b.maybe)
	}
	return allowed
}

// Lost reports whether some of the data is gone, for certain or for all that the model can tell.
func (b Basis) Lost() (surely, perhaps bool) {
	const gone = Missing | flawed | lapsed
	return b.sure&gone != 0, (b.sure|b.maybe)&gone != 0
}

func shared(found States) States {
	days := found &^ (flawed | lapsed)
	switch {
	case days == Missing || days == Future:
		return days
	case days == 0 && found&lapsed != 0: // missing by itself, partial beside another tag
		return Missing | Partial
	case found&^Complete == 0:
		return Complete
	}
	return Partial
}

// view says which days of a frame count toward a state.
type view int

const (
	asked   view = iota
	kept         // all history, which is what has come and not yet expired
	earlier      // what went before a period
)

// Frame is the period at hand.
type Frame struct {
	period.Range
	hourly bool
	clock  int
	view   view
}

// Days is the frame of some days.
func Days(days period.Range) Frame { return Frame{Range: days} }

// Hour is the frame of one hour.
func Hour(hour period.Hour) Frame {
	return Frame{Range: period.Daily.Of(hour.Day), hourly: true, clock: hour.Clock}
}

// Aside is a frame whose days only add to a number, so that nothing but their damage shows in its state.
func (f Frame) Aside() Frame {
	f.view = earlier
	return f
}

func (f Frame) span(from, to period.Day) Frame {
	return Frame{Range: period.Range{From: from, To: to}, view: f.view}
}

// units cuts a frame at the borders of days, weeks or months. An hour stays whole.
func (f Frame) units(unit period.Unit) []Frame {
	if f.hourly {
		return []Frame{f}
	}
	var frames []Frame
	for from := f.From; from <= f.To; from = unit.Of(from).To + 1 {
		frames = append(frames, f.span(from, min(f.To, unit.Of(from).To)))
	}
	return frames
}

// eventBasis is that of who did an event and, with facets, of what was kept of its occurrences.
func (m *Model) eventBasis(e *event, f Frame, facets ...facet) Basis {
	b := Basis{Refused: f.hourly && len(facets) > 0}
	for date := f.From; date <= f.To; date++ {
		state, holed := m.state(e, date, f)
		if holed {
			b.sure |= flawed
		}
		covered := Complete
		if d := e.days[date]; d != nil && state&Known != 0 {
			covered = d.coversAll(facets)
		}
		if covered&Missing != 0 && date == m.Today() { // it can still be written
			covered |= Partial
		}
		if covered&Complete == 0 {
			b.sure |= flawed
		}
		switch {
		case covered != Complete && f.view == earlier:
			b.maybe |= flawed
		case f.view == asked && (covered == Missing || covered == Partial):
			b.sure |= covered
		case covered != Complete:
			b.maybe |= covered&^Complete | state
		case f.view == asked || f.view == kept && state&Known != 0:
			b.sure |= state
		case f.view == kept && date == m.Today() && state == Missing: // it can still be written
			b.maybe |= Partial
		case f.hourly && state == Missing:
			b.maybe |= flawed
		}
	}
	return b
}

// state is that of a day, or of the frame's hour in it. holed says that it lacks users for good.
func (m *Model) state(e *event, date period.Day, f Frame) (state States, holed bool) {
	d, today := e.days[date], m.Today()
	switch {
	case date > today, f.hourly && date == today && f.clock > m.Now.Hour():
		return Future, false
	case !e.live && e.through != 0 && date > e.through:
		for later, d := range e.days {
			if d.deleted && later >= date {
				return Missing, false
			}
		}
		return Future, false
	case e.keys != nil && f.hourly && !e.hourly:
		return Missing, false
	case e.keys != nil && e.keys.state(date, today) != Complete:
		state = e.keys.state(date, today)
		return state, state == Partial
	case d != nil && (m.over(d.deadline) || f.hourly && len(d.hours) == 0):
		return Missing, false
	case d != nil && (d.reborn || f.hourly && d.untimed):
		return Partial, true
	case date == today && (!f.hourly || f.clock == m.Now.Hour()):
		return Partial, false
	}
	return Complete, false
}
