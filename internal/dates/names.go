package dates

import (
	"time"

	"rollcall/service/message"
)

// Weekday is Tuesday.
func Weekday(day time.Weekday) message.Message { return weekdays[day] }

// ShortWeekday is Tue.
func ShortWeekday(day time.Weekday) message.Message { return shortWeekdays[day] }

var (
	months = [...]message.Message{
		message.Sense("month", "January"),
		message.Sense("month", "February"),
		message.Sense("month", "March"),
		message.Sense("month", "April"),
		message.Sense("month", "May"),
		message.Sense("month", "June"),
		message.Sense("month", "July"),
		message.Sense("month", "August"),
		message.Sense("month", "September"),
		message.Sense("month", "October"),
		message.Sense("month", "November"),
		message.Sense("month", "December"),
	}
	shortMonths = [...]message.Message{
		message.Sense("short month", "Jan"),
		message.Sense("short month", "Feb"),
		message.Sense("short month", "Mar"),
		message.Sense("short month", "Apr"),
		message.Sense("short month", "May"),
		message.Sense("short month", "Jun"),
		message.Sense("short month", "Jul"),
		message.Sense("short month", "Aug"),
		message.Sense("short month", "Sep"),
		message.Sense("short month", "Oct"),
		message.Sense("short month", "Nov"),
		message.Sense("short month", "Dec"),
	}
	weekdays = [...]message.Message{
		message.Sense("weekday", "Sunday"),
		message.Sense("weekday", "Monday"),
		message.Sense("weekday", "Tuesday"),
		message.Sense("weekday", "Wednesday"),
		message.Sense("weekday", "Thursday"),
		message.Sense("weekday", "Friday"),
		message.Sense("weekday", "Saturday"),
	}
	shortWeekdays = [...]message.Message{
		message.Sense("short weekday", "Sun"),
		message.Sense("short weekday", "Mon"),
		message.Sense("short weekday", "Tue"),
		message.Sense("short weekday", "Wed"),
		message.Sense("short weekday", "Thu"),
		message.Sense("short weekday", "Fri"),
		message.Sense("short weekday", "Sat"),
	}
)
