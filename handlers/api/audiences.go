package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

func (a *API) audiences(ctx context.Context, _ struct{}) (*service.AudienceList, error) {
	return a.Service.Audiences(ctx)
}

// audienceDefinition is a service.Audience whose description may be left out, and the conditions for saving it.
type audienceDefinition struct {
	Name        string `json:"name"`
	Query       string `json:"query"`
	Description string `json:"description,omitempty"`
	// Version has it saved only over the audience that was listed with this version.
	Version string `json:"version,omitempty"`
	// New has it saved only if no audience has the name.
	New bool `json:"new,omitempty"`
}

func (a *API) saveAudience(ctx context.Context, body audienceDefinition) error {
	if body.New && body.Version != "" {
		return fault.Invalid("version", "a new audience has no version; give either new or version")
	}
	audience := service.Audience{Name: body.Name, Query: body.Query, Description: body.Description}
	return saveDefinition(ctx, handlers.Audiences(a.Service, a.Reports), audience, body.Version, body.New)
}

type audienceRenaming struct {
	Name string `json:"name"`
	To   string `json:"to"`
}

func (a *API) renameAudience(ctx context.Context, renaming audienceRenaming) error {
	if renaming.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to rename")
	}
	return a.renameDefinition(ctx, a.Acts.RenameAudience, renaming.Name, renaming.To)
}

type audienceName struct {
	Name string `form:"name"`
}

func (a *API) deleteAudience(ctx context.Context, audience audienceName) error {
	if audience.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to delete")
	}
	return a.deleteDefinition(ctx, a.Acts.DeleteAudience, audience.Name)
}
