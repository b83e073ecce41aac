// Package lifetime reads and spells how long something is kept.
package lifetime

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

const (
	oneDay      = 24 * time.Hour
	maxLifetime = 36_500 * oneDay
	forever     = "forever"
	number      = `[0-9]{1,10}|[0-9]{1,3}(?:,[0-9]{3}){1,2}`
)

var (
	lifetimeForm  = regexp.MustCompile(`^(` + number + `) *(s(?:econds?)?|m(?:inutes?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?)$`)
	lifetimeUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": oneDay, "w": 7 * oneDay, "y": 365 * oneDay}
)

// Parse reads 90s, 30m, 12h, 7d, 4w or forever, from a parameter. It also takes what pages show: 7 days, 1 year, never, 90天.
func Parse(field, text string) (time.Duration, error) {
	typed := strings.ToLower(strings.TrimSpace(width.Fold.String(text)))
	english := fromChinese(typed)
	if english == forever || english == "never" {
		return store.Forever, nil
	}
	parts := lifetimeForm.FindStringSubmatch(english)
	if parts == nil {
		return 0, fault.Invalid(field, "%.40q is not a lifetime; write 90s, 30m (minutes), 12h, 7d, 4w or forever", text)
	}
	n, _ := strconv.ParseInt(strings.ReplaceAll(parts[1], ",", ""), 10, 64)
	if unit := lifetimeUnits[parts[2][:1]]; n >= 1 && n <= int64(maxLifetime/unit) {
		return time.Duration(n) * unit, nil
	}
	return 0, fault.Invalid(field, "a lifetime is from 1s to %s, or forever, not %s", Words(Format(maxLifetime)), typed)
}

// Format is the inverse of Parse.
func Format(lifetime time.Duration) string {
	for _, unit := range []string{"d", "h", "m", "s"} {
		if lifetime > 0 && lifetime%lifetimeUnits[unit] == 0 {
			return strconv.Itoa(int(lifetime/lifetimeUnits[unit])) + unit
		}
	}
	return forever
}
