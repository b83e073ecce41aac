package builder

import (
	"slices"

	"rollcall/service/query"
)

// Rows is the users who meet every row. No rows is all users.
type Rows []Row

// Read turns a query into rows, and reports false if they cannot express it.
func Read(text string, kinds Kinds) (Rows, bool) {
	x, err := query.Parse(text)
	if err != nil {
		return nil, false
	}
	return rowsOf(x, kinds)
}

func rowsOf(x query.Expr, kinds Kinds) (Rows, bool) {
	switch x := x.(type) {
	case query.All:
		return nil, true
	case query.Group:
		var rows Rows
		for _, term := range x.Terms {
			more, ok := rowsOf(term, kinds)
			if !ok || x.Operator != query.And {
				return nil, false
			}
			rows = append(rows, more...)
		}
		return rows, true
	default:
		if row, ok := rowOf(x, kinds); ok {
			return Rows{row}, true
		}
		return nil, false
	}
}

// Query is the inverse of Read.
func (rows Rows) Query() (string, error) {
	terms := make([]query.Expr, len(rows))
	for i, row := range rows {
		var err error
		if terms[i], err = row.Expr(); err != nil {
			return "", err
		}
	}
	if len(terms) == 0 {
		return query.All{}.String(), nil
	}
	return query.Join(query.And, terms...).String(), nil
}

// Without returns a copy that lacks one row.
func (rows Rows) Without(i int) Rows { return slices.Delete(slices.Clone(rows), i, i+1) }
