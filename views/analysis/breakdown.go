package analysis

import (
	"slices"
	"strings"

	"rollcall/internal/likely"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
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

func (p *breakdownPage) query() ui.Field {
	f := p.Field("q", message.New("Users"), p.Asked.Query, message.Message{})
	if p.Asked.Metric != "" {
		f.Placeholder = message.New("the metric’s events")
	}
	return f
}

func (p *breakdownPage) metric() ui.Field {
	return p.Field("metric", metricLabel, p.Asked.Metric, message.New("the number of users"))
}

// counted joins with or the query and those of the metric.
func (p *breakdownPage) counted() string {
	return anyOf(p.Asked.Query, p.Names.queryBehind(p.Asked.Metric))
}

// by is the fields of the two menus of dimensions. The second may be left blank.
func (p *breakdownPage) by() (first, second ui.Field) {
	by := p.Asked.By
	if p.Result != nil {
		by = p.Result.By
	}
	fields := append(p.fields("by", message.New("Dimension"), by), ui.Field{}, ui.Field{})
	first = p.Field("by", message.New("Divide by"), fields[0].Value, message.Message{})
	second = p.Field("by", message.New("Then by"), fields[1].Value, message.New("nothing else"))
	second.Index = 1
	return first, second
}

// byOptions offers the dimensions, the properties and the families to divide by. The query's own family has the value
// ByName. Choosing any other family changes the query too, which Redirect sees to.
func (p *breakdownPage) byOptions(f ui.Field) []ui.Option {
	options := slices.Concat(f.Blank(), p.Names.Of(service.DimensionKind).options(), p.propertyOptions(p.counted()))
	for _, family := range familyQueries(p.Families) {
		option := ui.Option{Value: family, Label: message.New("each name in %s", family)}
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
// It is "" if there is no cross table, if its rows are chosen, or if the answer is a report's.
func (p *breakdownPage) swapURL() string {
	if p.saved || p.Result.Limited || len(p.Result.By) < 2 {
		return ""
	}
	params := p.typedParams(&p.Asked)
	params["by"] = []string{p.Result.By[1], p.Result.By[0]}
	return p.questionURL(p.path(), params)
}

// byWords names each thing that users are divided by: a dimension, a property, or the names of a family.
func byWords(by []string) []message.Message {
	words := make([]message.Message, len(by))
	for i := range by {
		if words[i] = message.Text(splitName(by[i])); by[i] == service.ByName {
			words[i] = message.Sense("in a family", "name")
		}
	}
	return words
}

func breakdownTitle(r *service.BreakdownResult) message.Message {
	if r.Metric != "" {
		return message.Sense("metric and dimensions", "%s, by %s", wording.MetricTitle(r.Metric), message.And(byWords(r.By)))
	}
	return message.Sense("dimensions", "Users by %s", message.And(byWords(r.By)))
}

// groupWords is a group as the answer's sentence says it. It has a value, or nil, for each of by.
func groupWords(by []string, values ...*string) message.Message {
	words := byWords(by)
	for i, value := range values {
		switch {
		case value == nil:
			words[i] = message.Sense("value of a dimension", "no %s", words[i])
		case by[i] == service.ByName:
			words[i] = message.Text(*value)
		default:
			words[i] = message.Text(splitName(by[i]) + " = " + *value)
		}
	}
	if len(words) > 1 {
		return message.Sense("both values", "%s and %s", words[0], words[1])
	}
	return words[0]
}

// largestGroupWords is the answer of a breakdown that has rows.
func largestGroupWords(l layout.Links, r *service.BreakdownResult) message.Message {
	if r.Metric != "" {
		return highestValueWords(l, r)
	}
	row := r.Rows[0]
	all, group, users := usersLink(l, r.Users), ui.Strong(groupWords(r.By, row.Values...)), usersLink(l, row.Number)
	share := ui.Leading(message.Text(ui.Rate(row.Share)))
	switch {
	case r.Limited && row.Count != nil && *row.Count == 0:
		return message.New("Of the %s counted, none has a chosen value.", all)
	case r.Limited:
		return message.New("Of the %s counted, the largest of the chosen groups is %s, with %s or %s.", all, group, users, share)
	case len(r.Counted) > 0: // the line over the answer has the days
		return message.New("Of the %s counted, the largest group is %s, with %s or %s.", all, group, users, share)
	}
	days := daysWords(period.Range{From: r.From, To: r.To})
	return message.New("Of the %s counted %s, the largest group is %s, with %s or %s.", all, days, group, users, share)
}

// cutShortWords is the sentence that says a list was cut short. It says nothing if the list is whole.
func cutShortWords(most, all int, by message.Message) message.Message {
	if all <= most {
		return message.Message{}
	}
	return message.New("These are the %d largest of %s values of %s.", most, ui.Count(new(int64(all))), by)
}

func breakdownChart(l layout.Links, r *service.BreakdownResult) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("values"), Title: breakdownTitle(r)}
	digits := breakdownDigits(r)
	var numbers []service.Number
	for _, row := range firstFew(r.Rows, breakdownBars) {
		c.Slots = append(c.Slots, chart.Slot{Label: row.NameWords(0), Tick: sizeWords(digits, row.Number)})
		numbers = append(numbers, row.Number)
	}
	if r.Metric != "" {
		c.Scale, c.Series = chart.ScaleOf(r.Form), []chart.Series{valueBars(l, c.Title, digits, numbers)}
		return c
	}
	share := func(i int) message.Message { return message.New("%s of the users", ui.Rate(r.Rows[i].Share)) }
	c.Series = []chart.Series{barSeries(l, c.Title, numbers, share)}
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
		} else {
			q.suggestProperty(request)
		}
	}
	switch events := names.Of(service.EventKind); {
	case request.Query != "", request.Metric != "" && !slices.Contains(request.By, service.ByName):
	case len(families) > 0 && slices.Contains(request.By, service.ByName):
		// Ranked events, such as pages, say more than ranked tags.
		at := slices.IndexFunc(families, func(prefix string) bool {
			return slices.ContainsFunc(events, func(event service.Name) bool { return strings.HasPrefix(event.Name, prefix) })
		})
		request.Query = query.Family{Prefix: families[max(at, 0)]}.String()
	case len(events) > 0:
		request.Query = query.Quote(likely.MainEvent(events).Name)
	default:
		request.Query = query.All{}.String()
	}
}

// suggestProperty divides by a property of the events that were chosen, or else of the first event that has one.
func (q Question) suggestProperty(request *service.BreakdownRequest) {
	at := slices.IndexFunc(q.Names, func(name service.Name) bool { return name.Properties != nil })
	if at >= 0 && request.Query == "" && request.Metric == "" {
		request.Query = query.Quote(q.Names[at].Name)
	}
	if options := q.propertyOptions(anyOf(request.Query, q.Names.queryBehind(request.Metric))); len(options) > 0 {
		request.By = []string{options[0].Value}
	}
}
