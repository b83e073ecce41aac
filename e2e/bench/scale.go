package main

import (
	"context"
	"fmt"

	"rollcall/service/period"
)

// addScale allows ten times the work twelve times the time.
func (r *report) addScale(work string, smaller, larger times, timesTheWork float64) {
	longer, limit := larger.over(smaller), 1.2*timesTheWork
	r.add(scaleTable, verdict{"at most " + figure(limit), longer > limit}, work, smaller.String(), larger.String(), figure(longer))
}

var tenth = &dataset{
	name: "a tenth of active", write: writeActive,
	population: func(s size) population { return past(size{s.Users / 10, s.Days}) },
}

var scaleUsers = measurement{"scale-users", []*dataset{tenth, active}, func(ctx context.Context, b *bench) error {
	few, many := b.sites[tenth], b.sites[active]
	for _, warm := range []bool{false, true} {
		smaller, err := retention.times(ctx, b, few, few.population, warm)
		if err != nil {
			return err
		}
		larger, err := retention.times(ctx, b, many, many.population, warm)
		if err != nil {
			return err
		}
		b.addScale(fmt.Sprintf("retention table, %s: %s and %s users", stateName(warm), comma(few.Users), comma(many.Users)), smaller, larger, 10)
	}
	return nil
}}

// scaleDays has the questions whose work grows as the days do. A retention table's grows as their square.
var scaleDays = measurement{"scale-days", []*dataset{year}, func(ctx context.Context, b *bench) error {
	s := b.sites[year]
	short := population{s.Users, period.Range{From: s.Days.From, To: s.Days.From + period.Day(s.Days.Len()/10-1)}}
	for _, r := range []*race{trend, union, lifecycle} {
		smaller, err := r.times(ctx, b, s, short, false)
		if err != nil {
			return err
		}
		larger, err := r.times(ctx, b, s, s.population, false)
		if err != nil {
			return err
		}
		b.addScale(fmt.Sprintf("%s, cold: %d and %d days", r.work, short.Days.Len(), s.Days.Len()),
			smaller, larger, float64(s.Days.Len())/float64(short.Days.Len()))
	}
	return nil
}}
