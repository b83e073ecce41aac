package analysis

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// ReadingsRequest asks for a metric on one day, or in each of its hours. Relative periods are meant as of that day. If
// they would then all end before it, as in users(signin[yesterday]), they are meant as of the morning after, as on a page.
type ReadingsRequest struct {
	Metric, Where string
	Unit          period.Unit
	Day           period.Day
}

// Readings is a metric in each period of one day. An hour that the clocks skip is not among them.
type Readings struct {
	Form MetricForm
	// Periods has each by its label: 2026-12-01 or 2026-12-01T09.
	Periods map[string]Reading
	// Through is the last day that they rest on. That is a later one for a funnel, whose window runs on past its day.
	Through period.Day
	// Notes says what is wrong with the data, by name.
	Notes []message.Message
}

// Reading is a metric in one period, with all that an alert has to know of it.
type Reading struct {
	// Value is exact. It is nil if there is a Gap, or the metric divides by zero.
	Value *big.Rat
	// Gap says why the period has no value that can be trusted, if it has none.
	Gap Unlike
	// Empty says that every term of the metric is 0.
	Empty bool
}

// Readings works out a metric for an alert.
func (p Pages) Readings(ctx context.Context, request ReadingsRequest) (Readings, error) {
	return RetryIfStale(WithoutWho(OnDay(ctx, request.Day)), p.service.Store, request, p.service.readings)
}

// watch is the question of an alert about one day.
type watch struct {
	*Question
	unit period.Unit
	of   subject
	// events is those of the metric and its filter, and cutShort those of them that were imported before their last day was over.
	events, cutShort []*store.Record
	// through is the last day that the metric rests on.
	through period.Day
}

func (s *Service) readings(ctx context.Context, request ReadingsRequest) (r Readings, err error) {
	w := watch{unit: request.Unit, through: request.Day}
	if w.Question, err = s.Begin(ctx, Scope{To: request.Day.String(), Where: request.Where}); err != nil {
		return r, err
	}
	if w.of.metric, err = w.BindMetric(ctx, "metric", request.Metric); err != nil {
		return r, err
	}
	if w.events, err = w.watched(w.of, w.unit); err != nil {
		return r, err
	}
	reach := w.Reach(request.Day, w.dates.queries...)
	if w.Anchor == request.Day && len(reach) > 0 && slices.Max(slices.Collect(maps.Values(reach))) < request.Day {
		return s.readings(OnDay(ctx, request.Day+1), request)
	}
	for event, last := range reach {
		if w.through = max(w.through, last); w.importedEarly(event, last) {
			w.cutShort = append(w.cutShort, event)
		}
	}
	periods, err := w.read(ctx)
	return Readings{Form: formOf(w.of.metric), Periods: periods, Through: w.through, Notes: w.Notes()}, err
}

// read works the metric out in each period of the day, and judges which of them can be trusted.
func (w watch) read(ctx context.Context) (map[string]Reading, error) {
	day, slots := w.days.To, trend{Question: w.Question, unit: w.unit}.slotsOf(w.days, w.days)
	rows, err := w.askRowsByHour(ctx, w.cutShort, slots, w.unit)
	if err != nil {
		return nil, err
	}
	asked := make([]*askedValue, len(slots))
	for i, slot := range slots {
		asked[i] = w.askValue(new(Number), w.of.metric, slot.frame, w.whereOver(slot.frame))
	}
	answer, err := w.run(ctx)
	if err != nil {
		return nil, err
	}
	w.fill(answer)
	judge, now := w.Judge(answer), w.service.Now().In(w.Settings().Zone)
	// A file has no end but its last row, and an event no beginning but its first.
	first, lastRow := w.firstDay(now), -1
	for i, counter := range rows {
		if answer.Count(counter) > 0 {
			lastRow = i
		}
	}
	periods, begun := map[string]Reading{}, day > first || day == first && w.unit != period.Hourly
	for i, a := range asked {
		var reading Reading
		begun = begun || day == first && a.active
		switch reading.Gap = a.gap(judge); {
		case w.through >= w.Today() && (w.unit != period.Hourly || slots[i].label >= period.HourOf(now).String()):
			reading.Gap = UnlikeUnfinished
		case reading.Gap == UnlikeIncomplete && slices.ContainsFunc(w.events, sourceDown):
			return nil, fault.New(fault.Unavailable, "the attached keys cannot be read just now")
		case reading.Gap != "":
		case !begun:
			reading.Gap = UnlikeBeforeData
		case len(w.cutShort) > 0 && i >= lastRow:
			reading.Gap = UnlikeAfterData
		default:
			reading.Value, reading.Empty = a.exact, !a.active
		}
		periods[slots[i].label] = reading
	}
	return periods, nil
}

// firstDay is the first on which the metric has data.
func (w watch) firstDay(now time.Time) period.Day {
	if c := w.comparer(w.of.queries()...); c.framed {
		return c.logged.From
	}
	return firstKept(w.events, now)
}

// importedEarly reports whether an event's imports end by some day, with a day that was not over when it was first imported.
func (q *Question) importedEarly(event *store.Record, by period.Day) bool {
	if event.Through == nil || *event.Through > by {
		return false
	}
	last, term := *event.Through, event.Term(*event.Through)
	return last >= q.Today() || term.Has(store.Written) && term.Created < (last+1).Start(q.Settings().Zone).Unix()
}

// askRowsByHour counts, in each hour of the question's day, the users of those events whose imports end on that day.
func (q *Question) askRowsByHour(ctx context.Context, events []*store.Record, slots []slot, unit period.Unit) (counters []engine.Counter, err error) {
	var names []query.Expr
	for _, event := range events {
		if *event.Through == q.days.To {
			names = append(names, query.Name{Name: event.Name})
		}
	}
	if unit != period.Hourly || len(names) == 0 {
		return nil, nil
	}
	anyone, err := q.Bind(ctx, "metric", query.Join(query.Or, names...))
	if err != nil {
		return nil, err
	}
	for _, slot := range slots {
		counters = append(counters, q.Plan().Count(q.Over(anyone, slot.frame).Node))
	}
	return counters, nil
}

// watched lists the events of a metric and its filter. It refuses a metric that has no history in the unit.
func (q *Question) watched(of subject, unit period.Unit) (events []*store.Record, err error) {
	if terms := of.queries(); len(terms) == 0 {
		return nil, fault.Invalid("metric", "%s is the same every day; an alert needs users(…), times(…) or sum(…, …)", of.String())
	} else if !slices.ContainsFunc(terms, q.dated) {
		return nil, errNoEvent("metric", terms[0])
	}
	var framing []*store.Record
	for _, each := range q.dates.queries {
		all, framed := each.Events()
		events, framing = append(events, all...), append(framing, framed...)
	}
	if unit != period.Hourly {
		return events, nil
	} else if len(framing) == 0 {
		return nil, fault.Invalid("unit", "each event in %s has a period of its own, so it is the same in every hour; watch it by the day", of.String())
	}
	for _, event := range framing {
		if !event.Hourly && !sourceDown(event) {
			return nil, fault.Invalid("unit", "%s is not counted by the hour; switch that on in its settings, or watch it by the day", query.Quote(event.Name))
		}
	}
	// With a period at hand that lies long before, only an event's own period can reach the day.
	for event, last := range q.Reach(period.Calendar().From, q.dates.queries...) {
		if last >= q.Anchor {
			return nil, fault.Invalid("unit", "a period of %s takes in today, which is not over when an hour is judged; end it yesterday, or watch it by the day", query.Quote(event.Name))
		}
	}
	return events, nil
}

func sourceDown(event *store.Record) bool {
	return event.Attached != nil && event.Attached.Standing == store.Unreadable
}

// firstKept is the first day that any of some events has, or the calendar's first if none has any.
func firstKept(events []*store.Record, now time.Time) period.Day {
	var days []period.Day
	for _, event := range events {
		if day, kept := event.FirstKept(now.Unix()); kept {
			days = append(days, day)
		}
	}
	if len(days) == 0 {
		return period.Calendar().From
	}
	return slices.Min(days)
}

// gap says why the value of a period that is over cannot be trusted. As for comparer.final, one that is partial only
// through a fixed period can be.
func (a *askedValue) gap(judge *compile.Judge) Unlike {
	var found compile.Verdict
	for _, term := range a.terms {
		found |= judge.Verdict(term.set) | judge.Verdict(term.own)
	}
	switch state := a.into.State; {
	case found.Lost() || state == Missing:
		return UnlikeIncomplete
	case found.Unimported():
		return UnlikeAfterData
	case state == Future:
		return UnlikeUnfinished
	}
	return ""
}
