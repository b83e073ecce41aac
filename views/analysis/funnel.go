package analysis

import (
	"fmt"
	"strconv"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// FunnelPage is the list of steps, and the users who reach each.
type FunnelPage struct {
	Question
	Asked  service.FunnelRequest
	Result *service.FunnelResult
}

func (p *FunnelPage) steps() []ui.Field { return p.fields("step", "Step", p.Asked.Steps) }

// nextStep is the blank field that adds a step, if there is room for one.
func (p *FunnelPage) nextStep() (ui.Field, bool) {
	f := p.Field("step", "Add a step", "", "Add a step…")
	f.Index = len(p.steps())
	return f, f.Index < query.MaxSteps
}

func (p *FunnelPage) window() ui.Field {
	return p.Field("window", "Window", p.Asked.Window, strconv.Itoa(query.DefaultWindow))
}

func windowWords(days int) string {
	if days == 0 {
		return "on the same day"
	}
	return "within " + ui.Plural(int64(days), "day")
}

// weakestStep is the step that keeps the smallest share of the one before. It
// is 0 when there is no choice, or when nobody drops out.
func weakestStep(r *service.FunnelResult) (weakest int) {
	if len(r.Steps) == query.MinSteps {
		return 0
	}
	lowest := 1.0
	for i, step := range r.Steps {
		if step.StepRate != nil && *step.StepRate < lowest {
			weakest, lowest = i, *step.StepRate
		}
	}
	return weakest
}

// funnelChart lays those who dropped out after those who got through, so each bar is as long as the step before.
func funnelChart(l layout.Links, r *service.FunnelResult) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("funnel"), Title: "Users at each step"}
	reached, dropped := make([]service.Number, len(r.Steps)), make([]service.Number, len(r.Steps))
	for i, step := range r.Steps {
		c.Slots = append(c.Slots, chart.Slot{Label: fmt.Sprintf("%d. %s", i+1, step.Query), Tick: ui.Rate(step.Rate)})
		if reached[i] = step.Number; step.Dropped != nil {
			dropped[i] = *step.Dropped
		}
	}
	c.Series = []chart.Series{
		barSeries(l, "Reached the step", reached, func(i int) string {
			if i == 0 {
				return ""
			}
			return ui.Rate(r.Steps[i].StepRate) + " of the step before"
		}),
		barSeries(l, "Dropped out before it", dropped, func(int) string { return "" }),
	}
	c.Series[1].Grey = true
	return c
}
