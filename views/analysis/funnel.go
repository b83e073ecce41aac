package analysis

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

func (p *funnelPage) steps() []ui.Field { return p.fields("step", message.New("Step"), p.Asked.Steps) }

// nextStep is the blank field that adds a step, if there is room for one.
func (p *funnelPage) nextStep() (ui.Field, bool) {
	f := p.Field("step", message.New("Add a step"), "", message.New("Add a step…"))
	f.Index = len(p.steps())
	return f, f.Index < query.MaxSteps
}

func (p *funnelPage) window() ui.Field {
	return p.Field("window", message.Sense("funnel", "Window"), p.Asked.Window, message.Text(strconv.Itoa(query.DefaultWindow)))
}

func windowWords(days int) message.Message {
	if days == 0 {
		return message.Sense("funnel", "on the same day")
	}
	return message.Sense("funnel", "within %s", message.Count(days, "day"))
}

// conversionWords says how many of those who took the first step reached the last, and where most were lost.
func conversionWords(l layout.Links, r *service.FunnelResult) message.Message {
	step := func(i int) message.Message { return ui.Strong(message.Text(r.Steps[i].Query)) }
	last := len(r.Steps) - 1
	entered := withRange(message.Sense("funnel", "%s who did %s", usersLink(l, r.Steps[0].Number), step(0)), r.Outcome)
	words := message.New("Of the %s, it is not known how many reached %s %s.", entered, step(last), windowWords(r.Window))
	if rate := r.Steps[last].Rate; rate != nil {
		words = message.New("Of the %s, %s reached %s %s.", entered, ui.Leading(message.Text(ui.Rate(rate))), step(last), windowWords(r.Window))
	}
	if i := weakestStep(r); i > 0 {
		return message.Paragraph(words, message.New("The steepest drop is from %s to %s.", step(i-1), step(i)))
	}
	return words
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

func stepName(r *service.FunnelResult, i int) string {
	return fmt.Sprintf("%d. %s", i+1, r.Steps[i].Query)
}

// funnelChart lays those who dropped out after those who got through, so each bar is as long as the step before.
func funnelChart(l layout.Links, r *service.FunnelResult) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("funnel"), Title: message.New("Users at each step")}
	reached, dropped := make([]service.Number, len(r.Steps)), make([]service.Number, len(r.Steps))
	for i, step := range r.Steps {
		c.Slots = append(c.Slots, chart.Slot{Label: message.Text(stepName(r, i)), Tick: message.Text(ui.Rate(step.Rate))})
		if reached[i] = step.Number; step.Dropped != nil {
			dropped[i] = *step.Dropped
		}
	}
	c.Series = []chart.Series{
		barSeries(l, message.New("Reached the step"), reached, func(i int) message.Message {
			if i == 0 {
				return message.Message{}
			}
			return message.New("%s of the step before", ui.Rate(r.Steps[i].StepRate))
		}),
		barSeries(l, message.New("Dropped out before it"), dropped, func(int) message.Message { return message.Message{} }),
	}
	c.Series[1].Grey = true
	return c
}

// suggestSteps follows users from signing up to buying, as far as the names tell.
// Failing that, it goes from the main event to any other.
func suggestSteps(events Names) (steps []string) {
	journey := []*regexp.Regexp{likely.SignUp, likely.SignIn, likely.Cart, likely.Purchase}
	for _, pattern := range journey {
		if event, ok := likely.Event(events, pattern); ok {
			steps = append(steps, query.Quote(event.Name))
		}
	}
	if len(steps) == len(journey) {
		// Most products sign a new user in, which makes that a step that everyone passes.
		return slices.Delete(steps, 1, 2)
	}
	if len(steps) >= query.MinSteps {
		return steps
	}
	first := likely.MainEvent(events).Name
	steps = []string{query.Quote(first)}
	if i := slices.IndexFunc(events, func(event service.Name) bool { return event.Name != first }); i >= 0 {
		steps = append(steps, query.Quote(events[i].Name))
	}
	return steps
}
