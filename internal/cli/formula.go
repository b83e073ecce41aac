package cli

import (
	"context"
	"net/url"

	"rollcall/service"
	"rollcall/service/act"
	"rollcall/service/message"
	"rollcall/service/query"
)

type formulaCommands struct {
	Save   saveFormulaCommand   `cmd:"" help:"Name a metric, for use in any other, or redefine the name." example:"formula save arpu 'sum(order, revenue) / users(signin)' --description 'Revenue per active user'"`
	List   listFormulasCommand  `cmd:"" help:"List the saved formulas, and which others use each." example:"formula list"`
	Rename renameFormulaCommand `cmd:"" help:"Rename a saved formula, also in all that is saved and uses it." example:"formula rename arpu ARPU"`
	Remove removeFormulaCommand `cmd:"" help:"Remove a saved formula that no other uses." example:"formula remove arpu"`
}

type saveFormulaCommand struct {
	Name        string `arg:"" help:"What other metrics will call it."`
	Metric      string `arg:"" help:"The number that it stands for."`
	Description string `placeholder:"TEXT" help:"What it means, for those who use it."`
}

func (c *saveFormulaCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		dependents, err := p.reports.DependentsOfSavingFormula(ctx, service.Formula(*c))
		if err != nil {
			return err
		}
		if err := p.service.SaveFormula(ctx, service.Formula(*c)); err != nil {
			return pointAt(url.Values{"metric": {c.Metric}}, err)
		}
		a.say(message.Sense("formula", "Saved %s.", query.Quote(c.Name)))
		a.note(dependents.Notes()...)
		return nil
	})
}

type listFormulasCommand struct{}

func (listFormulasCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		list, err := svc.Formulas(ctx)
		if err != nil {
			return err
		}
		return a.print(list, nil)
	})
}

type renameFormulaCommand struct {
	Name string `arg:"" help:"The formula's name."`
	To   string `arg:"" help:"Its new name."`
}

func (c *renameFormulaCommand) Run(ctx context.Context, a *app) error {
	return a.renameDefinition(ctx, (*act.Acts).RenameFormula, c.Name, c.To)
}

type removeFormulaCommand struct {
	Name string `arg:"" help:"The formula's name."`
}

func (c *removeFormulaCommand) Run(ctx context.Context, a *app) error {
	return a.removeDefinition(ctx, (*act.Acts).DeleteFormula, c.Name, func(name string) message.Message {
		return message.Sense("formula", "Removed %s.", name)
	})
}
