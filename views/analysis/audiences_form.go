package analysis

import (
	"net/url"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// TypedAudience is the fields of an audience's form.
type TypedAudience struct {
	service.Audience
	// Version is that of the audience which the form was opened on.
	Version string `form:"version"`
	// Listed stands for the dependents that the editor has been asked about.
	Listed string `form:"listed"`
	// Menus says that the editor wants to go on in the menus, and not to save yet.
	Menus bool `form:"menus"`
}

// ReadDraft takes back what MenusURL gave to the Audience page.
func (t *TypedAudience) ReadDraft(params url.Values) {
	if draft, err := url.ParseQuery(params.Get(DraftParam)); err == nil && len(draft) > 0 {
		t.Name, t.Description, t.Version = draft.Get("name"), draft.Get("description"), draft.Get("version")
	}
}

// AudienceForm is an audience that is being made, changed, renamed or deleted.
type AudienceForm struct {
	layout.Form
	Typed TypedAudience
	// Saved is nil for a new audience.
	Saved      *service.SavedAudience
	Dependents report.Dependents
	// Asking says that the form is sound, and waits for the editor to agree that the dependents change.
	Asking bool
	// Theirs is the audience that someone else saved while the form was open.
	Theirs *service.SavedAudience
}

func (p *AudienceForm) action() string {
	if p.Saved == nil {
		return p.To(paths.NewAudience, nil)
	}
	return p.NameURL(paths.EditAudience, p.Saved.Name)
}

// MenusURL leads to the Audience page, with the typed query in its menus. That page brings the other fields back.
func (p *AudienceForm) MenusURL() string {
	params := service.Params(&service.CountRequest{Query: p.Typed.Query})
	if p.Saved != nil {
		params.Set(EditingParam, p.Saved.Name)
	}
	params.Set(DraftParam, url.Values{"name": {p.Typed.Name}, "description": {p.Typed.Description}, "version": {p.Typed.Version}}.Encode())
	return p.To(paths.Audience, params)
}

func (p *AudienceForm) saveLabel() message.Message {
	switch {
	case p.Asking:
		return message.New("Save, and change them")
	case p.Theirs != nil && p.Saved != nil:
		return message.New("Save over theirs")
	case p.Saved == nil && p.Problem != nil && p.Problem.Field == "version":
		return message.New("Save as a new audience")
	}
	return message.New("Save")
}

func (p *AudienceForm) theirsHeading() message.Message {
	if p.Problem.Field == "version" && p.Saved == nil {
		return message.New("%s has the definition that you opened, and may be its new name", p.Theirs.Name)
	}
	return message.New("What is saved as %s now", p.Theirs.Name)
}
