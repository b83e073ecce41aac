package handlers

import (
	"context"
	"net/url"

	"github.com/go-playground/form/v4"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/query"
	"rollcall/views"
	"rollcall/views/builder"
)

var conditionDecoder = form.NewDecoder()

// readConditions turns the audience's menus into a query.
func (p *Pages) readConditions(ctx context.Context, q views.Question, params url.Values) (string, error) {
	var menus struct {
		Rows builder.Rows `form:"row"`
		Add  string       `form:"add"`
	}
	if err := conditionDecoder.Decode(&menus, params); err != nil {
		return "", fault.New(fault.InvalidInput, "the conditions cannot be read: %w", err)
	}
	if menus.Add != "" {
		name, ok := q.Names.Find(menus.Add)
		if !ok {
			return "", fault.Invalid("add", "there is no event, tag or dimension named %q", menus.Add)
		}
		row, err := p.newRow(ctx, q, name)
		if err != nil {
			return "", err
		}
		menus.Rows = append(menus.Rows, row)
	}
	return menus.Rows.Query()
}

// newRow is a first condition about a name, complete enough to be counted at once.
func (p *Pages) newRow(ctx context.Context, q views.Question, name service.Name) (builder.Row, error) {
	switch name.Kind {
	case service.TagKind:
		return builder.Row{Verb: builder.Has, Name: name.Name}, nil
	case service.DimensionKind:
		row := builder.Row{Verb: builder.Is, Name: name.Name}
		values, err := p.Service.Values(ctx, name.Name)
		if len(values) > 0 {
			row.Value = values[0]
		}
		return row, err
	default:
		row := builder.Row{Verb: builder.Did, Name: name.Name}
		if q.Typed.From == "" && q.Typed.To == "" && !ended(q, history(query.Quote(name.Name), q.Names)) {
			row.Period = "last 7d"
		}
		return row, nil
	}
}

// valuesOf lists the choices of each dimension that the rows test.
func (p *Pages) valuesOf(ctx context.Context, rows builder.Rows) (map[string][]string, error) {
	values := map[string][]string{}
	for _, row := range rows {
		if _, listed := values[row.Name]; listed || row.Verb.Kind() != service.DimensionKind {
			continue
		}
		var err error
		if values[row.Name], err = p.Service.Values(ctx, row.Name); err != nil {
			return nil, err
		}
	}
	return values, nil
}
