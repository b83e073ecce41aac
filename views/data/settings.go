package data

import (
	"context"
	"strings"

	"rollcall/service"
	"rollcall/views/ui"
)

// SettingValues is what the form of a name's settings has controls for.
type SettingValues struct {
	Description string `form:"description"`
	Keep        string `form:"keep"`
	Hourly      bool   `form:"hourly"`
	Times       bool   `form:"times"`
}

func settingsOf(name service.Name) SettingValues {
	return SettingValues{name.Description, name.Keep, name.Hourly, name.Times}
}

// TypedSettings is the form of a name's settings.
type TypedSettings struct {
	Description string `form:"description"`
	Keep        string `form:"keep"`
	Hourly      bool   `form:"hourly"`
	Times       bool   `form:"times"`
	// Amount and Property are names to add.
	Amount   string `form:"amounts"`
	Property string `form:"properties"`
	Confirm  bool   `form:"confirm"`
	// Opened is the settings that the form was opened on.
	Opened *SettingValues `form:"opened"`
}

// Untouched is the form as it opens on a name.
func Untouched(name service.Name) TypedSettings {
	return TypedSettings{Description: name.Description, Keep: name.Keep, Hourly: name.Hourly, Times: name.Times}
}

func (t TypedSettings) opened(name service.Name) SettingValues {
	if t.Opened == nil {
		return settingsOf(name)
	}
	return *t.Opened
}

// shownKeep is a lifetime as its field shows it.
func shownKeep(ctx context.Context, keep string) string { return ui.In(ctx, service.KeepWords(keep)) }

// Respelled gives a lifetime that is still as the form showed it the catalog's spelling, so that it counts as untouched.
func (t TypedSettings) Respelled(ctx context.Context, name service.Name) TypedSettings {
	if was := t.opened(name).Keep; strings.TrimSpace(t.Keep) == shownKeep(ctx, was) {
		t.Keep = was
	}
	return t
}

// Change has only the settings that were touched, so that it undoes nobody's change to another.
func (t TypedSettings) Change(name service.Name) service.NameSettings {
	was := t.opened(name)
	change := service.NameSettings{Confirm: t.Confirm, Was: &service.NameSettings{Description: &was.Description, Keep: &was.Keep, Hourly: &was.Hourly}}
	if strings.TrimSpace(t.Description) != was.Description {
		change.Description = &t.Description
	}
	if name.Kind != service.DimensionKind && strings.TrimSpace(t.Keep) != was.Keep {
		change.Keep = &t.Keep
	}
	if name.Kind == service.EventKind && t.Hourly != was.Hourly {
		change.Hourly = &t.Hourly
	}
	if t.Times != was.Times && name.Amounts == nil { // with amounts the form has no such box
		change.Times = &t.Times
	}
	if typed := strings.TrimSpace(t.Amount); typed != "" {
		change.Amounts = &service.NameList{typed}
	}
	if typed := strings.TrimSpace(t.Property); typed != "" {
		change.Properties = &service.NameList{typed}
	}
	return change
}

// shownSettings is what was typed. Once the page has said what someone else saved, the form stands on their
// settings, with only the touched ones as typed.
func (p *NamePage) shownSettings() TypedSettings {
	if p.Problem == nil || p.Problem.Field != "was" {
		return p.Settings
	}
	shown, change := Untouched(p.Held.Name), p.Settings.Change(p.Held.Name)
	shown.Amount, shown.Property = p.Settings.Amount, p.Settings.Property
	if change.Description != nil {
		shown.Description = *change.Description
	}
	if change.Keep != nil {
		shown.Keep = *change.Keep
	}
	if change.Hourly != nil {
		shown.Hourly = *change.Hourly
	}
	if change.Times != nil {
		shown.Times = *change.Times
	}
	return shown
}
