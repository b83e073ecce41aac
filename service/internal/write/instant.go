package write

import (
	"strconv"
	"strings"
	"time"

	"rollcall/service/internal/input"
)

// parseInstant reads RFC 3339, or a Unix time.
func parseInstant(text string) (_ time.Time, ok bool) {
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return instant, true
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if strings.Trim(whole+fraction, "0123456789") != "" {
		return time.Time{}, false
	}
	billionths, _ := strconv.ParseInt((fraction + "000000000")[:9], 10, 64) // they are digits
	return input.UnixTime(whole, billionths)
}
