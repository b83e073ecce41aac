package delivery

import (
	"context"
	"math/big"
	"slices"
	"time"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/message"
	"rollcall/service/period"
)

// judgement is a Verdict as it is stored.
type judgement struct {
	Status     AlertStatus   `json:"status"`
	Value      service.Value `json:"value,omitzero"`
	Period     string        `json:"period,omitempty"`
	WeekBefore service.Value `json:"week_before,omitzero"`
	// Reason names nothing of the store, so any channel may be told it. Detail is only for editors.
	Reason *message.Stored `json:"reason,omitempty"`
	Detail *message.Stored `json:"detail,omitempty"`
}

func (j judgement) because(reason message.Message, details ...message.Message) judgement {
	if j.Reason = new(reason.Store()); len(details) > 0 {
		j.Detail = new(message.Paragraph(details...).Store())
	}
	return j
}

// day is that of the Period, which an alert on Redis does not have.
func (j judgement) day() period.Day { return dates.DayOfLabel(j.Period) }

func (j judgement) verdict() Verdict {
	v := Verdict{Status: j.Status, Value: j.Value, Period: j.Period, WeekBefore: j.WeekBefore}
	if j.Detail != nil {
		v.Reason = v.said.Add(message.Paragraph(j.Reason.Message(), j.Detail.Message()))
	} else if j.Reason != nil {
		v.Reason = v.said.Add(j.Reason.Message())
	}
	return v
}

// span is one day or one hour on the clock of the store.
type span struct {
	day        period.Day
	label      string
	start, end time.Time
}

// lastFinished is the last day or hour that has ended by now, which is in the store's zone.
func lastFinished(unit period.Unit, now time.Time) span {
	for day := period.DayOf(now); ; day-- {
		for _, s := range slices.Backward(spansOf(unit, day, now.Location())) {
			if !s.end.After(now) {
				return s
			}
		}
	}
}

// spansOf lists the periods of a day, which are none if the zone skips it.
func spansOf(unit period.Unit, day period.Day, zone *time.Location) (spans []span) {
	end := (day + 1).Start(zone)
	for i, hour := range day.Hours(zone) {
		start := day.At(hour.Clock, 0, zone)
		if unit != period.Hourly {
			return []span{{day, day.String(), start, end}}
		} else if i > 0 {
			spans[i-1].end = start
		}
		spans = append(spans, span{day, hour.String(), start, end})
	}
	return spans
}

// weekBefore is the day, or the same hour on the clock, seven days earlier. It reports false if the clocks skipped that.
func (s span) weekBefore(unit period.Unit) (span, bool) {
	label := (s.day - 7).String() + s.label[len(time.DateOnly):]
	for _, before := range spansOf(unit, s.day-7, s.start.Location()) {
		if before.label == label {
			return before, true
		}
	}
	return span{}, false
}

// gauge reads the metric of a tidy rule a day at a time, each day once, and judges its periods.
type gauge struct {
	rule Rule
	read func(context.Context, analysis.ReadingsRequest) (analysis.Readings, error)
	days map[period.Day]analysis.Readings
}

func (d *Deliveries) gauge(rule Rule) gauge {
	return gauge{rule, d.service.Pages().Readings, map[period.Day]analysis.Readings{}}
}

func (g gauge) day(ctx context.Context, day period.Day) (readings analysis.Readings, err error) {
	readings, known := g.days[day]
	if !known {
		if readings, err = g.read(ctx, analysis.ReadingsRequest{Metric: g.rule.Metric, Where: g.rule.Where, Unit: g.rule.Unit, Day: day}); err == nil {
			g.days[day] = readings
		}
	}
	return readings, err
}

// latest is the period to judge now: the last finished one, or for a funnel the last day whose window has closed.
func (g gauge) latest(ctx context.Context, now time.Time) (span, error) {
	for s := lastFinished(g.rule.Unit, now); ; {
		readings, err := g.day(ctx, s.day)
		if err != nil || g.rule.Unit == period.Hourly || readings.Through < period.DayOf(now) {
			return s, err
		}
		s = lastFinished(g.rule.Unit, (period.DayOf(now) - (readings.Through - s.day)).Start(now.Location()))
	}
}

// value is the metric in a period, or else nil with the reason and the notes on it.
func (g gauge) value(ctx context.Context, s span) (value *big.Rat, reason message.Message, notes []message.Message, err error) {
	readings, err := g.day(ctx, s.day)
	if fault.Passing(err) {
		return nil, reason, nil, err
	} else if err != nil { // as when a name is gone, or a period in the metric begins later
		return nil, message.New("The metric cannot be worked out for %s.", PeriodWords(s.label)), []message.Message{message.Sentence(message.Of(err))}, nil
	}
	when := PeriodWords(s.label)
	switch r := readings.Periods[s.label]; {
	case r.Gap == analysis.UnlikeIncomplete:
		return nil, message.New("Some of the data for %s has expired, is lost or is still being imported.", when), readings.Notes, nil
	case r.Gap == analysis.UnlikeAfterData:
		return nil, message.New("The data for %s has not been imported yet.", when), nil, nil
	case r.Gap == analysis.UnlikeBeforeData:
		return nil, message.New("The data begins after %s.", when), nil, nil
	case r.Gap != "":
		return nil, message.New("The number for %s depends on a period that is not over, so it can still change.", when), nil, nil
	case r.Empty && g.rule.NoData:
		return nil, message.New("Nothing was recorded for %s.", when), nil, nil
	case r.Value == nil:
		return nil, message.New("The metric has nothing to divide by for %s.", when), nil, nil
	default:
		return r.Value, reason, nil, nil
	}
}

// judge gives a period its status. Alerts and their backtests have no other way to do so.
func (g gauge) judge(ctx context.Context, s span) (judgement, error) {
	j := judgement{Status: NoData, Period: s.label}
	value, reason, notes, err := g.value(ctx, s)
	if value == nil {
		return j.because(reason, notes...), err
	}
	j.Value = analysis.ValueOf(value)
	var before *big.Rat
	if g.rule.compares() {
		// An hour that the clocks repeat has twice the time to gather users.
		earlier, exists := s.weekBefore(g.rule.Unit)
		if !exists || g.rule.Unit == period.Hourly && earlier.end.Sub(earlier.start) != s.end.Sub(s.start) {
			return j.because(message.New("The clocks changed, so there is no period of the same length a week before.")), nil
		}
		if before, reason, notes, err = g.value(ctx, earlier); before == nil {
			return j.because(message.Paragraph(message.New("There is no number from a week before to compare with."), reason), notes...), err
		}
		j.WeekBefore = analysis.ValueOf(before)
	}
	if j.Status = OK; g.rule.fires(value, before) {
		j.Status = Firing
	}
	return j, nil
}

func (r Rule) fires(value, before *big.Rat) bool {
	moved := func(by *big.Rat, fraction Threshold) bool {
		least := new(big.Rat).Abs(before)
		return by.Sign() > 0 && by.Cmp(least.Mul(least, fraction.Rat())) >= 0
	}
	switch {
	case r.Below != "":
		return value.Cmp(r.Below.Rat()) < 0
	case r.Above != "":
		return value.Cmp(r.Above.Rat()) > 0
	case r.Drop != "":
		return moved(new(big.Rat).Sub(before, value), r.Drop)
	case r.Rise != "":
		return moved(new(big.Rat).Sub(value, before), r.Rise)
	}
	return false
}
