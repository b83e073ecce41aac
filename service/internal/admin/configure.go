package admin

import (
	"context"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// NameSettings changes the settings of a name. A nil field is left as it is.
type NameSettings struct {
	Description *string `json:"description,omitempty"`
	// Keep is how long each day of an event is kept, or a tag from its first write: 90d,
	// or forever. It applies to what is already stored too.
	Keep *string `json:"keep,omitempty"`
	// Hourly switches counting by the hour, for what is written to an event from now on.
	Hourly *bool `json:"hourly,omitempty"`
	// Times switches counting how often each user does an event, for what is written from now on.
	Times *bool `json:"times,omitempty"`
	// Amounts and Properties are added to those that an event keeps from now on. An amount switches Times on.
	Amounts    *analysis.NameList `json:"amounts,omitempty"`
	Properties *analysis.NameList `json:"properties,omitempty"`
	// Dimension makes a new name a dimension that has no values yet, so that an SDK's trait of that name is kept.
	Dimension bool `json:"dimension,omitempty"`
	// Confirm allows a Keep so short that stored days expire at once.
	Confirm bool `json:"confirm,omitempty"`
	// Was is the settings that the editor saw, spelled as the catalog gives them. If one that is to be changed has
	// become something else since, the error has the code fault.Conflict and the field "was".
	Was *NameSettings `json:"-"`
}

// TrimJob names the upkeep job that drops expired days, and so its lock. Whatever moves deadlines holds that lock too.
const TrimJob = "trim"

// Configure changes the settings of a name.
func (s *Service) Configure(ctx context.Context, name string, change NameSettings) error {
	if change.Was == nil {
		return s.configure(ctx, name, change)
	}
	if change.empty() {
		return nil
	}
	return s.Store.Exclusively(ctx, "settings", func(ctx context.Context) error { return s.configure(ctx, name, change) })
}

func (s *Service) configure(ctx context.Context, name string, change NameSettings) error {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	record, err := s.Existing(ctx, name)
	_, attached := settings.Attached.Of(name)
	if kind := change.newKind(attached); err != nil && fault.From(err).Code == fault.NotFound && kind != "" {
		record, err = &store.Record{Name: name, Kind: kind, Keep: store.DefaultKeep}, input.CheckName(kind, name)
	}
	if err != nil {
		return err
	}
	if err := change.checkUnchanged(record); err != nil {
		return err
	}
	keep, err := change.check(record, s.Now().In(settings.Zone))
	if err != nil {
		return err
	}
	if err := change.checkKeeps(record, attached); err != nil {
		return err
	}
	if record.Kind == store.Event || change.Dimension {
		list := []*store.Intent{store.NewIntent(name, record.Kind)}
		list[0].Keeps = change.keeps()
		if err := s.Writes.Admit(ctx, settings, list); err != nil {
			return err
		}
		if _, err := s.Store.Declare(ctx, settings.Zone, list); err != nil {
			return err
		}
	}
	if change.stopsTimes() && record.Keeps.Times {
		err = s.Store.StopTimes(ctx, record)
	}
	if change.Description != nil && err == nil {
		err = s.Store.SetDescription(ctx, name, strings.TrimSpace(*change.Description))
	}
	if change.Hourly != nil && err == nil {
		err = s.Store.SetHourly(ctx, name, *change.Hourly)
	}
	if change.Keep == nil || err != nil {
		return err
	}
	return s.Conn.AwaitLock(ctx, s.Store.LockKey(TrimJob), func(ctx context.Context) error {
		return s.Store.Retime(ctx, name, keep, settings.Zone)
	})
}

// newKind is what the change makes of a name that the catalog lacks. It is empty if the name must exist.
func (c NameSettings) newKind(attached bool) store.Kind {
	switch {
	case c.Dimension:
		return store.Dimension
	case attached || c.Keep != nil || c.Hourly != nil || !c.keeps().IsZero():
		return store.Event
	}
	return ""
}

func (c NameSettings) empty() bool {
	return c.Description == nil && c.Keep == nil && c.Hourly == nil && c.Times == nil && c.keeps().IsZero() && !c.Dimension
}

// checkUnchanged refuses to replace a setting that the editor has not seen. Hourly and Times need no check:
// whoever else has changed one has made the same change.
func (c NameSettings) checkUnchanged(record *store.Record) error {
	if c.Was == nil {
		return nil
	}
	overtaken := func(wanted, was *string, now string) bool {
		return wanted != nil && was != nil && *was != now && strings.TrimSpace(*wanted) != now
	}
	keep := lifetime.Of(record)
	var err error
	switch described, retimed := overtaken(c.Description, c.Was.Description, record.Description), overtaken(c.Keep, c.Was.Keep, keep); {
	case described && retimed:
		err = fault.New(fault.Conflict, "someone else set the description to %q and the lifetime to %s after you opened the settings, "+
			"so yours were not saved; save again to replace theirs", record.Description, lifetime.Words(keep))
	case described:
		err = fault.New(fault.Conflict, "someone else set the description to %q after you opened the settings, "+
			"so yours were not saved; save again to replace theirs", record.Description)
	case retimed:
		err = fault.New(fault.Conflict, "someone else set the lifetime to %s after you opened the settings, "+
			"so yours were not saved; save again to replace theirs", lifetime.Words(keep))
	}
	return fault.InField("was", err)
}

// check returns the lifetime that Keep gives.
func (c NameSettings) check(record *store.Record, now time.Time) (time.Duration, error) {
	name, kind := query.Quote(record.Name), record.Kind.WithArticle()
	switch {
	case c.empty():
		return 0, fault.New(fault.InvalidInput, "nothing to change; give a description, keep, hourly, times, an amount or a property")
	case c.Dimension && record.Kind != store.Dimension:
		return 0, fault.Invalid("dimension", "%s is %s, so it cannot be a dimension too", name, kind)
	case c.Hourly != nil && record.Kind != store.Event:
		return 0, fault.Invalid("hourly", "%s is %s, and only an event is counted by the hour", name, kind)
	case c.Keep != nil && record.Kind != store.Event && record.Kind != store.Tag:
		return 0, fault.Invalid("keep", "%s is %s, and only an event or a tag has a lifetime", name, kind)
	}
	if c.Description != nil {
		if err := plain.CheckDescription(strings.TrimSpace(*c.Description)); err != nil {
			return 0, err
		}
	}
	if c.Keep == nil {
		return 0, nil
	}
	keep, err := lifetime.Parse("keep", *c.Keep)
	if err != nil {
		return 0, err
	}
	return keep, c.checkLoss(record, record.Keeping(keep, now.Location(), now.Unix()), now.Unix())
}

// checkLoss refuses a lifetime that would take data at once.
func (c NameSettings) checkLoss(record, next *store.Record, now int64) error {
	name := query.Quote(record.Name)
	switch {
	case record.Undated.Expired(now):
		return fault.Invalid("keep", "%s has expired; its next write gives it a new lifetime", name)
	case next.Undated.Expired(now):
		return fault.Invalid("keep", "a tag's lifetime counts from its first write, and %s is older than %s; delete it instead", name, lifetime.Words(*c.Keep))
	}
	var going []period.Day
	for _, day := range record.Kept(period.Calendar(), now) {
		if next.Term(day).Expired(now) {
			going = append(going, day)
		}
	}
	if len(going) == 0 || c.Confirm {
		return nil
	}
	return fault.InField("confirm", fault.New(fault.Conflict, "keeping %s for %s would delete %s at once, from %s to %s; confirm to go on",
		name, lifetime.Words(*c.Keep), message.Count(len(going), "day"), going[0], going[len(going)-1]))
}
