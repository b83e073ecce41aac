package importer

import (
	"time"

	"rollcall/service/message"
)

// parseFileZone reads --file-timezone: a name, or an offset. It gives nil for the empty text.
func parseFileZone(typed string) (zone *time.Location, err error) {
	if typed = trim(typed); typed == "" {
		return zone, nil
	}
	var fixed stamp
	if fixed.readZone(&scanner{typed}) == nil {
		return time.FixedZone(typed, int(fixed.offset/time.Second)), nil
	}
	// Local would be the zone of whichever machine reads the file.
	if zone, err = time.LoadLocation(typed); err != nil || typed == "Local" {
		return nil, badValue("file-timezone", message.New("%q is not a time zone; write it like UTC, Europe/Paris or +08:00", shorten(typed)))
	}
	return zone, nil
}

// setZone gives a time without an offset that of a zone. It reports false if the
// time names its zone, as CST does, and this one is not called so around that time.
func (s *stamp) setZone(zone *time.Location) bool {
	wall := s.day.UTC().Add(s.clock)
	local := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	// In the hour that a change of the clocks repeats, the name says which of the two is meant.
	for _, shift := range [...]time.Duration{0, time.Hour, -time.Hour} {
		if name, offset := local.Add(shift).Zone(); s.zoneName == "" || s.zoneName == name {
			s.zoned, s.offset = true, time.Duration(offset)*time.Second
			return true
		}
	}
	return false
}
