package cli

import (
	"cmp"
	"context"

	"github.com/alecthomas/kong"

	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/message"
	"rollcall/service/table"
)

type channelCommands struct {
	Add    addChannelCommand    `cmd:"" blames-flags:"" help:"Add a chat group, a webhook or some mailboxes. The address is never shown again." example:"channel add ops --kind dingtalk --url-stdin --secret-stdin --language zh-CN\nchannel add leads --kind email --to ann@example.com --to bo@example.com\nchannel add crm --kind webhook --url-stdin --allow-ids"`
	List   listChannelsCommand  `cmd:"" help:"List the channels." example:"channel list"`
	Edit   editChannelCommand   `cmd:"" blames-flags:"" help:"Change a channel. What is not given stays as it is." example:"channel edit ops --url-stdin\nchannel edit crm --name sales --no-allow-ids"`
	Test   testChannelCommand   `cmd:"" help:"Send a test message, and wait until the other side has accepted it." example:"channel test ops"`
	Remove removeChannelCommand `cmd:"" help:"Remove a channel with the messages that wait for it." example:"channel remove ops"`
}

// addressFlags is the flags that adding and editing a channel share.
type addressFlags struct {
	URLStdin    bool     `name:"url-stdin" help:"Read the URL from a line of standard input, which keeps it out of the shell's history."`
	SecretStdin bool     `help:"Read the secret from a line of standard input, after any URL."`
	To          []string `sep:"none" placeholder:"ADDRESS" help:"A recipient of e-mail. Repeat it for more."`
}

// read fills in a setup with the recipients, and with what standard input has.
func (f addressFlags) read(ctx context.Context, a *app, setup *delivery.Setup) error {
	setup.To = f.To
	var asked []hiddenLine
	if f.URLStdin {
		setup.URL, asked = "", append(asked, hiddenLine{"url-stdin", message.Sense("prompt", "URL: "), &setup.URL})
	}
	if f.SecretStdin {
		setup.Secret, asked = "", append(asked, hiddenLine{"secret-stdin", message.Sense("prompt", "Secret: "), &setup.Secret})
	}
	return a.readHidden(ctx, asked)
}

type addChannelCommand struct {
	Name     string        `arg:"" help:"What editors will call it."`
	Kind     delivery.Kind `required:"" enum:"dingtalk,feishu,wecom,slack,webhook,email" placeholder:"KIND" help:"dingtalk, feishu, wecom, slack, webhook or email."`
	URL      string        `name:"url" env:"ROLLCALL_CHANNEL_URL" placeholder:"URL" help:"Where messages are posted."`
	Secret   string        `env:"ROLLCALL_CHANNEL_SECRET" placeholder:"TEXT" help:"What signs its messages. A webhook without one is given one, which is printed this once."`
	Address  addressFlags  `embed:""`
	Language string        `placeholder:"TAG" help:"The language of its messages. Default: that of --lang."`
	AllowIDs bool          `name:"allow-ids" help:"Let editors send the ids of audiences to this webhook."`
}

func (c *addChannelCommand) Run(ctx context.Context, a *app) error {
	setup := delivery.Setup{Name: c.Name, Kind: c.Kind, URL: c.URL, Secret: c.Secret, Lang: cmp.Or(c.Language, a.language.Tag.String()), AllowIDs: c.AllowIDs}
	if err := c.Address.read(ctx, a, &setup); err != nil {
		return err
	}
	return a.withParts(ctx, func(p parts) error {
		added, err := p.acts.AddChannel(ctx, account.CommandLine, setup)
		if err != nil {
			return err
		}
		var notes []message.Message
		if added.Secret != "" {
			notes = append(notes, message.New("Give the secret to the receiver, which checks signatures with it. It is not shown again."))
		}
		return a.print(savedChannel{added}, notes)
	})
}

type savedChannel struct{ delivery.NewChannel }

func (c savedChannel) Table() table.Table {
	t := channelList{[]delivery.Channel{c.Channel}}.Table()
	if c.Secret != "" {
		t.AddColumns("secret")
		t.Rows[0] = append(t.Rows[0], table.Text(c.Secret))
	}
	return t
}

type listChannelsCommand struct{}

type channelList struct {
	Channels []delivery.Channel `json:"channels"`
}

func (l channelList) Table() table.Table {
	t := table.Headed("id", "name", "kind", "language", "takes ids")
	for _, c := range l.Channels {
		takesIDs := message.Sense("takes ids", "no")
		if c.AllowIDs {
			takesIDs = message.Sense("takes ids", "yes")
		}
		t.Add(table.Text(c.ID), table.Text(c.Name), table.Text(string(c.Kind)), table.Text(c.Lang), table.Words(takesIDs))
	}
	return t
}

func (listChannelsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		channels, err := p.deliveries.Channels(ctx)
		if err != nil {
			return err
		}
		return a.print(channelList{channels}, nil)
	})
}

type channelArg struct {
	Channel string `arg:"" help:"The channel's name or id."`
}

// editChannelCommand reads no variable: one left from adding another channel would send this one's messages there.
type editChannelCommand struct {
	channelArg
	Name     *string      `placeholder:"NAME" help:"Its new name."`
	URL      string       `name:"url" placeholder:"URL" help:"Where messages are posted."`
	Secret   string       `placeholder:"TEXT" help:"What signs its messages."`
	Address  addressFlags `embed:""`
	Language string       `placeholder:"TAG" help:"The language of its messages."`
	AllowIDs *bool        `name:"allow-ids" negatable:"" help:"Let editors send the ids of audiences to this webhook."`
}

func (c *editChannelCommand) Run(ctx context.Context, a *app, line *kong.Context) error {
	if err := checkChanges(line); err != nil {
		return err
	}
	setup := delivery.Setup{URL: c.URL, Secret: c.Secret, Lang: c.Language}
	if err := c.Address.read(ctx, a, &setup); err != nil {
		return err
	}
	return a.withParts(ctx, func(p parts) error {
		channel, err := p.findChannel(ctx, c.Channel)
		if err != nil {
			return err
		}
		setup.Name, setup.AllowIDs = channel.Name, channel.AllowIDs
		change(&setup.Name, c.Name)
		change(&setup.AllowIDs, c.AllowIDs)
		if channel, err = p.acts.UpdateChannel(ctx, account.CommandLine, channel.ID, channel.Version, setup); err != nil {
			return err
		}
		return a.print(savedChannel{delivery.NewChannel{Channel: channel}}, nil)
	})
}

type testChannelCommand struct {
	channelArg
	Sending sendingFlags `embed:""`
}

func (c *testChannelCommand) Run(ctx context.Context, a *app) error {
	return a.withSendingParts(ctx, c.Sending, func(p parts) error {
		channel, err := p.findChannel(ctx, c.Channel)
		if err != nil {
			return err
		}
		if err := p.checkCanSend(channel); err != nil {
			return err
		}
		if err := p.acts.TestChannel(ctx, account.CommandLine, channel.ID); err != nil {
			return err
		}
		a.say(message.New("The channel %q has accepted the message.", channel.Name))
		return nil
	})
}

type removeChannelCommand struct{ channelArg }

func (c *removeChannelCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		channel, err := p.findChannel(ctx, c.Channel)
		if err != nil {
			return err
		}
		if _, err := p.acts.DeleteChannel(ctx, account.CommandLine, channel.ID); err != nil {
			return err
		}
		a.say(message.New("Removed the channel %q.", channel.Name))
		return nil
	})
}
