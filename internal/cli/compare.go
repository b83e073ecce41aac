package cli

import (
	"context"
	"fmt"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
)

type compareCommand struct {
	Name     string   `arg:"" help:"An archived event, or the stored name that the keys were copied to."`
	Pattern  string   `arg:"" optional:"" help:"The form of the keys, unless the name is attached."`
	Commands *string  `enum:"unlink,expire" placeholder:"unlink|expire" help:"Print commands for redis-cli in place of the table. Each deletes a key that agrees, or lets it live 90 days, unless it has changed."`
	Over     byteSize `placeholder:"SIZE" help:"With --commands, only for keys longer than this."`
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	if c.Over != 0 && c.Commands == nil {
		return fault.New(fault.InvalidInput, "--over needs --commands; without that, every key is compared")
	}
	return a.withStore(ctx, func(svc *service.Service) error {
		result, err := svc.CompareKeys(ctx, c.Name, c.Pattern)
		if err != nil {
			return err
		}
		if c.Commands == nil {
			err = a.print(result, result.NoteMessages())
		} else {
			err = c.printCommands(a, result)
		}
		if err != nil {
			return err
		}
		return disagreement(result)
	})
}

func (c *compareCommand) printCommands(a *app, result *service.KeyComparison) error {
	for _, set := range result.Sets {
		for _, key := range set.Keys {
			command := key.Unlink
			if *c.Commands == "expire" {
				command = key.Expire
			}
			if key.Length <= int64(c.Over) {
				continue
			}
			if set.Verdict != service.Agrees {
				a.note(leftAlone(key.Key, set.Verdict))
			} else if command != "" {
				if _, err := fmt.Fprintln(a.stdout, command); err != nil {
					return message.Errorf("cannot write the result: %w", err)
				}
			}
		}
	}
	a.note(result.NoteMessages()...)
	return nil
}

// leftAlone says why a key gets no command.
func leftAlone(key string, verdict service.Verdict) message.Message {
	switch verdict {
	case service.NotCopied:
		return message.New("%s is left alone: not copied.", key)
	case service.Differs:
		return message.New("%s is left alone: differs.", key)
	default:
		return message.New("%s is left alone: not over.", key)
	}
}

// disagreement is an error if any set differs or was not copied, so that the command exits with 1, as diff does.
func disagreement(result *service.KeyComparison) error {
	var differing []string
	for _, set := range result.Sets {
		if set.Verdict == service.Differs || set.Verdict == service.NotCopied {
			differing = append(differing, set.Keys[0].Key)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	return message.Errorf("the counts do not agree for %s, beginning with %s; archive or copy the keys again, and keep those that still do not agree",
		message.Count(len(differing), "set"), differing[0])
}
