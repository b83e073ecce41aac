package compile

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/query"
)

// explainStray improves the mistake of an unknown name that is a value of the dimension
// before it, as in city = 北京 or 上海. Any other mistake is returned as it is.
func (c *Compiler) explainStray(ctx context.Context, field string, expr query.Expr, mistake error) error {
	match, strays := c.strays(expr, fault.From(mistake).Position)
	if len(strays) == 0 || c.records[match.Dimension] == nil {
		return mistake
	}
	codes, err := c.View.Codes(ctx, c.records[match.Dimension], strays)
	if err != nil || codes[0] == 0 {
		return mistake
	}
	match.Values = slices.Clone(match.Values)
	for i, code := range codes {
		if code != 0 {
			match.Values = append(match.Values, query.Value{Text: strays[i]})
		}
	}
	return blame{field: field, position: fault.From(mistake).Position}.errorf(
		"there is no event, tag or audience named %s; for several values write %s", query.Quote(strays[0]), match)
}

// strays returns the unknown names that stand in a row from a position on, and the comparison just before them.
// A not ends the row, since the name after it is no further value.
func (c *Compiler) strays(expr query.Expr, position int) (match query.Match, names []string) {
	var terms []query.Expr
	query.Walk(expr, func(e query.Expr) bool {
		if _, group := e.(query.Group); !group {
			terms = append(terms, e)
		}
		return true
	})
	at := slices.IndexFunc(terms, func(e query.Expr) bool { return e.Position() == position })
	if at < 1 {
		return match, nil
	}
	match, compared := terms[at-1].(query.Match)
	for _, term := range terms[at:] {
		name, named := term.(query.Name)
		if !compared || !named || c.records[name.Name] != nil {
			break
		}
		names = append(names, name.Name)
	}
	return match, names
}
