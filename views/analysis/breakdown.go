package analysis

import (
	"fmt"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// How many values the page draws and lists. The CSV has them all.
const (
	breakdownBars    = 15
	breakdownRows    = 100
	breakdownColumns = 20
)

// Families is a query, such as page:*, for each prefix up to a colon that several events or tags share.
func (names Names) Families() []string {
	var families []string
	sizes := map[string]int{}
	for _, name := range names {
		prefix, _, found := strings.Cut(name.Name, ":")
		if !found || name.Kind != service.EventKind && name.Kind != service.TagKind {
			continue
		}
		if sizes[prefix]++; sizes[prefix] == 2 {
			families = append(families, query.Family{Prefix: prefix + ":"}.String())
		}
	}
	return families
}

func (p *breakdownPage) query() ui.Field { return p.Field("q", "Users", p.Asked.Query, "") }

func (p *breakdownPage) queries() []ui.Group {
	return append(p.Names.eventChoices(),
		ui.Group{Label: "Families", Options: ui.Options(p.Names.Families())},
		ui.Group{Label: "Tags", Options: p.Names.queries(service.TagKind)},
		ui.Group{Label: "Everyone", Options: []ui.Option{{Value: query.All{}.String(), Label: "all users"}}})
}

// by is always two menus, of which the second may be blank.
func (p *breakdownPage) by() (first, second ui.Field) {
	by := p.Asked.By
	if p.Result != nil {
		by = p.Result.By
	}
	fields := append(p.fields("by", "Dimension", by), ui.Field{}, ui.Field{})
	first, second = p.Field("by", "Divide by", fields[0].Value, ""), p.Field("by", "Then by", fields[1].Value, "nothing else")
	second.Index = 1
	return first, second
}

// dividers offers the dimensions and the families. The query's own family is
// ByName; any other stands for a new query as well.
func (p *breakdownPage) dividers(f ui.Field) []ui.Option {
	options := append(f.Blank(), p.Names.Of(service.DimensionKind).options()...)
	for _, family := range p.Names.Families() {
		option := ui.Option{Value: family, Label: "each name in " + family}
		if family == p.Asked.Query {
			option.Value = service.ByName
		}
		options = append(options, option)
	}
	return options
}

// swapped is the same cross table with its rows as columns, or "" if there is none or the answer is a report's.
func (p *breakdownPage) swapped() string {
	if p.saved || len(p.Result.By) < 2 {
		return ""
	}
	params := p.asTyped(&p.Asked)
	params["by"] = []string{p.Result.By[1], p.Result.By[0]}
	return p.Again(p.path(), params)
}

// groupWords is a row as the answer's sentence says it.
func groupWords(by []string, row service.BreakdownRow) string {
	words := make([]string, len(by))
	for i, value := range row.Values {
		switch {
		case value == nil:
			words[i] = "no " + by[i]
		case by[i] == service.ByName:
			words[i] = *value
		default:
			words[i] = by[i] + " = " + *value
		}
	}
	return strings.Join(words, " and ")
}

func firstFew[T any](all []T, most int) []T { return all[:min(most, len(all))] }

// largestOf says that a list was cut short, if it was.
func largestOf(most, all int, by string) string {
	if all <= most {
		return ""
	}
	return fmt.Sprintf("These are the %d largest of %s of %s. ", most, message.Count(all, "value").String(), by)
}

func breakdownChart(l layout.Links, r *service.BreakdownResult) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("values"), Title: "Users by " + r.By[0]}
	var numbers []service.Number
	for _, row := range firstFew(r.Rows, breakdownBars) {
		c.Slots = append(c.Slots, chart.Slot{Label: row.Name(0), Tick: ui.Count(row.Count)})
		numbers = append(numbers, row.Number)
	}
	c.Series = []chart.Series{barSeries(l, c.Title, numbers, func(i int) string { return ui.Rate(r.Rows[i].Share) + " of the users" })}
	return c
}

// crossTable lays the rows of two dimensions out, the largest values of each first.
type crossTable struct {
	rows, columns []crossValue
	cells         map[[2]crossValue]service.BreakdownRow
	// totals has the sums of the rows and of the columns. It is nil for a side whose cells can share users.
	totals [2]map[crossValue]crossTotal
}

type crossTotal struct {
	count   int64
	unknown bool
}

// crossValue tells having no value from a value that reads the same.
type crossValue struct {
	label string
	none  bool
}

func newCrossTable(r *service.BreakdownResult) crossTable {
	t := crossTable{cells: make(map[[2]crossValue]service.BreakdownRow, len(r.Rows))}
	var values [2][]crossValue
	totals := [2]map[crossValue]crossTotal{{}, {}}
	for _, row := range r.Rows {
		var at [2]crossValue
		for side, value := range row.Values {
			at[side] = crossValue{row.Name(side), value == nil}
			total, seen := totals[side][at[side]]
			if !seen {
				values[side] = append(values[side], at[side])
			}
			totals[side][at[side]] = crossTotal{total.count + int64(barLength(row.Number)), total.unknown || row.Count == nil}
		}
		t.cells[at] = row
	}
	for side, total := range totals {
		slices.SortStableFunc(values[side], func(a, b crossValue) int { return int(total[b].count - total[a].count) })
		if r.By[1-side] != service.ByName {
			t.totals[side] = total
		}
	}
	t.rows, t.columns = values[0], values[1]
	return t
}

// suggestBreakdown divides the main event by the first dimension, or else ranks the first family.
func suggestBreakdown(request *service.BreakdownRequest, names Names) {
	families := names.Families()
	if len(request.By) == 0 {
		if dimensions := names.Of(service.DimensionKind); len(dimensions) > 0 {
			request.By = []string{dimensions[0].Name}
		} else if len(families) > 0 {
			request.By = []string{service.ByName}
		}
	}
	switch events := names.Of(service.EventKind); {
	case request.Query != "":
	case len(families) > 0 && slices.Contains(request.By, service.ByName):
		// Ranked events, such as pages, say more than ranked tags.
		request.Query = append(events.Families(), families...)[0]
	case len(events) > 0:
		request.Query = query.Quote(mainEvent(events).Name)
	default:
		request.Query = query.All{}.String()
	}
}
