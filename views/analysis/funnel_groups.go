package analysis

import (
	"slices"
	"unicode/utf8"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// bestAndWorstWords names the groups in which most and fewest get from the first step to the last, among those that are
// large enough to judge. It says nothing of a funnel that is not split, or whose conversion is not known.
func bestAndWorstWords(l layout.Links, r *service.FunnelResult) message.Message {
	last := len(r.Steps) - 1
	switch {
	case r.By == "" || r.Steps[last].Rate == nil:
		return message.Message{}
	case len(r.Groups) == 0:
		return message.New("It is not known which %s these users had.", splitName(r.By))
	case len(r.Groups) == 1:
		g := r.Groups[0]
		if g.Steps[last].Rate == nil {
			return message.Message{}
		}
		return message.New("For %s, conversion is %s.", funnelGroupName(r, g), conversionLink(l, g.Steps[last]))
	}
	ranked, chance := r.Ranked()
	if len(ranked) < 2 {
		return message.New("It takes two groups of %d users or more to say which converts best.", wording.EnoughUsers)
	}
	best, worst := ranked[0], ranked[len(ranked)-1]
	clause := message.New("conversion is highest for %s, at %s, and lowest for %s, at %s",
		funnelGroupName(r, best), conversionLink(l, best.Steps[last]), funnelGroupName(r, worst), conversionLink(l, worst.Steps[last]))
	if rate := ui.Rate(best.Steps[last].Rate); rate == ui.Rate(worst.Steps[last].Rate) {
		clause, chance = message.New("conversion is the same in each, at %s", ui.Strong(message.Text(rate))), false
	}
	words := message.New("Of the groups shown, %s.", clause)
	if len(ranked) < len(r.Groups) {
		words = message.New("Of the groups shown that have %d users or more, %s.", wording.EnoughUsers, clause)
	}
	if chance {
		return message.Paragraph(words, message.New("A gap of that size could be chance."))
	}
	return words
}

func funnelGroupName(r *service.FunnelResult, g service.FunnelGroup) message.Message {
	return ui.Strong(groupWords([]string{r.By}, g.Value))
}

// conversionLink is the rate of a step, which opens the users who reached it.
func conversionLink(l layout.Links, step service.FunnelStep) message.Message {
	return numberLink(l, step.Number, ui.Strong(message.Text(ui.Rate(step.Rate))))
}

// roomForTicks is how many characters fit under a chart on a phone.
const roomForTicks = 40

// conversionChart has a bar for each group at each later step. The first is left out: it is 100% for all, and would
// flatten the rest.
func conversionChart(l layout.Links, r *service.FunnelResult) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("funnel"), Title: message.New("Conversion from the first step, by %s", splitName(r.By)), Scale: chart.Rates}
	for i := 1; i < len(r.Steps); i++ {
		name := stepName(r, i)
		slot := chart.Slot{Label: message.Text(name), Tick: message.Text(name)}
		if utf8.RuneCountInString(name) > roomForTicks/(len(r.Steps)-1) {
			slot.Tick = numbered(message.New("Step"), i+1)
		}
		c.Slots = append(c.Slots, slot)
	}
	hatched := slices.ContainsFunc(r.Steps[1:], func(step service.FunnelStep) bool { return step.State == service.Complete })
	bars := func(name message.Message, steps []service.FunnelStep) chart.Series {
		series := chart.Series{Name: name}
		for _, step := range steps[1:] {
			mark := rateMark(l, step.Number, step.Rate, steps[0].Count)
			mark.Partial = mark.Partial && hatched
			series.Points = append(series.Points, mark)
		}
		return series
	}
	c.Series = []chart.Series{bars(message.New("All users"), r.Steps)}
	c.Series[0].Grey = true
	for _, g := range r.Groups {
		c.Series = append(c.Series, bars(g.NameWords(), g.Steps))
	}
	return c
}
