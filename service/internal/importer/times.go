package importer

import (
	"errors"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// moment is a row's time on the store's wall clock.
type moment struct {
	day   period.Day
	timed bool
	clock time.Duration
	// exact is zero unless the time had an offset, or the file a zone.
	exact time.Time
}

func (m *moment) hour() period.Hour { return period.Hour{Day: m.day, Clock: int(m.clock / time.Hour)} }

// instant orders moments. A day without a time stands for its start.
func (m *moment) instant(zone *time.Location) int64 {
	if !m.exact.IsZero() {
		return m.exact.UnixMicro()
	}
	return time.Date(1970, 1, 1+int(m.day), 0, 0, int(m.clock/time.Second), int(m.clock%time.Second), zone).UnixMicro()
}

func (m *moment) String() string {
	if !m.timed {
		return m.day.String()
	}
	return m.day.UTC().Add(m.clock).Format(time.DateTime)
}

// A file of days has few different texts, so they are remembered; times are too many.
const (
	longestDayText = len("2026年12月31日")
	rememberedDays = 1 << 14
)

// times reads the time column.
type times struct {
	zone *time.Location
	// fileZone is nil if times without an offset are in the store's zone.
	fileZone *time.Location
	order    *columnOrder
	days     map[string]period.Day
	from1904 bool
	// last is what lastCell and lastClock were read as. A log is in the order of time, so many rows repeat them.
	lastCell, lastClock string
	last                moment
}

// read gives the moment of a cell, and of the time of day if another cell has it.
// The moment is valid until the next call.
func (t *times) read(line int, cell, clock string) (_ *moment, err error) {
	if cell != t.lastCell || clock != t.lastClock || cell == "" {
		t.lastCell = ""
		if t.last, err = t.parse(line, cell, clock); err != nil {
			return nil, err
		}
		t.lastCell, t.lastClock = cell, clock
	}
	return &t.last, nil
}

func (t *times) parse(line int, cell, clock string) (moment, error) {
	if clock == "" && len(cell) <= longestDayText {
		if day, ok := t.days[cell]; ok {
			return moment{day: day}, nil
		}
	}
	if cell == "" {
		return moment{}, message.Errorf("the date is empty")
	}
	s, err := parseStamp(cell)
	if s.serial && t.from1904 {
		s.day += daysTo1904
	}
	if t.fileZone != nil && s.zoneName != "" {
		err = nil // setZone judges the name
	}
	if err == nil && s.open {
		s.day, err = t.order.resolve(witness{line, cell, s})
	}
	if err == nil && clock != "" && !s.timed {
		err = s.readClock(&scanner{norm.NFKC.String(clock)})
		if err != nil {
			cell += " " + clock
		}
	}
	if t.fileZone != nil && s.timed && !s.zoned && (err == nil || s.zoneName != "" && errors.Is(err, errZone)) {
		if err = nil; !s.setZone(t.fileZone) {
			err = errZone
		}
	}
	if err != nil {
		if _, fatal := errors.AsType[*fault.Error](err); fatal || errors.Is(err, errUndecided) {
			return moment{}, err
		}
		return moment{}, t.explain(cell, err)
	}
	if !s.timed && len(t.days) < rememberedDays {
		t.days[strings.Clone(cell)] = s.day
	}
	return t.place(&s), nil
}

var nameTheZone = message.Advice("file-timezone", "missing", "name it with --file-timezone")

// explain says why a cell is no time, with a closer cause than err where there is one.
func (t *times) explain(cell string, err error) error {
	switch shown := shorten(cell); {
	case exponentNumber.MatchString(cell):
		return message.Errorf("%q is a time that a spreadsheet has rounded; export the column again as text or as a date", shown)
	case strings.HasPrefix(cell, "###"):
		return message.Errorf("%q is what a spreadsheet shows in a narrow column; widen it and export again", shown)
	case isClock(cell):
		return message.Errorf("%q is a time of day without a date", shown)
	case errors.Is(err, errNoSuchDay):
		return message.Errorf("%q is not a day of the calendar", shown)
	case errors.Is(err, errNotInOrder):
		return message.Errorf("%q is not a day of the calendar when read as %s", shown, t.order.possible)
	case errors.Is(err, errClock):
		return message.Errorf("%q has a time of day that cannot be read; write it like 09:50 or 09:50:00+08:00", shown)
	case errors.Is(err, errZone):
		return message.Errorf("%q has a time zone that cannot be read; write it as an offset, like +08:00, or %s", shown, nameTheZone)
	default:
		return message.Errorf("%q is not a date; write it like 2026-04-03 or 2026-04-03 09:50", shown)
	}
}

const secondsPerDay = 24 * 60 * 60

// place moves a time with an offset into the store's zone; one without is already in it.
func (t *times) place(s *stamp) moment {
	const day = 24 * time.Hour
	if !s.zoned {
		return moment{day: s.day + period.Day(s.clock/day), timed: s.timed, clock: s.clock % day}
	}
	exact := s.day.UTC().Add(s.clock - s.offset).In(t.zone)
	_, offset := exact.Zone()
	wall := exact.Unix() + int64(offset)
	clock := (wall%secondsPerDay + secondsPerDay) % secondsPerDay // wall is negative before 1970
	return moment{day: period.Day((wall - clock) / secondsPerDay), timed: true, clock: time.Duration(clock) * time.Second, exact: exact}
}
