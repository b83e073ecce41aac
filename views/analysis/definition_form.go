package analysis

import (
	"net/url"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/paths"
)

// TypedDefinition is the fields of the form of an audience or a formula.
type TypedDefinition struct {
	Name        string `form:"name"`
	Description string `form:"description"`
	// Text is in the field that its kind names.
	Text string `form:"-"`
	// Version is that of the definition which the form was opened on.
	Version string `form:"version"`
	// Listed stands for the dependents that the editor has been asked about.
	Listed string `form:"listed"`
	// Menus says that the editor wants to go on in the menus, and not to save yet.
	Menus bool `form:"menus"`
}

// ReadDraft takes back what MenusURL passed on.
func (t *TypedDefinition) ReadDraft(params url.Values) {
	if draft, err := url.ParseQuery(params.Get(DraftParam)); err == nil && len(draft) > 0 {
		t.Name, t.Description, t.Version = draft.Get("name"), draft.Get("description"), draft.Get("version")
	}
}

// DefinitionForm is an audience or a formula that is being made, changed, renamed or deleted.
type DefinitionForm struct {
	// Question has names only for the menus of a formula.
	Question
	Kind  *DefinitionKind
	Typed TypedDefinition
	// Saved is nil for a new one.
	Saved      *Definition
	Dependents report.Dependents
	// Asking says that the form is sound, and waits for the editor to agree that the dependents change.
	Asking bool
	// Theirs is the definition that someone else saved while the form was open.
	Theirs *Definition
}

// url is the form's own, with more parameters.
func (p *DefinitionForm) url(params url.Values) string {
	if p.Saved == nil {
		return p.To(p.Kind.newPath, params)
	}
	params.Set("name", p.Saved.Name)
	return p.To(p.Kind.editPath, params)
}

// MenusParam stands in the URL to which a formula's menus post its form, which is then shown again and not saved.
const MenusParam = "menus"

// action is where the form goes unless a button says otherwise.
func (p *DefinitionForm) action() string {
	if p.Kind == FormulaKind {
		return p.url(url.Values{MenusParam: {"true"}})
	}
	return p.url(url.Values{})
}

// MenusURL has the typed text in menus: a metric in those of its form, and a query in those of the Audience page,
// which brings the other fields back.
func (p *DefinitionForm) MenusURL() string {
	draft := url.Values{"name": {p.Typed.Name}, "description": {p.Typed.Description}, "version": {p.Typed.Version}}.Encode()
	if p.Kind == FormulaKind {
		return p.url(url.Values{p.Kind.Param: {p.Typed.Text}, DraftParam: {draft}})
	}
	params := service.Params(&service.CountRequest{Query: p.Typed.Text})
	if p.Saved != nil {
		params.Set(EditingParam, p.Saved.Name)
	}
	params.Set(DraftParam, draft)
	return p.To(paths.Audience, params)
}

func (p *DefinitionForm) saveLabel() message.Message {
	switch {
	case p.Asking:
		return message.New("Save, and change them")
	case p.Theirs != nil && p.Saved != nil:
		return message.New("Save over theirs")
	case p.Saved == nil && p.Problem != nil && p.Problem.Field == "version":
		return p.Kind.saveAsNew
	}
	return message.New("Save")
}

func (p *DefinitionForm) theirsHeading() message.Message {
	if p.Problem.Field == "version" && p.Saved == nil {
		return message.New("%s has the definition that you opened, and may be its new name", p.Theirs.Name)
	}
	return message.New("What is saved as %s now", p.Theirs.Name)
}
