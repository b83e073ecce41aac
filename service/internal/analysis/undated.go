package analysis

import (
	"slices"

	"rollcall/service/message"
	"rollcall/service/query"
)

// CurrentValuesNote is among the notes of an answer about past days that a tag or a dimension filters. It names nothing, so anyone may see it.
const CurrentValuesNote = "Tags and dimensions keep no history, so users are filtered by what they have today, on past days too."

// remarkOnUndated says that the tags and dimensions in the question have only today's values. by is those that split it.
func (q *Question) remarkOnUndated(by ...string) {
	undated := q.Undated()
	for _, name := range by {
		if slices.Contains(undated, name) {
			q.Remark(message.New("%s keeps no history, so users are split by the value that they have today, on past days too.", query.Quote(name)))
		}
	}
	if slices.ContainsFunc(undated, func(name string) bool { return !slices.Contains(by, name) }) {
		q.Remark(message.New(CurrentValuesNote))
	}
}
