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
}

func settingsOf(name service.Name) SettingValues {
	return SettingValues{name.Description, name.Keep, name.Hourly}
}

// TypedSettings is the form of a name's settings.
type TypedSettings struct {
	Description string `form:"description"`
	Keep        string `form:"keep"`
	Hourly      bool   `form:"hourly"`
	Confirm     bool   `form:"confirm"`
	// Opened is the settings that the form was opened on.
	Opened *SettingValues `form:"opened"`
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
	return change
}

// shownSettings is what was typed. Once the page has said what someone else saved, the form stands on their
// settings, with only the touched ones as typed.
func (p *NamePage) shownSettings() TypedSettings {
	if p.Problem == nil || p.Problem.Field != "was" {
		return p.Settings
	}
	shown, change := TypedSettings{Description: p.Held.Description, Keep: p.Held.Keep, Hourly: p.Held.Hourly}, p.Settings.Change(p.Held.Name)
	if change.Description != nil {
		shown.Description = *change.Description
	}
	if change.Keep != nil {
		shown.Keep = *change.Keep
	}
	if change.Hourly != nil {
		shown.Hourly = *change.Hourly
	}
	return shown
}
