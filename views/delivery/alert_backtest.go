package delivery

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/ui"
)

const (
	// drawnHours is how many hours of a backtest its line has, and listedEpisodes how many episodes are spelled out.
	drawnHours     = 7 * 24
	listedEpisodes = 8
	// fewestDrawn is how many periods the line has although the data begins later.
	fewestDrawn = 14
)

func countStatus(periods []delivery.Verdict, status delivery.AlertStatus) (n int) {
	for _, v := range periods {
		if v.Status == status {
			n++
		}
	}
	return n
}

// toldOf is the status that the rule is there to tell of.
func (p *AlertForm) toldOf() delivery.AlertStatus {
	if p.Rule.When == whenNoData {
		return delivery.NoData
	}
	return delivery.Firing
}

// backtestWords says how often the rule would have fired.
func (p *AlertForm) backtestWords() message.Message {
	b := p.Backtest
	without := countStatus(b.Periods, delivery.NoData)
	switch {
	case without == len(b.Periods):
		return message.New("It could not have judged any of the last 90 days.")
	case p.toldOf() == delivery.NoData && without > 0:
		return message.New("In the last 90 days it would have had no data for %s.", ui.Strong(b.Unit.Count(without)))
	case len(b.Episodes) == 0:
		return message.New("It would not have fired in the last 90 days.")
	}
	return message.Plural(len(b.Episodes), "In the last 90 days it would have fired %d time, for %s.",
		"In the last 90 days it would have fired %d times, for %s in all.", b.Unit.Count(countStatus(b.Periods, delivery.Firing)))
}

func reasonOf(v delivery.Verdict) message.Message { return v.MessageOf(v.Reason) }

// backtestDetails lists the newest episodes, and says how much could not be judged.
func (p *AlertForm) backtestDetails() message.Message {
	var sentences, episodes []message.Message
	b := p.Backtest
	for _, e := range b.Episodes[max(0, len(b.Episodes)-listedEpisodes):] {
		words := delivery.PeriodWords(e.From)
		if e.Periods > 1 && b.Unit == period.Daily {
			words = dates.Days(period.Range{From: dates.DayOfLabel(e.From), To: dates.DayOfLabel(e.To)})
		} else if e.Periods > 1 {
			words = message.Sense("start and length", "%s for %s", words, b.Unit.Count(e.Periods))
		}
		episodes = append(episodes, words)
	}
	if len(episodes) < len(b.Episodes) {
		sentences = append(sentences, message.New("The latest times: %s.", message.Join("%s; %s", episodes)))
	} else if len(episodes) > 0 {
		sentences = append(sentences, message.Sense("an alert would have fired", "When: %s.", message.Join("%s; %s", episodes)))
	}
	if without := countStatus(b.Periods, delivery.NoData); without == len(b.Periods) {
		return reasonOf(b.Periods[without-1])
	} else if without > 0 && p.toldOf() == delivery.Firing {
		sentences = append(sentences, message.New("It could not have judged %s, for want of data.", b.Unit.Count(without)))
	}
	return message.Paragraph(sentences...)
}

// backtestLine draws the metric, what it is held against, and where it fires.
func (p *AlertForm) backtestLine() chart.Chart {
	b := p.Backtest
	begins := slices.IndexFunc(b.Periods, func(v delivery.Verdict) bool { return v.Value.Known() })
	periods := b.Periods[max(0, len(b.Periods)-drawnHours, min(begins, len(b.Periods)-fewestDrawn)):]
	values := make([]service.Value, len(periods))
	for i, v := range periods {
		values[i] = v.Value
	}
	digits, level := ui.DigitsFor(b.Form, values...), p.level()
	point := func(value service.Value) chart.Point {
		return chart.Point{Value: value.Float(), Text: message.Text(digits.Text(value.Rat()))}
	}
	metric := chart.Series{Name: wording.MetricTitle(p.Rule.Metric)}
	against := chart.Series{Name: message.Sense("alert", "Threshold"), Grey: true}
	if level == nil {
		against.Name = message.New("A week before")
	}
	fired := chart.Series{Name: message.New("Would have fired"), Bold: true}
	c := chart.Chart{ID: "backtest-line", Title: metric.Name, Scale: chart.ScaleOf(b.Form)}
	for _, v := range periods {
		day := dates.DayOfLabel(v.Period)
		slot := chart.Slot{Tick: dates.DayOfYear(day), Label: delivery.PeriodWords(v.Period), Days: period.Daily.Of(day)}
		if hour, ok := period.ParseHour(v.Period); ok {
			slot.Tick = dates.HourOfWeek(hour)
		}
		c.Slots = append(c.Slots, slot)
		own, other, firing := point(v.Value), point(v.WeekBefore), chart.Point{}
		if own.Detail = reasonOf(v); level != nil {
			height, _ := level.Float64()
			other = chart.Point{Value: &height, Text: message.Text(digits.Digits.Showing(level).Text(level))}
		}
		if v.Status == delivery.Firing {
			firing = own
		}
		metric.Points, against.Points, fired.Points = append(metric.Points, own), append(against.Points, other), append(fired.Points, firing)
	}
	if c.Series = []chart.Series{metric}; p.toldOf() == delivery.Firing {
		c.Series = append(c.Series, against, fired)
	}
	return c
}

// backtestHours counts, for each day, the hours that an hourly rule would have told of.
func (p *AlertForm) backtestHours() chart.Chart {
	hours := chart.Series{Name: message.New("Hours in which it would have fired")}
	if p.toldOf() == delivery.NoData {
		hours.Name = message.New("Hours without data")
	}
	c := chart.Chart{ID: "backtest-hours", Title: hours.Name}
	for left := p.Backtest.Periods; len(left) > 0; {
		day := dates.DayOfLabel(left[0].Period)
		end := slices.IndexFunc(left, func(v delivery.Verdict) bool { return dates.DayOfLabel(v.Period) != day })
		if end < 0 {
			end = len(left)
		}
		n := countStatus(left[:end], p.toldOf())
		c.Slots = append(c.Slots, chart.Slot{Tick: dates.DayOfYear(day), Label: dates.WithWeekday(day), Days: period.Daily.Of(day)})
		hours.Points, left = append(hours.Points, chart.Point{Value: new(float64(n)), Text: period.Hourly.Count(n)}), left[end:]
	}
	c.Series = []chart.Series{hours}
	return c
}
