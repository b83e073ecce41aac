package attach

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
)

// AttachNow is Attach, followed by a first Archive if the attachment is archived.
func (s *Service) AttachNow(ctx context.Context, attachment Attachment, progress func(done, total int)) (*AttachedKeys, error) {
	keys, err := s.Attach(ctx, attachment)
	if err != nil {
		return nil, err
	}
	if keys.Archive {
		copied, err := s.Archive(ctx, keys.Name, progress)
		if err != nil {
			return keys, message.Errorf("%s is attached, but not yet archived: %w", query.Quote(keys.Name), err)
		}
		keys.note(copied.NoteMessages()...)
	}
	return keys, nil
}

// Accept attaches the clear proposals of a discovery and marks them in it.
func (s *Service) Accept(ctx context.Context, d *Discovery, archive bool, progress func(name string) func(done, total int)) error {
	for i := range d.Proposals {
		p := &d.Proposals[i]
		if !p.Clear() {
			continue
		}
		if p.Archive && !archive {
			p.Archive, p.Notes = false, []string{}
		}
		// A refusal is left to AttachNow.
		if used, _ := s.nameInUse(ctx, p.Attachment); used {
			p.noteSkipped(message.New("It was not attached: the name %s is in use. Choose another, or attach it by itself.", query.Quote(p.Name)))
			continue
		}
		if p.PerUser() && !archive {
			p.noteSkipped(message.New("It was not attached: keys with a bit per day can be read only through an archive."))
			continue
		}
		var steps func(done, total int)
		if progress != nil {
			steps = progress(p.Name)
		}
		switch made, err := s.AttachNow(ctx, p.Attachment, steps); {
		case err == nil:
			p.Attached = true
			p.note(made.NoteMessages()...)
		case made == nil && fault.From(err).Code.BadInput():
			p.noteSkipped(message.New("It was not attached: %s.", err))
		default:
			return err
		}
	}
	return nil
}

// noteSkipped says why a proposal was not attached, in place of its other notes.
func (p *Proposal) noteSkipped(why message.Message) { p.Notes = []string{p.said.Add(why)} }
