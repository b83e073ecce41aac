package saved

import (
	"time"

	"rollcall/internal/dates"
	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// formatTime writes an instant to the minute.
func formatTime(t time.Time, zone *time.Location) message.Message {
	t = t.In(zone)
	return message.Sense("date and time", "%s, %s", dates.Day(period.DayOf(t)), t.Format("15:04"))
}

// localTime writes an instant in the store's zone.
func localTime(f layout.Frame, t time.Time) message.Message { return formatTime(t, f.Now.Location()) }

func savedWords(f layout.Frame, v report.Revision) message.Message {
	saved := message.Sense("at a time", "Saved %s", localTime(f, v.Updated))
	if v.Editor != "" {
		saved = message.New("Saved %s by %s", localTime(f, v.Updated), account.Who(v.Editor))
	}
	if v.Author != v.Editor {
		return message.New("%s, made by %s", saved, account.Who(v.Author))
	}
	return saved
}

func weekdayName(number int) message.Message { return dates.Weekday(time.Weekday(number % 7)) }

func scheduleWords(s *report.Schedule) message.Message {
	switch s.Every {
	case period.Weekly:
		return message.New("Every %s at %s", weekdayName(s.On), s.At)
	case period.Monthly:
		if s.On > 28 {
			return message.New("On day %d of every month, or the last day of a shorter one, at %s", s.On, s.At)
		}
		return message.New("On day %d of every month at %s", s.On, s.At)
	default:
		return message.New("Every day at %s", s.At)
	}
}
