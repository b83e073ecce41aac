package builder

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/query"
)

// RemoveParam holds the place of a row to leave out.
const RemoveParam = "remove"

// Submitted reports whether a URL holds the menus in place of a query.
func Submitted(params url.Values) bool { return params.Has(Place("").Param("verb")) }

// OwnsParam reports whether a parameter is one of the menus' form.
func OwnsParam(name string) bool {
	return strings.HasPrefix(name, "row") && strings.Contains(name, ".") || name == RemoveParam || name == ShownMenusParam || name == ShownTextParam
}

// Decode reads the menus from their form, with a row added or removed if it asks
// for that. newRow makes the row for a choice from a group's menu of additions.
func Decode(params url.Values, newRow func(choice string) (Row, error)) (Row, error) {
	group, err := decode(params, "", newRow)
	switch {
	case err != nil:
		return Row{}, err
	case group.Verb.Shape() != GroupShape:
		return Row{}, fault.New(fault.InvalidInput, "the outermost condition must be a group, not %q", group.Verb)
	case group.size() > maxSize+1:
		return Row{}, fault.New(fault.OverLimit, "the menus hold at most %d conditions and values; save some as an audience, or type the query", maxSize)
	}
	return group, nil
}

func decode(params url.Values, at Place, newRow func(string) (Row, error)) (Row, error) {
	get := func(part string) string { return strings.TrimSpace(params.Get(at.Param(part))) }
	row := Row{Verb: Verb(get("verb")), Name: params.Get(at.Param("name"))}
	switch row.Verb.Shape() {
	case ActivityShape:
		if err := row.decodeActivity(get); err != nil {
			return row, err
		}
		return row, row.decodeProperties(params, at)
	case DimensionShape:
		if row.Verb.TakesValues() {
			row.Values = slices.DeleteFunc(slices.Clone(params[at.Param("value")]), func(value string) bool { return value == "" })
		}
	case IDShape:
		row.From, row.To = get("from"), get("to")
	case TypedShape:
		row.Text = get("text")
	case GroupShape:
		return row, row.decodeGroup(params, at, newRow)
	case TagShape, EveryoneShape:
	default:
		return row, fault.New(fault.InvalidInput, "%.40q is not a condition that the menus offer", row.Verb)
	}
	return row, nil
}

func (r *Row) decodeInner(params url.Values, at Place, newRow func(string) (Row, error)) error {
	for i := 0; params.Has(at.Inner(i).Param("verb")); i++ {
		if Place(params.Get(RemoveParam)) == at.Inner(i) {
			continue
		}
		row, err := decode(params, at.Inner(i), newRow)
		if err != nil {
			return err
		}
		r.Rows = append(r.Rows, row)
	}
	return nil
}

// decodeProperties reads the rows inside an event's. One that is added is typed, until Fit reads it.
func (r *Row) decodeProperties(params url.Values, at Place) error {
	for i := 0; params.Has(at.Inner(i).Param("verb")); i++ {
		if verb := Verb(params.Get(at.Inner(i).Param("verb"))); verb.Shape() != DimensionShape && verb != Typed {
			return fault.New(fault.InvalidInput, "%.40q is not a condition that the menus offer", verb)
		}
	}
	err := r.decodeInner(params, at, nil)
	if text := strings.TrimSpace(params.Get(at.Param("with"))); text != "" {
		r.Rows = append(r.Rows, Row{Verb: Typed, Text: text})
	}
	return err
}

func (r *Row) decodeGroup(params url.Values, at Place, newRow func(string) (Row, error)) error {
	if err := r.decodeInner(params, at, newRow); err != nil {
		return err
	}
	choice := params.Get(at.Param("add"))
	if choice == "" {
		return nil
	}
	row, err := newRow(choice)
	r.Rows = append(r.Rows, row)
	return err
}

var (
	tests = []query.Comparison{query.AtLeast, query.AtMost, query.Equal, query.Above, query.Below, query.NotEqual}
	units = []string{string(period.Daily), string(period.Weekly), string(period.Monthly), InARow}
)

// decodeActivity drops the fields that the menus as now chosen do not show, and
// gives first values to those that they are about to.
func (r *Row) decodeActivity(get func(part string) string) error {
	r.Family = get("family") != ""
	switch r.Period = period.Shorten(get("period")); r.Period {
	case LastDays:
		r.Back = cmp.Or(get("back"), "14")
	case Dates:
		if r.From, r.To = get("from"), get("to"); r.From == "" && r.To == "" {
			r.From, r.To = "today-7d", "yesterday"
		}
	}
	if get("test") == "" || r.Verb == FirstDid {
		return nil
	}
	measured := r.chooseTest(get("test"))
	if r.N = get("n"); !measured {
		r.Unit = cmp.Or(get("unit"), units[0])
	}
	if r.N == "" && r.Period == "" {
		r.Period = "last 30d" // the date range may well be one day, too short to count days in
	}
	if r.Unit == Sum {
		r.N = cmp.Or(r.N, "100")
	}
	r.N = cmp.Or(r.N, "2")
	if !slices.Contains(tests, r.Test) || !measured && !slices.Contains(units, r.Unit) {
		return fault.New(fault.InvalidInput, "%.20q and %.20q are not a test and a unit that the menus offer", r.Test, r.Unit)
	}
	return nil
}
