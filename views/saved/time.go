package saved

import (
	"fmt"
	"time"

	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// formatTime writes an instant to the minute.
func formatTime(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("2 Jan 2006, 15:04")
}

// localTime writes an instant in the store's zone.
func localTime(f layout.Frame, t time.Time) string { return formatTime(t, f.Now.Location()) }

func savedWords(f layout.Frame, v report.Revision) string {
	words := "Saved " + localTime(f, v.Updated)
	if v.Editor != "" {
		words += " by " + v.Editor
	}
	if v.Author != v.Editor {
		words += ", made by " + v.Author
	}
	return words
}

func weekdayName(number int) string { return time.Weekday(number % 7).String() }

func scheduleWords(s *report.Schedule) string {
	switch s.Every {
	case period.Weekly:
		return fmt.Sprintf("Every %s at %s", weekdayName(s.On), s.At)
	case period.Monthly:
		if s.On > 28 {
			return fmt.Sprintf("On day %d of every month, or the last day of a shorter one, at %s", s.On, s.At)
		}
		return fmt.Sprintf("On day %d of every month at %s", s.On, s.At)
	default:
		return "Every day at " + s.At
	}
}
