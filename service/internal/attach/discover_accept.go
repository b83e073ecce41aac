package attach

import (
	"context"
	"fmt"

	"rollcall/service/fault"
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
			return keys, fmt.Errorf("%s is attached, but not yet archived: %w", query.Quote(keys.Name), err)
		}
		keys.Notes = append(keys.Notes, copied.Notes...)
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
			p.Notes = []string{"It was not attached: the name " + query.Quote(p.Name) + " is in use. Choose another, or attach it by itself."}
			continue
		}
		if p.PerUser() && !archive {
			p.Notes = []string{"It was not attached: keys with a bit per day can be read only through an archive."}
			continue
		}
		var steps func(done, total int)
		if progress != nil {
			steps = progress(p.Name)
		}
		switch made, err := s.AttachNow(ctx, p.Attachment, steps); {
		case err == nil:
			p.Attached, p.Notes = true, append(p.Notes, made.Notes...)
		case made == nil && fault.From(err).Code.BadInput():
			p.Notes = []string{"It was not attached: " + err.Error() + "."}
		default:
			return err
		}
	}
	return nil
}
