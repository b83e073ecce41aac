package admin

import (
	"context"

	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Delete removes a name of any kind with all its data, unless a saved audience or formula uses it.
func (s *Service) Delete(ctx context.Context, name string) error {
	ctx = conn.OnMaster(ctx)
	err := withDefinitions(ctx, s.Store, func(ctx context.Context, saved []*store.Record) error {
		if _, err := s.deletable(ctx, name, saved); err != nil {
			return err
		}
		return s.Store.BeginDelete(ctx, name)
	})
	if err != nil {
		return err
	}
	return s.Store.FinishDelete(ctx, name)
}

// deletable returns the record of a name, or says why it may not be deleted.
func (s *Service) deletable(ctx context.Context, name string, saved []*store.Record) (*store.Record, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	if a, attached := settings.Attached.Of(name); attached && name != store.All {
		return nil, fault.New(fault.Conflict, "%s is attached to the keys %s, which Rollcall never deletes; detach it first", query.Quote(name), a.Pattern)
	}
	record, err := s.Existing(ctx, name)
	if err != nil {
		return nil, err
	}
	return record, DependentsOf(saved).CheckUnused(name)
}

// DayRange is days of an event, from one period to another, as in a Scope. Both are required.
type DayRange struct {
	Event string `json:"event" form:"event"`
	From  string `json:"from" form:"from"`
	To    string `json:"to" form:"to"`
}

// StoredDays lists the days that DeleteDays would remove.
func (s *Service) StoredDays(ctx context.Context, target DayRange) ([]period.Day, error) {
	record, days, err := s.resolveDays(ctx, target)
	if err != nil {
		return nil, err
	}
	return record.Kept(days, s.Now().Unix()), nil
}

// DeleteDays removes days of an event.
func (s *Service) DeleteDays(ctx context.Context, target DayRange) error {
	ctx = conn.OnMaster(ctx)
	record, days, err := s.resolveDays(ctx, target)
	if err != nil {
		return err
	}
	return s.Store.DeleteDays(ctx, record, days)
}

func (s *Service) resolveDays(ctx context.Context, target DayRange) (*store.Record, period.Range, error) {
	var none period.Range
	record, err := s.Existing(ctx, target.Event)
	switch {
	case err != nil:
		return nil, none, err
	case record.Kind != store.Event:
		return nil, none, fault.Invalid("event", "%s is %s, and has no days", query.Quote(record.Name), record.Kind.WithArticle())
	case input.Normalize(target.From) == "":
		return nil, none, fault.Invalid("from", "give the first day to delete")
	case input.Normalize(target.To) == "":
		return nil, none, fault.Invalid("to", "give the last day to delete")
	}
	q, err := s.Analyses.Begin(ctx, analysis.Scope{From: target.From, To: target.To})
	if err != nil {
		return nil, none, err
	}
	ends, _ := dates.ReadEnds(input.Normalize(target.From), input.Normalize(target.To), q.Settings().Zone) // Begin has read them
	if ends.Widened != "" {
		return nil, none, fault.Invalid(ends.Widened, "only whole days can be deleted, and that time is not midnight in the store's time zone; give a day")
	}
	if len(record.Within(q.Days())) == 0 {
		return nil, none, fault.InField("from", fault.New(fault.NotFound, "%s has no days in %s", query.Quote(record.Name), q.Days()))
	}
	return record, q.Days(), nil
}
