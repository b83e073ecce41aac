package main

import (
	"context"
	"fmt"

	"rollcall/service/period"
)

// addScale sets the times of some work against those of ten times as much.
func (r *report) addScale(goal, work string, smaller, larger times) {
	longer := larger.over(smaller)
	r.add(scaleTable, judge(goal, longer), work, smaller.String(), larger.String(), figure(longer))
}

var tenth = &dataset{
	name: "a tenth of active", write: writeActive,
	population: func(s size) population { return recent(size{s.Users / 10, s.Days}) },
}

var scaleUsers = measurement{"scale-users", []*dataset{tenth, active}, func(ctx context.Context, b *bench) error {
	few, many := b.sites[tenth], b.sites[active]
	for _, state := range []state{cold, warm} {
		smaller, err := retention.times(ctx, b, few, few.population, state)
		if err != nil {
			return err
		}
		larger, err := retention.times(ctx, b, many, many.population, state)
		if err != nil {
			return err
		}
		b.addScale(state.goal("scale-users"), fmt.Sprintf("retention table, %s: %s and %s users", state, comma(few.Users), comma(many.Users)), smaller, larger)
	}
	return nil
}}

// scaleDays has the questions whose work grows as the days do. A retention table's grows as their square.
var scaleDays = measurement{"scale-days", []*dataset{year}, func(ctx context.Context, b *bench) error {
	s := b.sites[year]
	short := population{s.Users, period.Range{From: s.Days.From, To: s.Days.From + period.Day(s.Days.Len()/10-1)}}
	for _, r := range []*race{trend, union, lifecycle} {
		smaller, err := r.times(ctx, b, s, short, cold)
		if err != nil {
			return err
		}
		larger, err := r.times(ctx, b, s, s.population, cold)
		if err != nil {
			return err
		}
		b.addScale("scale-days/"+r.name, fmt.Sprintf("%s, cold: %d and %d days", r.work, short.Days.Len(), s.Days.Len()), smaller, larger)
	}
	return nil
}}
