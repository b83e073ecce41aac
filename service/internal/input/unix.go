package input

import "time"

// UnixTime reads a number as seconds, milliseconds, microseconds or nanoseconds, by how many digits it has. Only seconds keep
// their fraction, which is in billionths.
func UnixTime(digits string, fraction int64) (_ time.Time, ok bool) {
	var value int64
	for i := range len(digits) {
		value = 10*value + int64(digits[i]-'0')
	}
	switch len(digits) {
	case 9, 10:
		return time.Unix(value, fraction), true
	case 12, 13:
		return time.UnixMilli(value), true
	case 16:
		return time.UnixMicro(value), true
	case 19:
		return time.Unix(0, value), digits[0] != '9' // which may be past the range of int64
	}
	return time.Time{}, false
}
