package importer

import (
	"time"

	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// A sender's clock is believed within these bounds. One that seems slow may be right, and its request a repeat with the stamp of
// the first attempt, which must not move to another day.
const (
	fastClock = 10 * time.Minute
	slowClock = store.MessageWindow
)

// unsetClock is later than any clock gets that has started from 1970.
var unsetClock = period.Date(1980, time.January, 1)

// skew is what must be added to the times of the messages that were sent at one moment.
type skew struct {
	sent string
	by   time.Duration
}

func (c *Calls) readTime(call *sdk.Call) (moment, error) {
	if call.Time == "" {
		return momentOf(c.now), nil
	}
	when, err := c.times.parse(0, call.Time, "")
	if err != nil || !c.Live || !when.timed || call.Sent == "" {
		return when, err
	}
	if call.Sent != c.skew.sent {
		c.skew = skew{sent: call.Sent}
		// A stamp that cannot be read says nothing against the clock.
		if sent, err := c.times.parse(0, call.Sent, ""); err == nil && sent.timed {
			if by := c.now.Sub(time.UnixMicro(sent.instant(c.times.zone))); by > slowClock || by < -fastClock {
				c.skew.by = by
			}
		}
	}
	if c.skew.by == 0 {
		return when, nil
	}
	return momentOf(time.UnixMicro(when.instant(c.times.zone)).Add(c.skew.by).In(c.times.zone)), nil
}

// momentOf takes a time in the store's zone.
func momentOf(t time.Time) moment {
	return moment{day: period.DayOf(t), timed: true, clock: time.Duration(t.Hour()) * time.Hour, exact: t}
}
