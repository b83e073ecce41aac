package attach

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// withLock runs work while nobody else changes the attachment of a name, or writes its archive.
// What work reads of the store comes from masters, since it decides who is dropped.
func (s *Service) withLock(ctx context.Context, name string, work func(context.Context) error) error {
	return s.Conn.AwaitLock(conn.OnMaster(ctx), s.Store.LockKey(fmt.Sprintf("attachment-%.8x", sha256.Sum256([]byte(name)))), work)
}

// whileAttached is withLock for work that rests on an attachment as it was read. It refuses if the
// name has since been detached, or has come to mean other keys or users.
func (s *Service) whileAttached(ctx context.Context, a store.Attachment, work func(ctx context.Context, current store.Attachment) error) error {
	return s.withLock(ctx, a.Name, func(ctx context.Context) error {
		settings, err := s.Store.Settings(ctx)
		if err != nil {
			return err
		}
		current, ok := settings.Attached.Named(a.Name)
		if !ok || current.Rebuild.Discarding() || current.Generation != a.Generation || !sameMapping(current, a) {
			return errAttachedAnew(a.Name)
		}
		return work(ctx, current)
	})
}

func errAttachedAnew(name string) error {
	return fault.New(fault.Conflict, "%s was detached or attached anew meanwhile; try again", query.Quote(name))
}

// apply carries out a plan, unless another has been carried out for its name since it was made.
func (s *Service) apply(ctx context.Context, p *attachPlan) error {
	work := func(ctx context.Context) error {
		return s.withLock(ctx, p.next.Name, func(ctx context.Context) error {
			settings, err := s.Store.Settings(ctx)
			if err != nil {
				return err
			}
			current, _ := settings.Attached.Named(p.next.Name)
			if current.Generation != p.former.Generation || !sameMapping(current, p.former) && !sameMapping(current, p.next) {
				return errAttachedAnew(p.next.Name)
			}
			return s.replace(ctx, p)
		})
	}
	if p.discard == "" {
		return work(ctx)
	}
	// The upkeep of an older server takes no lock but this one, and does not notice a change of mapping.
	return s.Conn.AwaitLock(ctx, s.Store.LockKey(ArchiveJob), work)
}

func (s *Service) replace(ctx context.Context, p *attachPlan) error {
	next := p.next
	if p.discard == "" {
		return s.putAttachment(ctx, p, next)
	}
	next.Generation++
	if p.former.Name != "" {
		if err := s.discard(ctx, p.former, p.discard, next); err != nil {
			return err
		}
	}
	// One of the two may be a family, whose names are not the other's.
	if p.replace && (p.former.Name == "" || p.former.Family != next.Family) {
		if err := s.discard(ctx, next, store.DiscardingDays, next); err != nil {
			return err
		}
	}
	if next.Rebuild = ""; next.Archive {
		next.Rebuild = store.Refilling
	}
	return s.putAttachment(ctx, p, next)
}

// putAttachment writes the attachment last, so that a run that was stopped is finished by repeating it.
func (s *Service) putAttachment(ctx context.Context, p *attachPlan, next store.Attachment) error {
	if !sameMapping(p.former, next) {
		if err := s.unsealOutgrown(ctx, p.settings, next); err != nil {
			return err
		}
	}
	return s.Store.Attach(ctx, next)
}

// discard empties the archive of an attachment, and leaves it marked so that its names and all give
// no complete number. It deletes the events that are left with no days, unless the successor has them too.
func (s *Service) discard(ctx context.Context, a store.Attachment, what store.Rebuild, successor store.Attachment) error {
	a.Rebuild, a.Generation = what, successor.Generation
	if err := s.Store.Attach(ctx, a); err != nil {
		return err
	}
	events, err := s.eventsOf(ctx, a)
	if err != nil {
		return err
	}
	if err := s.Store.Discard(ctx, events, what); err != nil {
		return err
	}
	if events, err = s.eventsOf(ctx, a); err != nil {
		return err
	}
	for _, event := range events {
		inherited := successor.Kind == store.Event && successor.Claims(event.Name)
		if !inherited && len(s.keptDays(event)) == 0 {
			if err := s.Store.Delete(ctx, event.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// eventsOf lists the stored events that have the names of some attachments.
func (s *Service) eventsOf(ctx context.Context, attachments ...store.Attachment) ([]*store.Record, error) {
	kinds, err := s.Store.Names(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for name, kind := range kinds {
		if _, claimed := store.Attachments(attachments).Of(name); claimed && kind == store.Event {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	events, err := s.Store.Lookup(ctx, names...)
	return slices.DeleteFunc(events, func(r *store.Record) bool { return r == nil }), err
}
