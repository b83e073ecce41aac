package admin

import (
	"context"
	"fmt"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/period"
	"rollcall/service/query"
)

// EraseLimits is what everyone who erases a user must be told.
const EraseLimits = "Erasing cannot reach attached keys or backups; remove the user from those yourself."

// DescribeDelete says what Delete would take, as in "the tag vip with its 2 users", or why it would refuse.
func (s *Service) DescribeDelete(ctx context.Context, name string) (string, error) {
	record, err := s.deletable(ctx, name)
	if err != nil {
		return "", err
	}
	what := fmt.Sprintf("the %s %s", record.Kind, query.Quote(name))
	switch record.Kind {
	case store.Event:
		return what + " with its " + DescribeDays(record.Kept(period.Calendar(), s.Now().Unix())), nil
	case store.Audience:
		return what, nil
	}
	held, err := s.Analyses.Inventory(ctx, analysis.InventoryRequest{Name: name})
	switch {
	case err != nil:
		return "", err
	case len(held.Names) == 0 || held.Names[0].Users.Count == nil:
		return what, nil
	case record.Kind == store.Dimension:
		return what + " with its values for " + write.Counted(*held.Names[0].Users.Count, "user"), nil
	}
	return what + " with its " + write.Counted(*held.Names[0].Users.Count, "user"), nil
}

// DescribeDeleteDays says what DeleteDays would take, or why it would refuse.
func (s *Service) DescribeDeleteDays(ctx context.Context, target DayRange) (string, error) {
	days, err := s.StoredDays(ctx, target)
	if err != nil {
		return "", err
	}
	return DescribeDays(days) + " of " + query.Quote(target.Event), nil
}

// DescribeDays says how many days there are, and from when to when. They must be in order.
func DescribeDays(days []period.Day) string {
	switch len(days) {
	case 0:
		return "0 days"
	case 1:
		return fmt.Sprintf("1 day (%s)", days[0])
	}
	return fmt.Sprintf("%s (%s to %s)", write.Counted(int64(len(days)), "day"), days[0], days[len(days)-1])
}
