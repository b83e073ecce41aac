package delivery

import (
	"net/url"
	"strings"
	"unicode"

	"rollcall/locale"
	"rollcall/service/delivery"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/saved"
	"rollcall/views/ui"
)

// ChannelForm is a channel that is being added or changed. It has no room for an address, so it cannot show one.
type ChannelForm struct {
	layout.Form
	Typed TypedChannel
	Kind  delivery.Kind
	// Saved is the channel as it is stored now, and nil for a new one.
	Saved *delivery.Channel
	// Back is the path and query of the form that wants a new channel, or "".
	Back    string
	HasMail bool
	// Withheld says that the form was sent with an address or a secret, and has been refused.
	Withheld bool
}

// TypedChannel is the fields of a channel that a page may show again.
type TypedChannel struct {
	saved.Versions
	Name     string `form:"name"`
	Language string `form:"language"`
	AllowIDs bool   `form:"allow_ids"`
}

// TypedAddress is the other fields. views/layout lists them among those that an unsent form does not keep.
type TypedAddress struct {
	URL        string `form:"url"`
	Secret     string `form:"secret"`
	Recipients string `form:"recipients"`
}

// RecipientsParam is the one field that holds all the recipients of e-mail.
const RecipientsParam = "recipients"

// To divides the recipients at line breaks, commas and semicolons, and at spaces unless one has a name.
func (t TypedAddress) To() (to []string) {
	for part := range strings.FieldsFuncSeq(t.Recipients, func(r rune) bool { return strings.ContainsRune("\r\n,;，；、", r) }) {
		if strings.Contains(part, "<") {
			to = append(to, part)
		} else {
			to = append(to, strings.FieldsFunc(part, unicode.IsSpace)...)
		}
	}
	return to
}

func (p *ChannelForm) conflict() *report.Revision {
	if p.Saved == nil {
		return nil
	}
	return p.Typed.Conflict(p.Saved.Revision)
}

// newChannelURL is the form of a new channel of a kind, or the choice of kinds if that is "".
func newChannelURL(l layout.Links, kind delivery.Kind, back string) string {
	params := url.Values{}
	if kind != "" {
		params.Set("kind", string(kind))
	}
	if back != "" {
		params.Set(BackParam, back)
	}
	return l.To(paths.NewChannel, params)
}

func (p *ChannelForm) actionURL() string {
	if p.Saved != nil {
		return p.To(paths.Channel(p.Saved.ID)+paths.EditSuffix, nil)
	}
	return newChannelURL(p.Links, p.Kind, p.Back)
}

func (p *ChannelForm) cancelURL() string {
	if p.Back != "" {
		return p.To(p.Back, nil)
	}
	return p.To(paths.Channels, nil)
}

// privateField is a field that is always empty. In the form of a saved channel, that keeps what is stored.
func (p *ChannelForm) privateField(name string, label, placeholder message.Message) ui.Field {
	if p.Saved != nil {
		placeholder = message.New("Leave blank to keep what is saved")
	}
	field := p.Field(name, label, "", placeholder)
	field.Required = p.Saved == nil && name != "secret"
	return field
}

func (p *ChannelForm) secretHint() message.Message {
	if p.Saved != nil && p.Kind == delivery.Webhook {
		return message.New("A new one must be given to the other system too.")
	}
	return kindOf(p.Kind).secret
}

func languageOptions() (options []ui.Option) {
	for _, language := range locale.All() {
		options = append(options, ui.Option{Value: language.Tag.String(), Label: message.Text(language.Name)})
	}
	return options
}
