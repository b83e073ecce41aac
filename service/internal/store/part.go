package store

import (
	"strconv"
	"strings"
	"time"

	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// Part tells the sets of one name apart. It stands in the set's keys, and is its
// field in the name's indexes.
type Part string

// TagPart is the only part of a tag.
var TagPart = Part(keyspace.TagSet.Part(""))

// dayLead begins the part of a day.
var dayLead = keyspace.DaySet.Part("") + ":"

func (p Part) isDay() bool {
	return len(p) == len(dayLead)+len(time.DateOnly) && p[:len(dayLead)] == Part(dayLead)
}

// DayPart is one day of an event.
func DayPart(day period.Day) Part { return Part(keyspace.DaySet.Part(day.String())) }

// HourPart is one hour of an event.
func HourPart(hour period.Hour) Part { return Part(keyspace.HourSet.Part(hour.String())) }

// SlicePart is the users whose value of a dimension has that bit set in its code.
func SlicePart(bit int) Part { return Part(keyspace.SliceSet.Part(strconv.Itoa(bit))) }

// day returns the day of an event's part, and whether the part is one hour of that day.
func (p Part) day() (day period.Day, hourly bool) {
	_, when, _ := strings.Cut(string(p), ":")
	when, _, hourly = strings.Cut(when, "T")
	return storedDay(when), hourly
}

// storedDay reads a day that the store wrote, in a third of ParseDay's time. A question may read tens of thousands.
func storedDay(text string) period.Day {
	if len(text) != len(time.DateOnly) {
		return 0
	}
	return period.Date(int(number(text[:4])), time.Month(number(text[5:7])), int(number(text[8:])))
}
