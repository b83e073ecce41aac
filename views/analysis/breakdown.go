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

// How many values the page draws and lists. The downloads have them all.
const (
	breakdownBars    = 15
	breakdownRows    = 100
	breakdownColumns = 20
)

func (p *breakdownPage) query() ui.Field { return p.Field("q", "Users", p.Asked.Query, "") }

// by is the fields of the two menus of dimensions. The second may be left blank.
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

// byOptions offers the dimensions and the families to divide by. The query's own family has the value
// ByName. Choosing any other family changes the query too, which Redirect sees to.
func (p *breakdownPage) byOptions(f ui.Field) []ui.Option {
	options := append(f.Blank(), p.Names.Of(service.DimensionKind).options()...)
	for _, family := range familyQueries(p.Families) {
		option := ui.Option{Value: family, Label: "each name in " + family}
		if slices.Contains(familiesIn(p.Asked.Query), family) {
			option.Value = service.ByName
		}
		options = append(options, option)
	}
	return options
}

// familiesIn lists the families that a query names.
func familiesIn(text string) (families []string) {
	x, _ := query.Parse(text)
	query.Walk(x, func(x query.Expr) bool {
		if family, ok := x.(query.Family); ok {
			families = append(families, family.String())
		}
		return true
	})
	return families
}

// withFamily is a query whose users can be ranked by the names of a family. The family takes the place of any other, and else narrows the query.
func withFamily(text string, family query.Family) string {
	x, err := query.Parse(text)
	_, everyone := x.(query.All)
	switch {
	case everyone || strings.TrimSpace(text) == "":
		return family.String()
	case err != nil:
		return text // the analysis reports the mistake
	case len(familiesIn(text)) == 0:
		return query.Join(query.And, family, x).String()
	}
	return query.Replace(x, func(x query.Expr) query.Expr {
		if _, other := x.(query.Family); other {
			return family
		}
		return x
	}).String()
}

// swapURL is the URL of the same cross table with its rows as columns.
// It is "" if there is no cross table, or the answer is a report's.
func (p *breakdownPage) swapURL() string {
	if p.saved || len(p.Result.By) < 2 {
		return ""
	}
	params := p.typedParams(&p.Asked)
	params["by"] = []string{p.Result.By[1], p.Result.By[0]}
	return p.questionURL(p.path(), params)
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

// cutShortWords is the sentence that says a list was cut short, or "" if it was not.
func cutShortWords(most, all int, by string) string {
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

// suggestBreakdown divides the main event by the first dimension, or else ranks the first family.
func (q Question) suggestBreakdown(request *service.BreakdownRequest) {
	names, families := q.Names, q.Families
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
		at := slices.IndexFunc(families, func(prefix string) bool {
			return slices.ContainsFunc(events, func(event service.Name) bool { return strings.HasPrefix(event.Name, prefix) })
		})
		request.Query = query.Family{Prefix: families[max(at, 0)]}.String()
	case len(events) > 0:
		request.Query = query.Quote(mainEvent(events).Name)
	default:
		request.Query = query.All{}.String()
	}
}
