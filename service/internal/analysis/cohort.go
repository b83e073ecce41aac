package analysis

import (
	"context"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/query"
)

// This file has what retention, drivers and experiments share: following users from the period in which they start.

// bindReturn reads what counts as coming back. For a blank text that is the start, without its first().
func (q *Question) bindReturn(ctx context.Context, text string, start *compile.Query) (*compile.Query, error) {
	if strings.TrimSpace(text) != "" {
		return q.parseFramed(ctx, "return", text)
	}
	back, err := q.Bind(ctx, "start", start.WithoutFirst())
	if err != nil {
		return nil, err
	}
	return back, checkFramed("start", back)
}

// offsetDays is the days of the offsets from first to last, for those who start on a day.
func offsetDays(unit period.Unit, start period.Day, first, last int) period.Range {
	return query.After{Unit: unit, From: first, To: last}.Window(start)
}

// inWindow gives each period with the users whose window holds it, so that an event's days are read once, however the
// windows overlap. A window is so many periods, from that of the user's cohort on. The cohorts are in order, and have no
// user in common.
func (q *Question) inWindow(cohorts []compile.Entry, unit period.Unit, window int) (periods []compile.Entry) {
	// reached has, by a cohort's first day, its users and those of all the earlier ones.
	reached := map[period.Day]compile.Set{}
	var everyone compile.Set
	for _, cohort := range cohorts {
		everyone = q.Or(everyone, cohort.Users)
		reached[cohort.Days.From] = everyone
	}
	var (
		begun, ended compile.Set
		open         int
	)
	last := offsetDays(unit, cohorts[len(cohorts)-1].Days.From, 0, window-1)
	for _, days := range unit.Split(period.Range{From: cohorts[0].Days.From, To: last.To}) {
		if users, ok := reached[unit.Add(days.From, -window)]; ok {
			ended, open = users, open-1
		}
		if users, ok := reached[days.From]; ok {
			begun, open = users, open+1
		}
		if open > 0 {
			periods = append(periods, compile.Entry{Days: days, Users: q.AndNot(begun, ended)})
		}
	}
	return periods
}
