package analysis

import (
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// remarkOnUndated says that the tags and dimensions in a question about past days have only today's values.
// It returns today if it has said so.
func (q *Question) remarkOnUndated() *period.Day {
	undated := q.UndatedOnPastDays()
	if len(undated) == 0 || !q.dates.parsed || q.OneUser {
		return nil
	}
	for _, name := range q.splitBy {
		if slices.Contains(undated, name) {
			q.Remark(message.New("%s keeps no history, so users are split by the value that they have today, on past days too.", query.Quote(name)))
		}
	}
	if slices.ContainsFunc(undated, func(name string) bool { return !slices.Contains(q.splitBy, name) }) {
		q.Remark(message.New("Tags and dimensions keep no history, so users are filtered by what they have today, on past days too."))
	}
	return new(q.Today())
}
