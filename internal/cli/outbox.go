package cli

import (
	"context"
	"fmt"
	"slices"

	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/table"
)

type outboxCommands struct {
	List    listOutboxCommand `cmd:"" default:"1" help:"List the messages that wait, have failed or were lately sent." example:"outbox list"`
	Resend  resendCommand     `cmd:"" help:"Send a failed message again, under its old id." example:"outbox resend k3v7q2m5xw4d"`
	Discard discardCommand    `cmd:"" help:"Discard a message that waits or has failed." example:"outbox discard k3v7q2m5xw4d"`
}

type listOutboxCommand struct{}

func (listOutboxCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		outbox, err := p.deliveries.Outbox(ctx)
		if err != nil {
			return err
		}
		return a.printOutbox(ctx, p, outbox)
	})
}

type resendCommand struct {
	ID      string       `arg:"" name:"id" help:"The message's id."`
	Sending sendingFlags `embed:""`
}

func (c *resendCommand) Run(ctx context.Context, a *app) error {
	return a.withSendingParts(ctx, c.Sending, func(p parts) error {
		outbox, err := p.deliveries.Outbox(ctx)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(outbox.Failed, func(m delivery.Message) bool { return m.ID == c.ID })
		if i < 0 {
			return fault.New(fault.NotFound, "the outbox keeps no failed message with the id %.40q", c.ID)
		}
		to, err := p.deliveries.Channel(ctx, outbox.Failed[i].Channel)
		if err != nil {
			return err
		}
		if err := p.acts.Resend(ctx, account.CommandLine, c.ID); err != nil {
			return err
		}
		return a.deliver(ctx, p, to, c.ID)
	})
}

type discardCommand struct {
	ID string `arg:"" name:"id" help:"The message's id."`
}

func (c *discardCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		if err := p.acts.Discard(ctx, account.CommandLine, c.ID); err != nil {
			return err
		}
		a.say(message.New("Discarded the message %s.", c.ID))
		return nil
	})
}

type messageList struct {
	delivery.Outbox
	legend legend
}

func (l messageList) Table() table.Table {
	statuses := map[delivery.MessageStatus]message.Message{
		delivery.Waiting: message.Sense("message", "waiting"), delivery.Sent: message.Sense("message", "sent"), delivery.Failed: message.Sense("message", "failed"),
	}
	t := table.Headed("id", "status", "channel", "title", "created", "attempts", "batches", "next attempt", "failure")
	for _, m := range slices.Concat(l.Waiting, l.Failed, l.Recent) {
		batches := ""
		if m.Batches > 0 {
			batches = fmt.Sprintf("%d/%d", m.Done, m.Batches)
		}
		t.Add(table.Text(m.ID), table.Words(statuses[m.Status]), l.legend.channels(m.Channel), table.Text(m.Title), l.legend.time(m.Created),
			table.Count(int64(m.Attempts)), table.Text(batches), l.legend.time(m.Next), table.Words(l.MessageOf(m.Failure)))
	}
	return t
}

func (a *app) printOutbox(ctx context.Context, p parts, outbox delivery.Outbox) error {
	legend, err := p.legend(ctx)
	if err != nil {
		return err
	}
	return a.print(messageList{outbox, legend}, nil)
}
