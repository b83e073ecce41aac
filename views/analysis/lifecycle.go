package analysis

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

type stage struct{ name, meaning message.Message }

// stages is in the order of stageNumbers.
func stages(unit period.Unit) []stage {
	return []stage{
		{message.Sense("lifecycle", "New"), message.New("Active for the first time.")},
		{message.Sense("lifecycle", "Returning"), message.New("Active in the %s before too.", unit.Noun())},
		{message.Sense("lifecycle", "Resurrected"), message.New("Back after a gap of a %s or more.", unit.Noun())},
		{message.Sense("lifecycle", "Dormant"), message.New("Active in the %s before, but not in this one.", unit.Noun())},
	}
}

func stageNumbers(p service.LifecyclePoint) []service.Number {
	numbers := []service.Number{
		{Count: p.New, Who: p.Who.New},
		{Count: p.Returning, Who: p.Who.Returning},
		{Count: p.Resurrected, Who: p.Who.Resurrected},
		{Count: p.Dormant, Who: p.Who.Dormant},
	}
	for i := range numbers {
		numbers[i].State = p.State
		if numbers[i].Count == nil && p.State == service.Partial {
			numbers[i].State = service.Missing
		}
	}
	return numbers
}

// headlinePoint is the period to lead with. An unfinished one makes most users look dormant, so for an answer
// that was frozen without the service's choice it is the last complete one that has anyone.
func headlinePoint(r *service.LifecycleResult) service.LifecyclePoint {
	for _, point := range slices.Backward(r.Points) {
		anyone := slices.ContainsFunc(stageNumbers(point), func(n service.Number) bool { return barLength(n) > 0 })
		if point.Period == r.Latest || r.Latest == "" && point.State == service.Complete && anyone {
			return point
		}
	}
	return r.Points[len(r.Points)-1]
}

// activeWords counts the users of a period that cannot be set against the one before.
func activeWords(p service.LifecyclePoint) message.Message {
	if p.New == nil || p.Returning == nil || p.Resurrected == nil {
		return message.New("The active users of %s are not fully known.", dates.Days(p.Days))
	}
	return message.New("Active users, %s: %s.", dates.Days(p.Days), ui.Count(new(*p.New+*p.Returning+*p.Resurrected)))
}

// balanceWords weighs those who arrived against those who left.
func balanceWords(p service.LifecyclePoint) message.Message {
	if p.New == nil || p.Resurrected == nil || p.Dormant == nil {
		return message.Sense("active users", "are not fully known")
	}
	switch net := *p.New + *p.Resurrected - *p.Dormant; {
	case net > 0:
		return message.Sense("active users", "grew by %s", ui.Count(&net))
	case net < 0:
		return message.Sense("active users", "fell by %s", ui.Count(new(-net)))
	default:
		return message.Sense("active users", "held steady")
	}
}

func lifecycleChart(l layout.Links, r *service.LifecycleResult) chart.Chart {
	periods := make([]period.Range, len(r.Points))
	for i, point := range r.Points {
		periods[i] = point.Days
	}
	c := chart.Chart{ID: l.UniqueID("lifecycle"), Title: message.New("Users by stage"), Slots: periodSlots(r.Unit, periods)}
	for s, stage := range stages(r.Unit) {
		points := make([]service.Point, len(r.Points))
		for i, point := range r.Points {
			points[i].Number = stageNumbers(point)[s]
		}
		c.Series = append(c.Series, pointSeries(l, stage.name, points))
	}
	return c
}
