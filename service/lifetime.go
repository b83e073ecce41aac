package service

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

const (
	oneDay      = 24 * time.Hour
	maxLifetime = 36_500 * oneDay
	forever     = "forever"
)

var (
	lifetimeForm  = regexp.MustCompile(`^([0-9]{1,10}) ?([smhdw])$`)
	lifetimeUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": oneDay, "w": 7 * oneDay}
)

// parseLifetime reads 90s, 30m, 12h, 7d, 4w or forever.
func parseLifetime(text string) (time.Duration, error) {
	typed := strings.ToLower(strings.TrimSpace(text))
	if typed == forever {
		return store.Forever, nil
	}
	parts := lifetimeForm.FindStringSubmatch(typed)
	if parts == nil {
		return 0, fault.Invalid("keep", "%.40q is not a lifetime; write 90s, 30m (minutes), 12h, 7d, 4w or forever", text)
	}
	n, _ := strconv.ParseInt(parts[1], 10, 64)
	if unit := lifetimeUnits[parts[2]]; n >= 1 && n <= int64(maxLifetime/unit) {
		return time.Duration(n) * unit, nil
	}
	return 0, fault.Invalid("keep", "a lifetime is from 1s to %s, or forever, not %s", formatLifetime(maxLifetime), typed)
}

// formatLifetime is the inverse of parseLifetime.
func formatLifetime(lifetime time.Duration) string {
	for _, unit := range []string{"d", "h", "m", "s"} {
		if lifetime > 0 && lifetime%lifetimeUnits[unit] == 0 {
			return strconv.Itoa(int(lifetime/lifetimeUnits[unit])) + unit
		}
	}
	return forever
}

// spellLifetime is a lifetime in words: 400 days.
func spellLifetime(lifetime time.Duration) string {
	text := formatLifetime(lifetime)
	n, err := strconv.Atoi(text[:len(text)-1])
	if err != nil {
		return text
	}
	return english.Plural(n, map[byte]string{'d': "day", 'h': "hour", 'm': "minute", 's': "second"}[text[len(text)-1]], "")
}
