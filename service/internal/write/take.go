package write

import (
	"context"
	"time"

	"rollcall/service/fault"
)

// Take writes arrivals.
func (s *Service) Take(ctx context.Context, arrivals []Arrival) (refused []Refusal, err error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	for i, a := range arrivals {
		if a.Event == "" {
			continue
		}
		when := time.Date(1970, 1, 1+int(a.At.Day), a.At.Clock, 0, 0, 0, settings.Zone).Format(time.RFC3339)
		if _, err := s.Record(ctx, Event{Event: a.Event, User: UserID(a.User), Time: when, Amounts: &a.Amounts, Properties: &a.Properties}); fault.Passing(err) {
			return nil, err
		} else if err != nil {
			refused = append(refused, Refusal{i, err})
		}
	}
	return refused, nil
}
