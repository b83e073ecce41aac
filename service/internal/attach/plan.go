package attach

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/admin"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// attachPlan is what making an attachment takes. Working it out writes nothing.
type attachPlan struct {
	settings store.Settings
	// former is the zero Attachment if the name has none.
	former, next store.Attachment
	finds        source.Finds
	// replace says that the stored days are not wanted.
	replace bool
	// discard is which stored days go first, or empty.
	discard store.Rebuild
	// changes says what becomes of what has the name now.
	changes []message.Message
}

// PreviewAttach says in sentences what Attach would change of a name that is in use, or why it would refuse.
func (s *Service) PreviewAttach(ctx context.Context, attachment Attachment) ([]message.Message, error) {
	if used, err := s.nameInUse(ctx, attachment); err != nil || !used {
		return nil, err
	}
	p, err := s.planAttach(ctx, attachment)
	if err != nil || len(p.changes) == 0 {
		return nil, err
	}
	return append(p.changes, warningsOf(p.next, p.finds)...), nil
}

func (s *Service) nameInUse(ctx context.Context, attachment Attachment) (bool, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return false, err
	}
	if attachment, err = s.asMeant(ctx, settings, attachment); err != nil {
		return false, err
	}
	next, _, err := attachment.check(settings)
	if _, attached := settings.Attached.Named(next.Name); err != nil || attached {
		return attached, err
	}
	events, err := s.eventsOf(ctx, next)
	return len(events) > 0, err
}

func (s *Service) planAttach(ctx context.Context, attachment Attachment) (*attachPlan, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	if attachment, err = s.asMeant(ctx, settings, attachment); err != nil {
		return nil, err
	}
	p, today := &attachPlan{settings: settings, replace: attachment.Replace}, s.Today(settings)
	var form source.Pattern
	if p.next, form, err = attachment.check(settings); err != nil {
		return nil, err
	}
	if first := period.Calendar().From; form.Running() && (p.next.FirstDay < first || p.next.FirstDay > today) {
		return nil, fault.Invalid("first_day", "the first day is from %s to today, not %s", first, p.next.FirstDay)
	}
	p.former, _ = settings.Attached.Named(p.next.Name)
	if err := s.checkClaims(ctx, p); err != nil {
		return nil, err
	}
	if p.finds, err = s.Source.Inspect(ctx, p.next, today); err != nil {
		return nil, err
	}
	if p.finds.Keys == 0 {
		return nil, s.errNoKeys(ctx, form, today)
	}
	if err := s.checkFinds(p.next, form, p.finds); err != nil {
		return nil, err
	}
	if p.next.Expires, p.next.Generation = p.finds.Expires, p.former.Generation; p.next.Kind == store.Event {
		p.next.First = p.finds.Days.From
	}
	return p, s.planChanges(ctx, p)
}

// checkClaims refuses to hide a stored name.
func (s *Service) checkClaims(ctx context.Context, p *attachPlan) error {
	kinds, err := s.Store.Names(ctx)
	for name, kind := range kinds {
		if !p.next.Claims(name) || name == store.All || kind == store.Event && (p.next.Kind == store.Event || p.replace) {
			continue
		}
		advice := message.New("choose another name")
		if kind == store.Event {
			advice = message.New("choose another name, or discard its days with %s", message.Flag("replace"))
		}
		return fault.InField("name", fault.New(fault.Conflict, "%s is already %s; %s", query.Quote(name), kind.WithArticle(), advice))
	}
	return err
}

// planChanges decides between starting afresh, correcting and merging.
func (s *Service) planChanges(ctx context.Context, p *attachPlan) error {
	claimants, attached := []store.Attachment{p.next}, p.former.Name != ""
	if attached {
		claimants = append(claimants, p.former)
	}
	events, err := s.eventsOf(ctx, claimants...)
	if err != nil {
		return err
	}
	var copied, inherited []period.Day
	for _, event := range events {
		if p.replace || p.next.Claims(event.Name) {
			inherited = append(inherited, s.keptDays(event)...)
		}
		if attached && p.former.Claims(event.Name) {
			copied = append(copied, s.copiedDays(event)...)
		}
	}
	name, same := query.Quote(p.next.Name), sameMapping(p.former, p.next)
	say := func(format string, args ...any) { p.changes = append(p.changes, message.New(format, args...)) }
	if attached && !same {
		say("The name %s goes from %s to %s.", name, attachmentOf(p.former).describeMapping(), attachmentOf(p.next).describeMapping())
	}
	// A correction leaves archiving on, and so must its repeat. Only attaching again what was never corrected turns it off.
	corrected := !same || p.replace || p.former.Generation > 0
	if corrected && p.former.Archive && p.next.Kind == store.Event && sameKeys(p.former, p.next) {
		p.next.Archive = true
	}
	correction := attached && !same && sameKeys(p.former, p.next)
	switch {
	case p.replace && len(events) > 0:
		p.discard = store.DiscardingDays
		say("What is stored of %s is discarded for good: %s.", name, admin.DescribeDays(distinctDays(inherited)))
	case p.former.Rebuild.Discarding():
		p.discard, p.next.Archive = p.former.Rebuild, p.next.Kind == store.Event && (p.next.Archive || p.former.Archive)
		say("The rebuilding of the archive of %s, which was stopped, is finished.", name)
	case correction && len(copied) > 0:
		p.discard, p.next.Archive = store.DiscardingCopies, p.next.Kind == store.Event
		say("The archive of %s is rebuilt from the keys: %s. Users whom only the former mapping made leave all.",
			name, admin.DescribeDays(distinctDays(copied)))
		return s.checkRebuild(ctx, p, events)
	case !same && len(inherited) > 0:
		say("What is stored of %s stays, and the users of these keys are added to it: %s. To start from these keys alone, use %s.",
			name, admin.DescribeDays(distinctDays(inherited)), message.Flag("replace"))
	}
	if p.discard == "" && p.former.Rebuild == store.Refilling && p.next.Archive {
		p.next.Rebuild = store.Refilling
	}
	if p.former.Archive && !p.next.Archive {
		say("The days of %s are no longer archived.", name)
	}
	if p.discard == "" && !attached && len(events) > 0 {
		say("Events named %s can no longer be recorded, only imported.", name)
	}
	return nil
}

func (s *Service) keptDays(event *store.Record) []period.Day {
	return event.Kept(period.Calendar(), s.Now().Unix())
}

func (s *Service) copiedDays(event *store.Record) (days []period.Day) {
	now := s.Now().Unix()
	for _, day := range event.Days {
		if day.Copied(now) {
			days = append(days, day.Day)
		}
	}
	return days
}

func distinctDays(days []period.Day) []period.Day {
	slices.Sort(days)
	return slices.Compact(days)
}

// sameMapping reports whether two attachments make the same users of the same keys.
func sameMapping(a, b store.Attachment) bool {
	formA, _ := source.Parse(a.Pattern) // one that cannot be read is like no other that can
	formB, _ := source.Parse(b.Pattern)
	a.Rebuild, b.Rebuild = "", ""
	return formA.Equal(formB) && a.SegmentSize == b.SegmentSize && a.FirstDayBit == b.FirstDayBit && a.Extension == b.Extension
}

// sameKeys reports whether two attachments are of one family of keys, however they read it.
func sameKeys(a, b store.Attachment) bool {
	formA, _ := source.Parse(a.Pattern)
	formB, _ := source.Parse(b.Pattern)
	return formA.Resembles(formB)
}
