package analysis

import (
	"context"
	"strings"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/query"
	view "rollcall/views/analysis"
	"rollcall/views/builder"
)

// addedRow is the row for a choice from the menu of additions: a verb, or a name or a family behind its prefix.
// Where the menu is a picker, the choice may also be a typed name or query.
func (h *Handlers) addedRow(ctx context.Context, q view.Question, choice string) (builder.Row, error) {
	choice = q.Addition(ctx, choice)
	if text, ok := strings.CutPrefix(choice, view.AddName); ok {
		name, ok := q.Names.Find(text)
		if !ok {
			return builder.Row{}, fault.New(fault.InvalidInput, "there is no event, tag, dimension or saved audience named %.200q", text)
		}
		return h.newRow(ctx, q, name)
	}
	if prefix, ok := strings.CutPrefix(choice, view.AddFamily); ok {
		return builder.Row{Verb: builder.Did, Name: prefix, Family: true, Period: q.FirstPeriod(query.Family{Prefix: prefix})}, nil
	}
	switch verb := builder.Verb(choice); verb.Shape() {
	case builder.IDShape:
		return builder.Row{Verb: verb, From: "1", To: "10000"}, nil
	case builder.GroupShape, builder.EveryoneShape, builder.TypedShape:
		return builder.Row{Verb: verb}, nil
	}
	if len(q.Shortened) > 0 {
		return builder.Row{Verb: builder.Typed, Text: choice}, nil
	}
	return builder.Row{}, fault.New(fault.InvalidInput, "%.40q is not a condition that the menus can add", choice)
}

// newRow is a first condition about a name, complete enough to be counted at once.
func (h *Handlers) newRow(ctx context.Context, q view.Question, name service.Name) (builder.Row, error) {
	switch name.Kind {
	case service.TagKind:
		return builder.Row{Verb: builder.Has, Name: name.Name}, nil
	case service.DimensionKind:
		values, listed := q.DimensionValues[name.Name]
		if !listed {
			found, err := h.Service.Search(ctx, service.SearchRequest{Values: true, Dimension: name.Name})
			if err != nil {
				return builder.Row{}, err
			}
			values = found.Values[name.Name]
		}
		if len(values) == 0 {
			return builder.Row{Verb: builder.Known, Name: name.Name}, nil
		}
		return builder.Row{Verb: builder.Is, Name: name.Name, Values: values[:1]}, nil
	case service.AudienceKind:
		return builder.Row{Verb: builder.Did, Name: name.Name}, nil
	default:
		return builder.Row{Verb: builder.Did, Name: name.Name, Period: q.FirstPeriod(query.Name{Name: name.Name})}, nil
	}
}
