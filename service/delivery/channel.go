package delivery

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rollcall/locale"
	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/courier"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/revision"
	"rollcall/service/message"
	"rollcall/service/report"
)

// Kind is the service behind a channel.
type Kind = courier.Kind

// The kinds.
const (
	DingTalk = courier.DingTalk
	Feishu   = courier.Feishu
	WeCom    = courier.WeCom
	Slack    = courier.Slack
	Email    = courier.Email
	Webhook  = courier.Webhook
)

// Channel is somewhere that messages go. It has nothing of the address.
type Channel struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Lang is the tag of the language of its messages.
	Lang string `json:"lang"`
	// AllowIDs lets editors send the ids of audiences to it.
	AllowIDs bool `json:"allow_ids"`
	report.Revision
}

// Setup is what an admin types of a channel. In an update, a blank Kind, URL, Secret or To stays as it was.
type Setup struct {
	Name string `json:"name" form:"name"`
	Kind Kind   `json:"kind,omitempty" form:"kind"`
	URL  string `json:"url,omitempty" form:"url"`
	// Secret signs messages. A new webhook without one is given one.
	Secret string `json:"secret,omitempty" form:"secret"`
	// To is the recipients of e-mail.
	To []string `json:"to,omitempty" form:"to"`
	// Lang is en by default.
	Lang     string `json:"lang,omitempty" form:"lang"`
	AllowIDs bool   `json:"allow_ids,omitempty" form:"allow_ids"`
	// Site is the URL by which the admin has reached the server. Links begin with it unless Config has a BaseURL.
	Site string `json:"-" form:"-"`
}

// NewChannel is a channel that has just been added.
type NewChannel struct {
	Channel
	// Secret is set if Rollcall has made it. It cannot be had again.
	Secret string `json:"secret,omitempty"`
}

type storedChannel struct {
	Channel
	Address courier.Address `json:"address"`
	Site    string          `json:"site,omitempty"`
}

// language is English if this Rollcall lacks the channel's.
func (c storedChannel) language() *locale.Language {
	language, _ := locale.All().Named(c.Lang)
	return cmp.Or(language, locale.English)
}

// site begins the links in a channel's messages. It is empty if nothing says where the server is.
func (d *Deliveries) site(c storedChannel) string {
	if host, plain := strings.CutPrefix(c.Site, "http://"); plain && strings.HasPrefix(d.config.LocalURL, "https://") {
		c.Site = "https://" + host // the channel was saved before the server had a certificate
	}
	return cmp.Or(d.config.BaseURL, c.Site, d.config.LocalURL)
}

var errNoChannel = fault.New(fault.NotFound, "there is no such channel; it may have been deleted")

// apply changes a channel as a setup says, or refuses that.
func (c *storedChannel) apply(setup Setup) error {
	c.Name = strings.TrimSpace(setup.Name)
	if err := plain.Check("name", message.Sense("kind of text", "name"), c.Name, maxTitleBytes); err != nil {
		return err
	}
	address := courier.Address{
		Kind: cmp.Or(setup.Kind, c.Kind), To: c.Address.To,
		URL: cmp.Or(strings.TrimSpace(setup.URL), c.Address.URL), Secret: cmp.Or(strings.TrimSpace(setup.Secret), c.Address.Secret),
	}
	if strings.TrimSpace(strings.Join(setup.To, "")) != "" {
		address.To = slices.Clone(setup.To)
	}
	if c.Kind != "" && !address.Is(c.Kind) {
		return fault.Invalid("kind", "a channel keeps its kind; add another channel")
	}
	if err := address.Check(); err != nil {
		return err
	}
	if setup.AllowIDs && address.Kind != Webhook {
		return fault.Invalid("allow_ids", "only a webhook can be sent ids")
	}
	language, err := locale.All().Named(cmp.Or(setup.Lang, c.Lang, locale.English.Tag.String()))
	if err != nil {
		return err
	}
	c.Address, c.Kind, c.Lang, c.AllowIDs, c.Site = address, address.Kind, language.Tag.String(), setup.AllowIDs, cmp.Or(setup.Site, c.Site)
	return nil
}

// checkNameFree refuses a second channel of one name, which nobody could tell from the first.
func (d *Deliveries) checkNameFree(ctx context.Context, channel Channel) error {
	all, err := d.channels.All(ctx)
	if slices.ContainsFunc(all, func(other storedChannel) bool {
		return other.ID != channel.ID && strings.EqualFold(other.Name, channel.Name)
	}) {
		return fault.InField("name", fault.New(fault.Conflict, "there is already a channel named %q; choose another name", channel.Name))
	}
	return err
}

// AddChannel saves a new channel. It raises a store of format 1, whose backups an older Rollcall would make without it.
func (d *Deliveries) AddChannel(ctx context.Context, author string, setup Setup) (NewChannel, error) {
	var made string
	if (courier.Address{Kind: setup.Kind}).Is(Webhook) && strings.TrimSpace(setup.Secret) == "" {
		made = courier.NewSecret()
		setup.Secret = made
	}
	c := storedChannel{Channel: Channel{ID: document.NewID(), Revision: revision.First(author, d.now())}}
	if err := c.apply(setup); err != nil {
		return NewChannel{}, err
	}
	if err := d.checkNameFree(ctx, c.Channel); err != nil {
		return NewChannel{}, err
	}
	if _, err := d.home.Store.Raise(ctx); err != nil {
		return NewChannel{}, err
	}
	return NewChannel{c.Channel, made}, d.channels.Add(ctx, c.ID, c)
}

// UpdateChannel changes a channel, unless it has been saved since the given version. Messages that wait go to its new address.
func (d *Deliveries) UpdateChannel(ctx context.Context, editor, id string, version int, setup Setup) (updated Channel, err error) {
	err = d.channels.Change(ctx, id, func(c *storedChannel) (_ *storedChannel, err error) {
		if c == nil {
			return nil, errNoChannel
		}
		if c.Revision, err = revision.Next(c.Revision, version, editor, d.now()); err != nil {
			return nil, err
		}
		if err := c.apply(setup); err != nil {
			return nil, err
		}
		updated = c.Channel
		return c, d.checkNameFree(ctx, updated)
	})
	return updated, err
}

// deleteChannelScript removes a channel with its queue.
//
// KEYS: channels, the queue. ARGV: the id. Reply: nothing.
var deleteChannelScript = conn.NewScript(`
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('DEL', KEYS[2])
return {}
`)

// DeleteChannel removes a channel and the messages that wait for it. Subscriptions and alerts go on without it.
func (d *Deliveries) DeleteChannel(ctx context.Context, id string) error {
	if _, err := d.channel(ctx, id); err != nil {
		return err
	}
	call := &conn.Call{Script: deleteChannelScript, Keys: []string{d.channels.Key, keyspace.Queue.Key(d.prefix, id)}, Args: []any{id}}
	if err := d.home.Redis.Run(ctx, call); err != nil {
		return err
	}
	return d.Tidy(ctx)
}

// Channel returns a channel.
func (d *Deliveries) Channel(ctx context.Context, id string) (Channel, error) {
	c, err := d.channel(ctx, id)
	return c.Channel, err
}

func (d *Deliveries) channel(ctx context.Context, id string) (storedChannel, error) {
	c, err := d.channels.Get(ctx, id)
	if c == nil || err != nil {
		return storedChannel{}, cmp.Or(err, error(errNoChannel))
	}
	return *c, nil
}

// Channels lists the channels, sorted by name.
func (d *Deliveries) Channels(ctx context.Context) ([]Channel, error) {
	stored, err := d.channels.All(ctx)
	channels := make([]Channel, len(stored))
	for i, c := range stored {
		channels[i] = c.Channel
	}
	slices.SortFunc(channels, func(a, b Channel) int { return cmp.Compare(a.Name, b.Name) })
	return channels, err
}

// maxTargets is the most channels of one subscription or alert.
const maxTargets = 20

// chooseChannels returns the channels that somebody has chosen in a field, each once, or says what is wrong with the choice.
func (d *Deliveries) chooseChannels(ctx context.Context, field string, ids ...string) ([]storedChannel, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
	if len(ids) == 0 {
		return nil, fault.Invalid(field, "choose a channel to send to")
	} else if len(ids) > maxTargets {
		return nil, fault.Invalid(field, "choose at most %d channels", maxTargets)
	}
	found, err := d.remaining(ctx, ids)
	if gone := slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(idsOf(found), id) }); err == nil && len(gone) > 0 {
		return nil, fault.Invalid(field, "there is no channel %.40q; it may have been deleted", gone[0])
	}
	return found, err
}

// remaining returns those of some channels that have not been deleted.
func (d *Deliveries) remaining(ctx context.Context, ids []string) (found []storedChannel, err error) {
	for _, id := range ids {
		c, err := d.channels.Get(ctx, id)
		if err != nil {
			return nil, err
		} else if c != nil {
			found = append(found, *c)
		}
	}
	return found, nil
}

func idsOf(channels []storedChannel) []string {
	ids := make([]string, len(channels))
	for i, c := range channels {
		ids[i] = c.ID
	}
	return ids
}
