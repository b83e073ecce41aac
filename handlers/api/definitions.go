package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/service/fault"
)

// saveDefinition saves an audience or a formula: only under a free name if it is new, and only over a version if one is given.
func saveDefinition[T any](ctx context.Context, saving handlers.Saving[T], definition T, version string, isNew bool) error {
	if isNew {
		return saving.Create(ctx, definition)
	}
	dependents, err := saving.Affected(ctx, definition)
	if err != nil {
		return err
	}
	if version == "" {
		err = saving.Save(ctx, definition)
	} else {
		err = saving.Replace(ctx, definition, version)
	}
	if err == nil {
		noteDependents(ctx, dependents)
	}
	return err
}

func (a *API) renameDefinition(ctx context.Context, rename func(context.Context, account.Actor, string, string) error, typed, to string) error {
	name, err := a.Service.TypedName(ctx, typed)
	if err != nil {
		return err
	}
	return rename(ctx, handlers.ActorOf(ctx), name, to)
}

func (a *API) deleteDefinition(ctx context.Context, remove func(context.Context, account.Actor, string) error, typed string) error {
	name, err := a.Service.TypedName(ctx, typed)
	if err != nil {
		return err
	}
	dependents, err := a.Reports.Dependents(ctx, name)
	if err != nil {
		return err
	}
	if err = remove(ctx, handlers.ActorOf(ctx), name); concernsDependents(err) {
		noteDependents(ctx, dependents)
	}
	return err
}

// concernsDependents reports whether a removal was done, or was refused for the sake of what uses the name.
func concernsDependents(err error) bool { return err == nil || fault.From(err).Code == fault.Conflict }
