package lifetime

import (
	"regexp"
	"strconv"
	"time"

	"rollcall/service/message"
)

var formatted = regexp.MustCompile(`^([0-9]+)([dhms])$`)

// Words is a lifetime as Format gives it, and as Parse takes it in any language: 90d or 90 天. Any other text stays as it is.
func Words(text string) message.Message {
	if text == forever {
		return message.New("forever")
	}
	parts := formatted.FindStringSubmatch(text)
	if parts == nil {
		return message.Text(text)
	}
	switch n, unit := parts[1], parts[2]; unit {
	case "d":
		return message.Sense("lifetime", "%sd", n)
	case "h":
		return message.Sense("lifetime", "%sh", n)
	case "m":
		return message.Sense("lifetime", "%sm", n)
	default:
		return message.Sense("lifetime", "%ss", n)
	}
}

// Spell is a lifetime in full: 400 days.
func Spell(lifetime time.Duration) message.Message {
	parts := formatted.FindStringSubmatch(Format(lifetime))
	if parts == nil {
		return Words(forever)
	}
	switch n, _ := strconv.Atoi(parts[1]); parts[2] {
	case "d":
		return message.Count(n, "day")
	case "h":
		return message.Count(n, "hour")
	case "m":
		return message.Count(n, "minute")
	default:
		return message.Count(n, "second")
	}
}
