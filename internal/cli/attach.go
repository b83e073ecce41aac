package cli

import (
	"context"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
)

type discoverCommand struct {
	Accept    bool `help:"Attach every proposal that has no question, and archive the events whose keys expire."`
	NoArchive bool `help:"With --accept, copy nothing into the store."`
}

func (c *discoverCommand) Run(ctx context.Context, a *app) error {
	if c.NoArchive && !c.Accept {
		return fault.New(fault.InvalidInput, "--no-archive needs --accept; without that, discover changes nothing")
	}
	return a.withParts(ctx, func(p parts) error {
		bar := progress{app: a}
		defer bar.clear()
		bar.start(message.Sense("progress", "Scanning keys"), -1)
		found, err := p.service.Discover(ctx, func(keys int64) { _ = bar.bar.Set64(keys) })
		if err == nil && c.Accept {
			err = p.acts.Accept(ctx, account.CommandLine, found, !c.NoArchive, func(name string) func(int, int) { return bar.steps(archiving(name)) })
		}
		if err != nil {
			return err
		}
		bar.clear()
		return a.print(found, c.advice(found))
	})
}

func (c *discoverCommand) advice(found *service.Discovery) []message.Message {
	notes := found.NoteMessages()
	for _, p := range found.Proposals {
		for _, note := range p.NoteMessages() {
			notes = append(notes, message.New("%s: %s", p.Pattern, note))
		}
		if p.Question != "" {
			notes = append(notes, message.New("%s: %s", p.Pattern, p.MessageOf(p.Question)))
		}
		for _, choice := range p.Choices {
			notes = append(notes, message.New("  %s: %s", p.MessageOf(choice.Label), attachLine(choice.Attachment)))
		}
	}
	if len(found.Proposals) > 0 {
		notes = append(notes, message.New(service.OffsetsAreIDs))
	}
	if !c.Accept && slices.ContainsFunc(found.Proposals, service.Proposal.Clear) {
		notes = append(notes, message.New("To attach those that are proposed, add --accept."))
	}
	if c.Accept && slices.ContainsFunc(found.Proposals, func(p service.Proposal) bool { return p.Attached && p.Kind == service.EventKind }) {
		notes = append(notes, message.New("For a dashboard of these and a link to it, run: rollcall starter --share"))
	}
	return notes
}

// attachLine is the command that makes an attachment. Key names are anyone's text, so a shell must not read them.
func attachLine(a service.Attachment) string {
	line := strings.Join(append([]string{"rollcall attach"}, a.MappingFlags()...), " ")
	if a.Archive && !a.PerUser() {
		line += " --archive"
	}
	if strings.HasPrefix(a.Name, "-") || strings.HasPrefix(a.Pattern, "-") {
		line += " --"
	}
	return line + " " + shellQuote(a.Name) + " " + shellQuote(a.Pattern)
}

func archiving(name string) message.Message {
	return message.Sense("progress", "Archiving %s", printable(name))
}

type attachCommand struct {
	Name         string `arg:"" help:"What queries will call it."`
	Pattern      string `arg:"" help:"The form of the keys, with <yyyy-MM-dd>, <name>, <value>, <segment>, <shard> or <user> for what varies, and <java> for the header of a serialized name."`
	Archive      bool   `help:"Copy the event's days into the store, now and while serve runs."`
	Replace      bool   `help:"Discard the name's archive or stored days, and start from these keys."`
	IDBase       int64  `name:"id-base" placeholder:"N" help:"What to add to each offset to get the user's id."`
	Shards       limit  `placeholder:"N" help:"For a pattern with <shard>: the key has id % N, and the offset is id / N."`
	FirstSegment int64  `placeholder:"N" help:"The number that <segment> counts from. Default: 0."`
	SegmentSize  limit  `placeholder:"N" help:"The ids in each key of a pattern with <segment>. Default: 1000000."`
	FirstDay     string `placeholder:"DAY" help:"The first day, in a pattern with <user> and no date."`
	FirstDayBit  int    `placeholder:"0|1" help:"The bit of the first day, in a pattern with <user>. Default: 0."`
}

func (c *attachCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		bar := progress{app: a}
		attachment := service.Attachment{
			Name: c.Name, Pattern: c.Pattern, Archive: c.Archive, SegmentSize: int64(c.SegmentSize), FirstDayBit: c.FirstDayBit,
			IDBase: c.IDBase, Shards: int64(c.Shards), FirstSegment: c.FirstSegment, FirstDay: c.FirstDay, Replace: c.Replace,
		}
		keys, err := p.acts.Attach(ctx, account.CommandLine, attachment, bar.steps(archiving(c.Name)))
		if bar.clear(); err != nil {
			return err
		}
		return a.print(keys, keys.NoteMessages())
	})
}

type detachCommand struct {
	Name string `arg:"" help:"The attachment's name."`
}

func (c *detachCommand) Run(ctx context.Context, a *app) error {
	c.Name = strings.TrimSpace(c.Name)
	return a.withParts(ctx, func(p parts) error {
		dependents, err := p.reports.DependentsOfAttachment(ctx, c.Name)
		if err != nil {
			return err
		}
		if err = p.acts.Detach(ctx, account.CommandLine, c.Name); err == nil {
			a.say(message.New("Detached %s. Its keys are untouched, and any archived days stay as an event.", query.Quote(c.Name)))
		}
		a.noteDependents(dependents, err)
		return err
	})
}

type archiveCommand struct {
	Name string `arg:"" help:"The attached event."`
}

func (c *archiveCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		bar := progress{app: a}
		copied, err := svc.Archive(ctx, c.Name, bar.steps(archiving(c.Name)))
		if bar.clear(); err != nil {
			return err
		}
		return a.print(copied, copied.NoteMessages())
	})
}

type attachmentsCommand struct{}

func (attachmentsCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		list, err := svc.Attachments(ctx)
		if err != nil {
			return err
		}
		return a.print(service.AttachmentList{Attachments: list}, nil)
	})
}
