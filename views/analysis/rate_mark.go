package analysis

import (
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// rateMark is the mark of some users as a part of a whole, which opens those users. A whole of nobody leaves a gap.
func rateMark(l layout.Links, part service.Number, rate *float64, whole *int64) chart.Point {
	switch {
	case part.Count == nil:
		return chart.Point{Text: ui.StateName(part.State), Lost: part.State == service.Missing}
	case rate == nil:
		return chart.Point{Text: ui.Users(whole)}
	}
	mark := chart.Point{
		Value: rate, Partial: part.State == service.Partial, Href: l.UsersURL(part),
		Text: message.Text(ui.Rate(rate)), Detail: ratioWords(countText(part), ui.Users(whole)),
	}
	if mark.Partial {
		mark.Detail = message.Join("%s\n%s", []message.Message{mark.Detail, ui.StateName(part.State)})
	}
	return mark
}
