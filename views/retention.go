package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/builder"
	"rollcall/views/chart"
	"rollcall/views/ui"
)

// RetentionPage is the form, the mean curve and the heat table.
type RetentionPage struct {
	Question
	Asked  service.RetentionRequest
	Result *service.RetentionResult
	// AsText asks for text fields even where menus would do.
	AsText bool
}

// TextParam opens the retention form as text, whatever its value.
const TextParam = "text"

// heatLevels is the last level-N class of the stylesheet.
const heatLevels = 8

var (
	startVerbs = []ui.Option{{Value: string(builder.FirstDid), Label: "first did"}, {Value: string(builder.Did), Label: "did"}}
	// milestones are the offsets that people quote.
	milestones = map[period.Unit][]int{period.Daily: {1, 7, 30}, period.Weekly: {1, 4, 12}, period.Monthly: {1, 3, 12}}
)

func (p *RetentionPage) start() ui.Field { return p.field("start", "Start", p.Asked.Start, "") }

func (p *RetentionPage) comeback() ui.Field {
	return p.field("return", "Return", p.Asked.Return, "the same")
}

func (p *RetentionPage) unit() ui.Field { return p.field("unit", "Unit", p.Asked.Unit, "") }

func (p *RetentionPage) periods() ui.Field {
	f := p.field("periods", "Periods", p.Asked.Periods, "")
	if p.Result != nil {
		f.Placeholder = strconv.Itoa(len(p.Result.Mean) - 1)
	}
	return f
}

func (p *RetentionPage) returns() []ui.Option {
	return append([]ui.Option{{Label: "the same event"}}, p.Names.queries(service.EventKind)...)
}

// menus reports whether the menus can say both queries, and gives the start as they say it.
func (p *RetentionPage) menus() (builder.Row, bool) {
	row, ok := builder.Start(p.Asked.Start, p.Names.Kinds())
	return row, ok && ui.Offers(p.returns(), p.Asked.Return)
}

// otherForm is the same question with text in place of menus, or the reverse.
func (p *RetentionPage) otherForm() string {
	request := p.Asked
	request.Scope = p.Typed
	params := service.Params(&request)
	if !p.AsText {
		params.Set(TextParam, "1")
	}
	return p.To(RetentionPath, params)
}

// startWords is the start as the answer's sentence says it.
func (p *RetentionPage) startWords() (verb, subject string) {
	row, ok := builder.Start(p.Result.Start, p.Names.Kinds())
	if !ok {
		return "matched", p.Result.Start
	}
	return verbWords[row.Verb], row.Name
}

// quoted picks the means for the sentence: the milestones that are known, and the last known if some are not.
func (p *RetentionPage) quoted() []service.MeanCell {
	var quoted []service.MeanCell
	var last service.MeanCell
	wanted := milestones[p.Result.Unit]
	for _, mean := range p.Result.Mean {
		if mean.Rate == nil || mean.Offset == 0 {
			continue
		}
		if last = mean; slices.Contains(wanted, mean.Offset) {
			quoted = append(quoted, mean)
		}
	}
	if last.Rate != nil && len(quoted) < len(wanted) && !slices.Contains(wanted, last.Offset) {
		quoted = append(quoted, last)
	}
	return quoted
}

// later says when a quoted mean was reached, with the punctuation that follows it.
func (p *RetentionPage) later(offset, place, of int) string {
	words := fmt.Sprintf("in %s %d", p.Result.Unit, offset)
	if p.Result.Unit == period.Daily {
		words = fmt.Sprintf("on day %d", offset)
	}
	switch of - place {
	case 1:
		return words + "."
	case 2:
		return words + " and"
	default:
		return words + ","
	}
}

// cohorts is the table's rows, with a sentence on which they are. A range that nobody
// typed drops the empty cohorts at its start, which would push young data out of sight.
func (p *RetentionPage) cohorts() (cohorts []service.Cohort, about string) {
	cohorts, about = p.Result.Cohorts, ui.Days(p.days())+"."
	first := slices.IndexFunc(cohorts, func(c service.Cohort) bool { return c.State != service.Complete || *c.Size > 0 })
	if p.Typed.From != "" || first <= 0 {
		return cohorts, about
	}
	return cohorts[first:], about + " The cohorts before " + cohorts[first].Period + " are empty."
}

func (p *RetentionPage) offsetName(offset int) string {
	unit := string(p.Result.Unit)
	return fmt.Sprintf("%s%s %d", strings.ToUpper(unit[:1]), unit[1:], offset)
}

func offsetID(offset int) string { return "offset-" + strconv.Itoa(offset) }

// curve links each mean to its column: a mean pools cohorts, so it has no audience of its own.
func (p *RetentionPage) curve() chart.Chart {
	c := chart.Chart{ID: "mean", Title: "Mean retention", Scale: chart.Rates}
	series := chart.Series{Name: "Share who came back to " + p.Result.Return}
	for _, mean := range p.Result.Mean {
		name := p.offsetName(mean.Offset)
		c.Slots = append(c.Slots, chart.Slot{Tick: name, Label: name})
		point := chart.Point{Value: mean.Rate, Href: "#" + offsetID(mean.Offset), Text: "No complete cohort"}
		if mean.Rate != nil {
			point.Text, point.Detail = ui.Rate(mean.Rate), ui.Count(&mean.Count)+" of "+ui.Users(&mean.Size)
		}
		series.Points = append(series.Points, point)
	}
	c.Series = []chart.Series{series}
	return c
}

// hottest is the rate that gets the deepest shade. Offset 0 is left out: it is
// usually 100%, and would wash out the rest.
func (p *RetentionPage) hottest() float64 {
	var hottest float64
	for _, cohort := range p.Result.Cohorts {
		for _, cell := range cohort.Cells {
			if cell.Offset > 0 && cell.Rate != nil {
				hottest = max(hottest, *cell.Rate)
			}
		}
	}
	return cmp.Or(hottest, 1)
}

func shade(rate *float64, hottest float64) string {
	if rate == nil {
		return ""
	}
	return "shade level-" + strconv.Itoa(min(heatLevels, int(math.Round(heatLevels**rate/hottest))))
}
