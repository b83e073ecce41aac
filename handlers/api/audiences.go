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
	audience := service.Audience{Name: body.Name, Query: body.Query, Description: body.Description}
	switch {
	case body.New && body.Version != "":
		return fault.Invalid("version", "a new audience has no version; give either new or version")
	case body.New:
		return a.Service.CreateAudience(ctx, audience)
	}
	dependents, err := a.Reports.DependentsOfSaving(ctx, audience)
	if err != nil {
		return err
	}
	if body.Version == "" {
		err = a.Service.SaveAudience(ctx, audience)
	} else {
		err = a.Service.ReplaceAudience(ctx, audience, body.Version)
	}
	if err == nil {
		noteDependents(ctx, dependents)
	}
	return err
}

type audienceRenaming struct {
	Name string `json:"name"`
	To   string `json:"to"`
}

func (a *API) renameAudience(ctx context.Context, renaming audienceRenaming) error {
	if renaming.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to rename")
	}
	name, err := a.Service.TypedName(ctx, renaming.Name)
	if err != nil {
		return err
	}
	return a.Acts.RenameAudience(ctx, handlers.ActorOf(ctx), name, renaming.To)
}

type audienceName struct {
	Name string `form:"name"`
}

func (a *API) deleteAudience(ctx context.Context, audience audienceName) error {
	if audience.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to delete")
	}
	name, err := a.Service.TypedName(ctx, audience.Name)
	if err != nil {
		return err
	}
	dependents, err := a.Reports.Dependents(ctx, name)
	if err != nil {
		return err
	}
	if err = a.Acts.DeleteAudience(ctx, handlers.ActorOf(ctx), name); concernsDependents(err) {
		noteDependents(ctx, dependents)
	}
	return err
}

// concernsDependents reports whether a removal was done, or was refused for the sake of what uses the name.
func concernsDependents(err error) bool { return err == nil || fault.From(err).Code == fault.Conflict }
