package cli

import (
	"context"
	"strings"

	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/report"
)

// renameDefinition renames an audience or a formula.
func (a *app) renameDefinition(ctx context.Context, rename func(*act.Acts, context.Context, account.Actor, string, string) error, typed, to string) error {
	return a.withParts(ctx, func(p parts) error {
		name, err := p.service.TypedName(ctx, typed)
		if err != nil {
			return err
		}
		if err := rename(p.acts, ctx, account.CommandLine, name, to); err != nil {
			return err
		}
		a.say(message.New("Renamed %s to %s, also in all that is saved and uses it.", query.Quote(name), query.Quote(strings.TrimSpace(to))))
		return nil
	})
}

// removeDefinition deletes an audience or a formula, and names what depended on it.
func (a *app) removeDefinition(ctx context.Context, remove func(*act.Acts, context.Context, account.Actor, string) error, typed string, done func(name string) message.Message) error {
	return a.withParts(ctx, func(p parts) error {
		name, err := p.service.TypedName(ctx, typed)
		if err != nil {
			return err
		}
		dependents, err := p.reports.Dependents(ctx, name)
		if err != nil {
			return err
		}
		if err = remove(p.acts, ctx, account.CommandLine, name); err == nil {
			a.say(done(query.Quote(name)))
		}
		a.noteDependents(dependents, err)
		return err
	})
}

// noteDependents names what depends on a name, if its removal had no error or was refused for their sake.
func (a *app) noteDependents(dependents report.Dependents, err error) {
	if err == nil || fault.From(err).Code == fault.Conflict {
		a.note(dependents.Notes()...)
	}
}
