package wording

import (
	"rollcall/service/message"
	"rollcall/service/period"
)

// Against states the earlier days of a comparison.
func Against(days period.Range) Term {
	return DaysTerm("against", message.Sense("term of a question", "Against"), days)
}
