package briefing

import (
	"math/big"
	"strings"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/letter"
	"rollcall/service/message"
	"rollcall/service/period"
)

// figures words the figures of one answer. Those of the days that its question has stated do not say them again.
func (w writer) figures(all []analysis.Figure, stated period.Range) (figures []letter.Figure) {
	values := map[analysis.MetricForm][]*big.Rat{}
	for _, f := range all {
		values[f.Form] = append(values[f.Form], f.Value.Rat())
	}
	for _, f := range all {
		digits := wording.DigitsFor(isFraction(f.Form), values[f.Form]...)
		figure := letter.Figure{
			Label: shorten(w.Say(f.Label), longestLabel), Value: w.value(f, digits), State: w.Say(stateOf(f)), Bar: f.Bar,
			Exact: letter.Exact{Digits: f.Value.String(), State: string(f.State), From: f.Days.From.String(), To: f.Days.To.String()},
		}
		switch {
		case f.Hour != nil:
			figure.Days = w.Say(dates.Hour(*f.Hour))
		case f.Days == stated:
		case f.Days.Len() == 1 && f.Days.To.UTC().Year() == stated.To.UTC().Year():
			figure.Days = w.Say(dates.DayOfYear(f.Days.To))
		default:
			figure.Days = w.Say(dates.Days(f.Days))
		}
		for _, change := range f.Changes {
			figure.Changes = append(figure.Changes, w.change(f, change))
		}
		figures = append(figures, figure)
	}
	return figures
}

func isFraction(form analysis.MetricForm) bool {
	return form == analysis.ShareForm || form == analysis.RateForm
}

func (w writer) value(f analysis.Figure, digits wording.Digits) string {
	if f.Form == analysis.RateForm {
		return wording.Rate(f.Value.Float())
	}
	full := digits.Text(f.Value.Rat())
	if short := wording.Shortened(w.Language, f.Value.Float()); short != "" && !digits.Percent {
		return w.Say(message.New("%s (%s)", short, full))
	}
	return full
}

func stateOf(f analysis.Figure) message.Message {
	switch {
	case f.Unfinished:
		return message.Sense("state", "unfinished")
	case f.State == analysis.Complete && !f.Value.Known():
		return message.Sense("state", "nothing to divide by")
	}
	return f.State.Words()
}

func (w writer) change(f analysis.Figure, c analysis.Change) letter.Change {
	before := c.Previous.Rat()
	by := new(big.Rat).Sub(f.Value.Rat(), before)
	places, _ := by.FloatPrec()
	change := letter.Change{Against: letter.PeriodBefore, Previous: c.Previous.String(), Difference: by.FloatString(places)}
	if before.Sign() != 0 {
		fraction, _ := new(big.Rat).Quo(by, new(big.Rat).Abs(before)).Float64()
		change.Fraction = &fraction
	}
	moved := movement(f.Form, by, change.Fraction)
	words := message.Sense("change and earlier days", "%s against %s", moved, dates.Days(c.Days))
	switch days := f.Days.Len(); {
	case c.Step == period.Daily:
		change.Against, words = letter.DayBefore, message.Sense("change", "%s on the day", moved)
	case c.Step == period.Weekly && (days == 7 || days > 1 && days < 7 && f.Changes[0].Step != period.Daily): // a week, or one so far
		change.Against, words = letter.WeekBefore, message.Sense("change of a week", "%s on the week", moved)
	case c.Step == period.Weekly:
		change.Against, words = letter.WeekBefore, message.Sense("change", "%s on the week", moved)
	case c.Step == period.Monthly:
		words = message.Sense("change", "%s on the month", moved)
	}
	change.Words = w.Say(words)
	return change
}

// movement is a difference in points for a rate, as it is for a change from zero, and else as a percentage.
func movement(form analysis.MetricForm, by *big.Rat, fraction *float64) message.Message {
	arrow, size := "▲ ", new(big.Rat).Abs(by)
	if by.Sign() < 0 {
		arrow = "▼ "
	}
	switch {
	case by.Sign() == 0:
		return message.Sense("change", "flat")
	case isFraction(form):
		exact, _ := size.Float64()
		points := wording.Rate(&exact)
		return message.Sense("difference of percentages", "%s points", arrow+strings.TrimSuffix(points, "%"))
	case fraction == nil:
		return message.Sense("change", "%s from 0", arrow+wording.DigitsFor(false, size).Text(size))
	}
	return message.Text(arrow + wording.Rate(new(max(*fraction, -*fraction))))
}
