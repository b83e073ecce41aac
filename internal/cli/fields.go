package cli

import (
	"context"

	"rollcall/service/intake"
	"rollcall/service/table"
)

type fieldsCommand struct{}

func (fieldsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		fields, err := p.intake.SeenFields(ctx)
		if err != nil {
			return err
		}
		legend, err := p.legend(ctx)
		if err != nil {
			return err
		}
		return a.print(fieldList{fields, legend}, nil)
	})
}

type fieldList struct {
	Fields []intake.SeenField `json:"fields"`
	legend legend
}

func (l fieldList) Table() table.Table {
	t := table.Headed("event", "field", "suits", "last seen")
	for _, f := range l.Fields {
		flag := "--property"
		if f.Event == "" {
			flag = "--dimension"
		} else if f.Numeric {
			flag = "--amount"
		}
		t.Add(table.Text(f.Event), table.Text(f.Name), table.Text(flag), l.legend.time(f.LastSeen))
	}
	return t
}
