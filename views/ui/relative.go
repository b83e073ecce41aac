package ui

import (
	"context"
	"regexp"
	"strconv"

	"rollcall/service/message"
	"rollcall/service/period"
)

var (
	namedDays = message.Said{
		message.Sense("typed date", "today"), message.Sense("typed date", "yesterday"),
		message.Sense("typed date", "last week"), message.Sense("typed date", "last month"),
	}
	daysAgo = regexp.MustCompile(`^today-(\d+)d$`)
)

// TypedDate is the text of a date field as its reader would type it, such as 29天前 for today-29d.
// It stays as it is unless the field can read that back.
func TypedDate(ctx context.Context, text string) string {
	words := namedDays.Recall(text)
	if found := daysAgo.FindStringSubmatch(text); found != nil {
		days, _ := strconv.Atoi(found[1]) // too many digits will not read back
		words = message.Sense("typed date", "today-%dd", days)
	}
	if own := In(ctx, words); period.Shorten(own) == text {
		return own
	}
	return text
}

// PlainDate undoes TypedDate, so that a link or a report holds what every reader is shown in their own way.
func PlainDate(text string) string {
	short := period.Shorten(text)
	if isLatin := len([]rune(text)) == len(text); !isLatin && (daysAgo.MatchString(short) || !namedDays.Recall(short).IsText()) {
		return short
	}
	return text
}
