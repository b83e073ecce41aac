// Package ui holds the components and the number formats that every
// page shares. It builds no URL: those are given to it.
package ui

import (
	"rollcall/service/message"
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

// Users is "12,345 users", or a dash.
func Users(n *int64) message.Message {
	if n == nil {
		return message.Text(Count(nil))
	}
	return message.Count(*n, "user")
}
