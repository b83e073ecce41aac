package importer

import (
	"strings"
	"time"
)

// readClock reads the rest of a text as a time of day and an optional zone.
func (s *stamp) readClock(in *scanner) error {
	am := in.take("上午", "凌晨", "早上")
	pm := !am && in.take("下午", "晚上")
	in.spaces()

	hour, digits := in.number()
	var minute, second int64
	switch {
	case digits == 6:
		hour, minute, second = hour/1e4, hour/100%100, hour%100
	case digits == 4:
		hour, minute = hour/100, hour%100
	case digits == 0 || digits > 2:
		return errClock
	case in.take(":", "时", "点", "時", "."):
		if minute, digits = in.number(); digits > 2 {
			return errClock
		}
		if in.take(":", "分", ".") {
			if second, digits = in.number(); digits > 2 {
				return errClock
			}
		}
	}
	nanos := in.fraction()
	in.take("秒")
	in.spaces()
	am = am || in.take("am", "a.m.", "上午")
	pm = pm || in.take("pm", "p.m.", "下午")
	switch {
	case am && hour > 12, minute > 59, second > 60, hour > 24, hour == 24 && minute+second+nanos > 0:
		return errClock
	case am && hour == 12:
		hour = 0
	case pm && hour < 12:
		hour += 12
	}
	second = min(second, 59) // a leap second belongs to the day that it ends
	s.timed, s.clock = true, time.Duration((hour*3600+minute*60+second)*1e9+nanos)
	in.spaces()
	if in.rest == "" {
		return nil
	}
	return s.readZone(in)
}

// readZone reads Z, UTC or an offset. A name such as CST is refused unless an
// offset comes with it, since it means several zones.
func (s *stamp) readZone(in *scanner) error {
	s.zoned = in.take("Z", "UTC", "GMT")
	behind := in.take("-", "−")
	if behind || in.take("+") {
		hours, digits := in.number()
		var minutes int64
		if digits == 4 {
			hours, minutes = hours/100, hours%100
		} else if in.take(":") {
			minutes, digits = in.number()
		}
		if digits == 0 || digits == 3 || digits > 4 || hours > 14 || minutes > 59 {
			return errZone
		}
		s.zoned, s.offset = true, time.Duration(hours*60+minutes)*time.Minute
		if behind {
			s.offset = -s.offset
		}
		// The zone's name may follow: CST, (China Standard Time) or [Asia/Shanghai].
		in.spaces()
		if strings.IndexAny(in.rest, "([") == 0 || len(in.rest) <= 5 && strings.Trim(in.rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
			return nil
		}
	}
	if !s.zoned {
		s.zoneName = in.rest
	}
	if !s.zoned || in.rest != "" {
		return errZone
	}
	return nil
}
