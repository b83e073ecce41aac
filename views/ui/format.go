// Package ui holds the components and the number and date formats that every
// page shares. It builds no URL: those are given to it.
package ui

import (
	"fmt"
	"strings"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// Count writes 12,345, or a dash for a count that is not known.
func Count(n *int64) string { return table.Maybe(table.Count, n).String() }

// Bytes writes 1.3 MB, or a dash.
func Bytes(n *int64) string { return table.Maybe(table.Bytes, n).String() }

// Rate writes 41.2%, or a dash. It never rounds some users to none, or most to all.
func Rate(rate *float64) string {
	switch {
	case rate != nil && *rate > 0 && *rate < 0.0005:
		return "<0.1%"
	case rate != nil && *rate >= 0.9995 && *rate < 1:
		return ">99.9%"
	case rate != nil && *rate == 1:
		return "100%"
	default:
		return table.Maybe(table.Rate, rate).String()
	}
}

// Users writes "12,345 users", or a dash.
func Users(n *int64) string {
	if n == nil {
		return Count(nil)
	}
	return message.Count(*n, "user").String()
}

// Day writes 1 Dec 2026.
func Day(d period.Day) string { return d.UTC().Format("2 Jan 2006") }

// Weekday writes Tue 1 Dec 2026.
func Weekday(d period.Day) string { return d.UTC().Format("Mon 2 Jan 2006") }

// Days writes a range without saying its month or year twice: 1 – 7 Dec 2026.
func Days(r period.Range) string {
	from, to := r.From.UTC(), r.To.UTC()
	switch {
	case r.From == r.To:
		return Day(r.To)
	case from.Year() != to.Year():
		return Day(r.From) + " – " + Day(r.To)
	case from.Month() != to.Month():
		return from.Format("2 Jan") + " – " + Day(r.To)
	default:
		return fmt.Sprintf("%d – %s", from.Day(), Day(r.To))
	}
}

// Capital writes a word with a capital first letter.
func Capital[Word ~string](word Word) string {
	n := min(1, len(word))
	return strings.ToUpper(string(word[:n])) + string(word[n:])
}
