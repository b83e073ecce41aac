package delivery

import (
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/locale"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/briefing"
	"rollcall/service/internal/letter"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
)

// PeriodWords is the Period of a Verdict for people: 1 Dec 2026, or 1 Dec 2026, 09:00.
func PeriodWords(label string) message.Message {
	if hour, ok := period.ParseHour(label); ok {
		return dates.Hour(hour)
	} else if day, err := period.ParseDay(label); err == nil {
		return dates.Day(day)
	}
	return message.Text(label)
}

// tell writes the messages that say how an alert stands.
func (d *Deliveries) tell(ctx context.Context, w *watch) (parcels []parcel, err error) {
	channels, err := d.remaining(ctx, w.Channels)
	if err != nil {
		return nil, err
	}
	now, err := d.service.Now(ctx)
	if err != nil {
		return nil, err
	}
	lead := analysis.Lead{Figures: w.figures()}
	var noted report.AnnotationList
	if len(lead.Figures) > 0 && slices.ContainsFunc(channels, func(c storedChannel) bool { return c.Kind == Email }) {
		lead.Charts = d.recent(ctx, w, now)
		noted, _ = d.reports.Annotations(ctx, report.AnnotationRange{}) // the alert is worth sending without them
	}
	for _, to := range channels {
		var annotations []report.Annotation
		if to.Kind == Email { // no other kind shows the chart
			annotations = noted.Annotations
		}
		parcels = append(parcels, d.parcels(to, w.Title, Origin{Alert: w.ID}, w.letter(to.language(), d.site(to), lead, annotations, now))...)
		if to.Kind != Email || d.HasMail() { // else it is left to a process that has a mail server
			w.sentTo = append(w.sentTo, to.ID)
		}
	}
	return parcels, nil
}

func (w *watch) letter(language *locale.Language, site string, lead analysis.Lead, annotations []report.Annotation, now time.Time) letter.Letter {
	say, j := language.Say, w.Last
	section := briefing.Section(language, lead, annotations)
	section.Question = say(w.condition(w.Form))
	for i := range section.Figures {
		section.Figures[i].State = "" // an alert has a figure only if that is whole
	}
	var notes []message.Message
	if j.Reason != nil {
		notes = append(notes, j.Reason.Message())
	}
	if len(lead.Figures) > 0 && j.WeekBefore.Known() {
		before := j.WeekBefore.Rat()
		notes = append(notes, message.New("A week before it was %s.", wording.DigitsFor(w.Form == analysis.ShareForm, before).Text(before)))
	}
	title := message.Sense("alert", "Firing: %s", w.Title)
	switch {
	case j.Status == NoData:
		title, notes = message.Sense("alert", "No data: %s", w.Title), append(notes, message.New("Until there is data, the alert cannot tell whether all is well."))
	case j.Status == OK && w.Told == NoData:
		title = message.Sense("alert", "Data is back, and OK: %s", w.Title)
	case j.Status == OK:
		title = message.Sense("alert", "Back to normal: %s", w.Title)
	}
	section.Note = say(message.Paragraph(notes...))
	l := letter.Letter{
		Type: letter.Alert, Lang: language.Tag.String(), Time: now, Title: say(title), Sections: []letter.Section{section},
		Subtitle: say(message.New("%s · %s", dates.Minute(now), message.Zone(now.Location().String()))),
		Alert:    &letter.Verdict{ID: w.ID, Status: string(j.Status), Previous: string(w.Told), Period: j.Period, Value: j.Value.String()},
	}
	if site != "" {
		l.Link = letter.Link{Label: say(message.New("Open the alert")), URL: strings.TrimSuffix(site, "/") + "/alerts/" + w.ID}
	}
	return l
}

// figures is the value of an alert on a metric. One without data shows none, which could be taken for a drop.
func (w *watch) figures() []analysis.Figure {
	j := w.Last
	if !w.onMetric() || j.Status == NoData {
		return nil
	}
	day := j.day()
	f := analysis.Figure{Label: wording.MetricTitle(w.Metric), Days: period.Daily.Of(day), Form: w.Form, Value: j.Value, State: analysis.Complete}
	if hour, ok := period.ParseHour(j.Period); ok {
		f.Hour = &hour
	}
	if j.WeekBefore.Known() {
		f.Changes = []analysis.Change{{Step: period.Weekly, Days: period.Daily.Of(day - 7), Previous: j.WeekBefore}}
	}
	return []analysis.Figure{f}
}

// recent draws the last four weeks of a metric, or its last hours. A message does not wait for a chart that cannot be had.
func (d *Deliveries) recent(ctx context.Context, w *watch, now time.Time) []analysis.Chart {
	days := period.Day(27)
	if w.Unit == period.Hourly {
		days = 2
	}
	b, err := d.gauge(Rule{Metric: w.Metric, Where: w.Where, Unit: w.Unit}).backtest(ctx, w.Last.day()-days, now)
	if err != nil {
		return nil
	}
	line := analysis.Line{Name: wording.MetricTitle(w.Metric)}
	for _, v := range b.Periods {
		line.Points = append(line.Points, analysis.Number{Value: v.Value})
	}
	first, last := b.Periods[0].Period, b.Periods[len(b.Periods)-1].Period
	return []analysis.Chart{{
		Form: b.Form, First: PeriodWords(first), Last: PeriodWords(last), Lines: []analysis.Line{line},
		Days: period.Range{From: dates.DayOfLabel(first), To: dates.DayOfLabel(last)},
	}}
}
