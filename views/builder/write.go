package builder

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Query is the row as text, and the inverse of Read. Empty groups and blank typed
// rows are left out. A mistake blames the parameter that holds it.
func (r Row) Query() (string, error) {
	x, err := r.expr("")
	if err != nil {
		return "", err
	}
	if x == nil {
		x = query.All{}
	}
	return x.String(), nil
}

// expr is nil for a row that says nothing yet.
func (r Row) expr(at Place) (query.Expr, error) {
	for verb, opposite := range opposites {
		if r.Verb == opposite {
			r.Verb = verb
			x, err := r.expr(at)
			if x == nil || err != nil {
				return nil, err
			}
			return query.Not{X: x}, nil
		}
	}
	switch r.Verb {
	case Did, FirstDid:
		return r.activity(at)
	case Has:
		return query.Name{Name: r.Name}, nil
	case Is, IsNot:
		return r.match(at)
	case Known:
		return query.Has{Dimension: r.Name}, nil
	case Within:
		return r.ids(at)
	case AllOf, AnyOf, OddOf:
		return r.group(at)
	case Everyone:
		return query.All{}, nil
	case Typed:
		if strings.TrimSpace(r.Text) == "" {
			return nil, nil
		}
		x, err := query.Parse(r.Text)
		return x, fault.InField(at.Param("text"), err)
	default:
		return nil, fault.New(fault.InvalidInput, "%.40q is not a condition that the menus offer", r.Verb)
	}
}

// group does not use query.Join, which would dissolve an inner group of the same kind.
func (r Row) group(at Place) (query.Expr, error) {
	var terms []query.Expr
	for i, row := range r.Rows {
		x, err := row.expr(at.Inner(i))
		if err != nil {
			return nil, err
		}
		if x != nil {
			terms = append(terms, x)
		}
	}
	switch len(terms) {
	case 0:
		return nil, nil
	case 1:
		return terms[0], nil
	default:
		return query.Group{Operator: operators[r.Verb], Terms: terms}, nil
	}
}

func (r Row) activity(at Place) (query.Expr, error) {
	x, err := r.event(at)
	if err != nil {
		return nil, err
	}
	if r.Family {
		x = query.Family{Prefix: r.Name}
	}
	if r.Verb == FirstDid {
		x = query.First{X: x, Unit: period.Daily}
	}
	if r.Period != "" {
		when, err := r.when(at)
		if err != nil {
			return nil, err
		}
		x = query.During{X: x, Period: when}
	}
	if r.Test == "" {
		return x, nil
	}
	if r.Measured() {
		return r.threshold(at, x)
	}
	n, err := whole(at.Param("n"), r.N, 0, query.MaxTest)
	test := query.Test{Comparison: r.Test, N: int(n)}
	if r.Unit == InARow {
		return query.Streak{X: x, Test: test}, err
	}
	return query.Tally{X: x, Unit: period.Unit(r.Unit), Test: test}, err
}

func (r Row) when(at Place) (query.Period, error) {
	switch r.Period {
	case LastDays:
		days, err := whole(at.Param("back"), r.Back, 1, uint64(period.Calendar().Len()))
		if err != nil {
			return query.Period{}, err
		}
		return periodIn(at.Param("back"), "last "+strconv.FormatUint(days, 10)+"d")
	case Dates:
		to, err := periodIn(at.Param("to"), cmp.Or(r.To, "today"))
		if err != nil || period.Shorten(r.From) == period.Shorten(r.To) {
			return to, err
		}
		if r.From == "" {
			return to, fault.Invalid(at.Param("from"), "give the first day too; for one day, write it in both fields")
		}
		return periodIn(at.Param("from"), r.From+".."+to.Text)
	default:
		return periodIn(at.Param("period"), r.Period)
	}
}

func periodIn(field, text string) (query.Period, error) {
	when, err := query.ParsePeriod(text)
	if err != nil {
		return when, fault.Invalid(field, "%w", err)
	}
	return when, nil
}

func (r Row) match(at Place) (query.Expr, error) {
	if len(r.Values) == 0 {
		return nil, fault.Invalid(at.Param("value"), "choose a value, or remove the condition")
	}
	match := query.Match{Dimension: r.Name, Negated: r.Verb == IsNot}
	for _, value := range r.Values {
		match.Values = append(match.Values, query.Value{Text: value})
	}
	return match, nil
}

func (r Row) ids(at Place) (query.Expr, error) {
	const lastID = 1<<32 - 1
	from, err := whole(at.Param("from"), r.From, 0, lastID)
	if err != nil {
		return nil, err
	}
	to, err := whole(at.Param("to"), r.To, from, lastID)
	return query.IDRange{From: uint32(from), To: uint32(to)}, err
}

// whole refuses leading zeros as a query does, since 007 is not the id 7.
func whole(field, text string, least, most uint64) (uint64, error) {
	digits := width.Fold.String(text)
	n, _ := strconv.ParseUint(digits, 10, 64)
	if strconv.FormatUint(n, 10) != digits || n < least || n > most {
		return 0, fault.Invalid(field, "write a whole number from %d to %d, not %.40q", least, most, text)
	}
	return n, nil
}
