package builder

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Periods is the fixed periods that the menu offers by name.
var Periods = []string{"today", "yesterday", "last 7d", "last 30d", "last 90d", "last week", "last month", query.Ever}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// Read turns a query into a group. What the menus cannot say, a mistake included, stays as a typed row.
func Read(text string, catalog Catalog) Row {
	row := Row{Verb: Typed, Text: oneLine.Replace(text)}
	if x, err := query.Parse(text); err == nil {
		if read := catalog.row(x); read.size() <= maxSize {
			row = read
		}
	}
	switch row.Verb.Shape() {
	case GroupShape:
		return row
	case EveryoneShape:
		return Row{Verb: AllOf}
	default:
		return Row{Verb: AllOf, Rows: Rows{row}}
	}
}

func (catalog Catalog) row(x query.Expr) Row {
	typed := Row{Verb: Typed, Text: x.String()}
	switch x := x.(type) {
	case query.All:
		return Row{Verb: Everyone}
	case query.IDRange:
		return Row{Verb: Within, From: strconv.FormatUint(uint64(x.From), 10), To: strconv.FormatUint(uint64(x.To), 10)}
	case query.Group:
		return catalog.group(x)
	case query.Not:
		row := catalog.row(x.X)
		if opposite, ok := opposites[row.Verb]; ok {
			row.Verb = opposite
			return row
		}
		if row.Verb == Typed {
			return typed
		}
		return Row{Verb: NoneOf, Rows: Rows{row}}
	case query.Has:
		if catalog[x.Dimension].Kind == service.DimensionKind {
			return Row{Verb: Known, Name: x.Dimension}
		}
	case query.Match:
		if row := matchRow(x); catalog[x.Dimension].Kind == service.DimensionKind && !slices.ContainsFunc(row.Values, unfit) {
			return row
		}
	case query.Name:
		if catalog[x.Name].Kind == service.TagKind {
			return Row{Verb: Has, Name: x.Name}
		}
	}
	if row, ok := catalog.activity(x); ok {
		return row
	}
	return typed
}

// unfit reports whether a form would lose or change the text.
func unfit(text string) bool { return text == "" || strings.ContainsAny(text, "\r\n\x00") }

func (catalog Catalog) group(x query.Group) (group Row) {
	for verb, operator := range operators {
		if operator == x.Operator {
			group.Verb = verb
		}
	}
	for _, term := range x.Terms {
		group.Rows = append(group.Rows, catalog.row(term))
	}
	return group
}

func matchRow(x query.Match) Row {
	row := Row{Verb: Is, Name: x.Dimension}
	if x.Negated {
		row.Verb = IsNot
	}
	for _, value := range x.Values {
		row.Values = append(row.Values, value.Text)
	}
	return row
}

// activity takes off, in the reverse order, what Row.activity puts on.
func (catalog Catalog) activity(x query.Expr) (Row, bool) {
	row := Row{Verb: Did}
	switch counted := x.(type) {
	case query.Tally:
		x, row.Test, row.N, row.Unit = counted.X, counted.Test.Comparison, strconv.Itoa(counted.Test.N), string(counted.Unit)
	case query.Threshold:
		x, row.Test, row.N = counted.Measure.X, counted.Comparison, counted.N.String()
		row.setMeasure(counted.Measure.Amount)
	case query.Streak:
		x, row.Test, row.N, row.Unit = counted.X, counted.Test.Comparison, strconv.Itoa(counted.Test.N), InARow
	}
	if during, ok := x.(query.During); ok {
		x = during.X
		row.setPeriod(during.Period.Text)
	}
	if first, ok := x.(query.First); ok && first.Unit == period.Daily && row.Test == "" {
		x, row.Verb = first.X, FirstDid
	}
	switch x := x.(type) {
	case query.Name:
		row.Name = x.Name
		name := catalog[x.Name]
		return row, (name.Kind == service.EventKind || name.Kind == service.AudienceKind) && row.measurable(name)
	case query.Filtered:
		event := catalog[x.Event]
		row.Name, row.Rows = x.Event, propertyRows(event, x.Condition)
		return row, event.Properties != nil && row.measurable(event)
	case query.Family:
		row.Name, row.Family = x.Prefix, true
		return row, !unfit(x.Prefix) && !row.Measured()
	default:
		return row, false
	}
}

func (r *Row) setPeriod(text string) {
	back, last := strings.CutPrefix(text, "last ")
	days, inDays := strings.CutSuffix(back, "d")
	from, to, ranged := strings.Cut(text, "..")
	switch {
	case ranged:
		r.Period, r.From, r.To = Dates, from, to
	case slices.Contains(Periods, text), last && (!inDays || days[0] == '0'):
		r.Period = text
	case last:
		r.Period, r.Back = LastDays, days
	default:
		r.Period, r.From, r.To = Dates, text, text
	}
}
