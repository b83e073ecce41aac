package analysis

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
)

// calendarColumns is the days of the longest month.
const calendarColumns = 31

// calendarMonth is one row of a user's calendar.
type calendarMonth struct {
	name message.Message
	days []calendarDay
}

// calendarDay has a class for its look, and the same in words if there is something to say.
type calendarDay struct {
	class string
	words message.Message
}

// calendarMonths runs from the first month that has something to show to the last.
// Days outside the range that was asked about are left open.
func calendarMonths(calendar service.Calendar, asked period.Range) (months []calendarMonth) {
	marked := slices.Concat(calendar.Days, calendar.Missing)
	for _, month := range period.Monthly.Split(period.Monthly.Widen(period.Range{From: slices.Min(marked), To: slices.Max(marked)})) {
		row := calendarMonth{name: dates.Month(month.From)}
		for day := month.From; day <= month.To; day++ {
			cell := calendarDay{class: "idle"}
			switch {
			case slices.Contains(calendar.Days, day):
				cell = calendarDay{"did", dates.WithWeekday(day)}
			case slices.Contains(calendar.Missing, day):
				cell = calendarDay{"missing", message.New("%s: the data is missing", dates.WithWeekday(day))}
			case !asked.Contains(day):
				cell.class = "outside"
			}
			row.days = append(row.days, cell)
		}
		months = append(months, row)
	}
	return months
}

// lastKnown is the last day for which it is known whether the user did an event.
func (p *UserPage) lastKnown(event service.UserEvent) period.Day {
	if event.Through != nil {
		return min(p.today(), *event.Through)
	}
	return p.today()
}

// shortestStreak is the fewest days in a row whose end is worth a remark.
const shortestStreak = 3

// brokenStreak says how the latest streak of an event ended, or is empty if none did in the days shown.
func (p *UserPage) brokenStreak(event service.UserEvent) message.Message {
	user := p.Result
	var run, broken period.Range
	for i, day := range event.Days {
		if i == 0 || day != run.To+1 {
			run.From = day
		}
		run.To = day
		ends := i+1 == len(event.Days) || event.Days[i+1] != day+1
		if ends && run.Len() >= shortestStreak && day < min(user.To, p.today()-1, p.lastKnown(event)) {
			broken = run
		}
	}
	if broken.Len() < shortestStreak {
		return message.Message{}
	}
	gap := broken.To + 1
	var others []string
	for _, other := range user.Events {
		if slices.Contains(other.Days, gap) {
			others = append(others, other.Name)
		}
	}
	why := message.New("nothing at all was recorded for this user that day")
	switch {
	case slices.Contains(event.Missing, gap):
		why = message.New("the data of that day has expired or been lost, for every user")
	case len(others) > 0:
		why = message.New("that day has %s for this user, but no %s", message.List(firstFew(others, 3)), event.Name)
	case p.narrowed():
		why = message.New("none of the names that were looked at has this user that day")
	}
	length := message.Count(broken.Len(), "day")
	if broken.From == user.From && p.Asked.From != "" { // it may have begun before the days shown
		length = message.Sense("number of days", "at least %s", length)
	}
	return message.New("The last streak to end ran for %s, %s. It broke on %s: %s.", length, dates.Days(broken), dates.WithWeekday(gap), why)
}
