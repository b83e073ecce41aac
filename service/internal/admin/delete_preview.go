package admin

import (
	"context"
	"slices"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// EraseLimits is what everyone who erases a user must be told.
const EraseLimits = "Erasing cannot reach attached keys or backups; remove the user from those yourself."

// DescribeDelete says what Delete would take, as in "the tag vip with its 2 users", or why it would refuse.
func (s *Service) DescribeDelete(ctx context.Context, name string) (message.Message, error) {
	// A store that is of a newer format, or is being restored, must be refused before its catalog is read.
	if _, err := s.Store.Settings(ctx); err != nil {
		return message.Message{}, err
	}
	saved, err := s.Store.Definitions(ctx)
	if err != nil {
		return message.Message{}, err
	}
	record, err := s.deletable(ctx, name, saved)
	if err != nil {
		return message.Message{}, err
	}
	what := message.Sense("kind and name", "the %s %s", record.Kind, query.Quote(name))
	switch record.Kind {
	case store.Event:
		days := record.Kept(period.Calendar(), s.Now().Unix())
		return withTotals(message.Sense("event and days", "%s with its %s", what, DescribeDays(days)), record, days), nil
	case store.Audience, store.Formula:
		return what, nil
	}
	held, err := s.Analyses.Inventory(ctx, analysis.InventoryRequest{Name: name})
	switch {
	case err != nil:
		return message.Message{}, err
	case len(held.Names) == 0 || held.Names[0].Users.Count == nil:
		return what, nil
	case record.Kind == store.Dimension:
		return message.New("%s with its values for %s", what, message.Count(*held.Names[0].Users.Count, "user")), nil
	}
	return message.Sense("tag and users", "%s with its %s", what, message.Count(*held.Names[0].Users.Count, "user")), nil
}

// DescribeDeleteDays says what DeleteDays would take, or why it would refuse.
func (s *Service) DescribeDeleteDays(ctx context.Context, target DayRange) (message.Message, error) {
	days, err := s.StoredDays(ctx, target)
	if err != nil {
		return message.Message{}, err
	}
	record, err := s.Existing(ctx, target.Event)
	if err != nil {
		return message.Message{}, err
	}
	return withTotals(message.Sense("days and event", "%s of %s", DescribeDays(days), query.Quote(target.Event)), record, days), nil
}

// withTotals adds to the description of some days of an event what they have beside their users.
func withTotals(what message.Message, event *store.Record, days []period.Day) message.Message {
	var some store.Kept
	for _, day := range days {
		for _, stored := range event.Within(period.Daily.Of(day)) {
			some |= stored.Coverage.Some
		}
	}
	keeps := event.KeepsOf(some)
	var parts []message.Message
	if keeps.Times {
		parts = append(parts, message.Sense("how often", "times"))
	}
	for _, name := range slices.Concat(keeps.Amounts, keeps.Properties) {
		parts = append(parts, message.Text(query.Quote(name)))
	}
	if parts == nil {
		return what
	}
	return message.Sense("days and what they keep", "%s, including %s", what, message.List(parts))
}

// DescribeDays says how many days there are, and from when to when. They must be in order.
func DescribeDays(days []period.Day) message.Message {
	switch len(days) {
	case 0:
		return message.Count(0, "day")
	case 1:
		return message.New("1 day (%s)", days[0])
	}
	return message.Sense("days, the first and the last", "%s (%s to %s)", message.Count(len(days), "day"), days[0], days[len(days)-1])
}
