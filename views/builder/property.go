package builder

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/query"
)

// propertyRows turns the condition in an event's braces into rows. What the menus cannot say stays as a typed row.
func propertyRows(event service.Name, condition query.Expr) (rows Rows) {
	terms := []query.Expr{condition}
	if group, ok := condition.(query.Group); ok && group.Operator == query.And {
		terms = group.Terms
	}
	// A property is tested as a dimension is.
	properties := Catalog{}
	for _, property := range event.Properties.All() {
		properties[property] = service.Name{Kind: service.DimensionKind}
	}
	for _, term := range terms {
		row := properties.row(term)
		if row.Verb.Shape() != DimensionShape {
			row = Row{Verb: Typed, Text: term.String()}
		}
		rows = append(rows, row)
	}
	return rows
}

// event is the row's name with the conditions on its properties.
func (r Row) event(at Place) (query.Expr, error) {
	var terms []query.Expr
	for i, row := range r.Rows {
		x, err := r.propertyCondition(row, at.Inner(i))
		if err != nil {
			return nil, err
		}
		if x != nil {
			terms = append(terms, x)
		}
	}
	switch len(terms) {
	case 0:
		return query.Name{Name: r.Name}, nil
	case 1:
		return query.Filtered{Event: r.Name, Condition: terms[0]}, nil
	default:
		return query.Filtered{Event: r.Name, Condition: query.Group{Operator: query.And, Terms: terms}}, nil
	}
}

// propertyCondition is expr for one of the rows inside an event's.
func (r Row) propertyCondition(row Row, at Place) (query.Expr, error) {
	if row.Verb != Typed || strings.TrimSpace(row.Text) == "" {
		return row.expr(at)
	}
	opening := query.Quote(r.Name) + "{"
	x, err := query.Parse(opening + row.Text + "}")
	if err != nil {
		mistake := *fault.From(err)
		mistake.Field, mistake.Position = at.Param("text"), max(0, mistake.Position-utf8.RuneCountInString(opening))
		return nil, &mistake
	}
	filtered, ok := x.(query.Filtered)
	if !ok {
		return nil, fault.Invalid(at.Param("text"), "write the condition without braces, as in platform = ios")
	}
	return filtered.Condition, nil
}

// Fit brings decoded menus into line with what their events keep. A row whose event was changed loses the test and the
// properties that the new one lacks, and a typed condition on properties becomes menus if it can.
func (r *Row) Fit(catalog Catalog) {
	if r.Verb.Shape() == GroupShape {
		for i := range r.Rows {
			r.Rows[i].Fit(catalog)
		}
		return
	}
	event, known := catalog[r.Name]
	if r.Family {
		event = service.Name{}
	} else if !known { // CheckNames reports it
		return
	}
	if !r.measurable(event) {
		r.Test, r.N, r.Unit, r.Amount = "", "", "", ""
	}
	var kept Rows
	for _, row := range r.Rows {
		switch x, _ := r.propertyCondition(row, ""); {
		case event.Properties == nil, row.Verb != Typed && !slices.Contains(event.Properties.All(), row.Name):
		case row.Verb == Typed && x != nil:
			kept = append(kept, propertyRows(event, x)...)
		default:
			kept = append(kept, row)
		}
	}
	r.Rows = kept
}

// CheckProperties blames the first condition on a property that has a value which is not among the known ones, and
// which ask refuses as a query by itself.
func (r Row) CheckProperties(known map[string]map[string][]string, ask func(text string) error) error {
	return r.checkProperties(known, ask, "")
}

func (r Row) checkProperties(known map[string]map[string][]string, ask func(string) error, at Place) error {
	for i, row := range r.Rows {
		if r.Verb.Shape() == GroupShape {
			if err := row.checkProperties(known, ask, at.Inner(i)); err != nil {
				return err
			}
			continue
		}
		part := "value"
		if row.Verb == Typed {
			part = "text"
		} else if !slices.ContainsFunc(row.Values, func(value string) bool { return !slices.Contains(known[r.Name][row.Name], value) }) {
			continue
		}
		alone, _ := Row{Name: r.Name, Rows: Rows{row}}.event(at) // Query reports a mistake
		if alone == nil {
			continue
		}
		if err := ask(alone.String()); err != nil {
			blamed := *fault.From(err)
			blamed.Field, blamed.Position = at.Inner(i).Param(part), 0
			return &blamed
		}
	}
	return nil
}
