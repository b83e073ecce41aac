package model_test

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

func init() { analyses = append(analyses, (*world).checkTrend) }

// reach is the most days that a drawn range has, by unit.
var reach = map[period.Unit]int{period.Hourly: 2, period.Daily: 9, period.Weekly: 16, period.Monthly: 33}

// windows is the days that each rolling measure looks back over.
var windows = map[service.Measure]period.Day{service.Rolling7: 7, service.Rolling30: 30, service.DAUOfWAU: 7, service.DAUOfMAU: 30}

// point is what the model expects of one. Only a rate has a base.
type point struct {
	label string
	number
	base number
	// skipped marks an hour that there never was.
	skipped bool
}

type seriesKey struct{ query, city string }

func (w *world) checkTrend(t *rapid.T) {
	unit, measure := pick(t, "unit", period.Daily, period.Hourly, period.Weekly, period.Monthly), service.Users
	if unit == period.Daily {
		measure = pick(t, "measure", service.Users, service.Rolling7, service.DAUOfWAU, service.Rolling30, service.DAUOfMAU)
	}
	s := w.scope(t, unit, reach[unit])
	request := service.TrendRequest{Unit: string(unit), Measure: string(measure), Scope: s.Scope}
	scopes := map[string]scope{"": s}
	var earlier []period.Range
	if rarely(t, "compare", 2) {
		request.Compare, earlier = drawComparison(t, s.days, unit)
	}
	if rarely(t, "by", 3) {
		request.By = "city"
		for _, city := range w.values() {
			scopes[city] = w.among(s, city)
		}
		if chosen := w.drawChosen(t); chosen != nil {
			request.Only = new(spellChosen(chosen))
			maps.DeleteFunc(scopes, func(city string, _ scope) bool { return !slices.Contains(chosen, city) })
		}
	}
	want := map[seriesKey][]point{}
	meanings := map[string]model.Meaning{}
	var numbers []number
	for range 1 + evenly(t, "series", 2) {
		q := reread(t, w.dated(t, min(2, w.depth())))
		if slices.Contains(request.Queries, q.String()) {
			continue
		}
		request.Queries = append(request.Queries, q.String())
		meaning := w.Mean(q)
		meanings[q.String()] = meaning
		for city, within := range scopes {
			var points []point
			for i, days := range earlier {
				before := w.points(meaning, within, days, unit, measure)
				if unit == period.Hourly {
					before = byTheClock(before, days.From, (s.days.From + period.Day(i)).Hours(w.Now.Location()))
				}
				points = append(points, before...)
			}
			points = append(points, w.points(meaning, within, s.days, unit, measure)...)
			want[seriesKey{q.String(), city}] = points
			for _, p := range points {
				numbers = append(numbers, p.number, p.base)
			}
		}
	}
	got, err := w.service.Trend(t.Context(), request)
	if answered(t, request, err, numbers...) {
		if request.Only != nil {
			compareLength(t, "chosen series", len(got.Series), len(want))
		}
		compareEarlier(t, got.Compared, earlier)
		compareSeries(t, got, want)
		for _, series := range got.Series {
			switch {
			case request.Compare == "" || measure.IsRate():
			case unit == period.Weekly || unit == period.Monthly:
				w.compareHeadline(t, *series.Headline, meanings[series.Query], scopes[orZero(series.Value)])
			default:
				w.compareChange(t, *series.Headline)
			}
		}
		w.conclude(t, got, s)
	}
}

func (w *world) points(q model.Meaning, s scope, days period.Range, unit period.Unit, measure service.Measure) []point {
	labels, frames := w.frames(days, unit)
	points := make([]point, len(frames))
	for i, f := range frames {
		window := model.Days(period.Range{From: f.To - windows[measure] + 1, To: f.To})
		switch points[i].label = labels[i]; measure {
		case service.Users:
			points[i].number = w.over(q, s, f)
		case service.Rolling7, service.Rolling30:
			points[i].number = w.over(q, s, window)
		default:
			points[i].number, points[i].base = w.over(q, s, f), w.over(q, s, window)
			if points[i].states&model.Known != 0 && points[i].base.states != model.Complete {
				points[i].states = points[i].states&^model.Complete | points[i].states&points[i].base.states | model.Partial
			}
		}
	}
	return points
}

// byTheClock gives each of some hours the same hour of an earlier day, in place of the points that this has.
func byTheClock(points []point, day period.Day, hours []period.Hour) (previous []point) {
	for _, hour := range hours {
		hour.Day = day
		before := point{label: hour.String(), number: number{states: model.Missing}, skipped: true}
		if i := slices.IndexFunc(points, func(p point) bool { return p.label == before.label }); i >= 0 {
			before = points[i]
		}
		previous = append(previous, before)
	}
	return previous
}

func compareSeries(t *rapid.T, got *service.TrendResult, want map[seriesKey][]point) {
	var sizes []int64
	for _, series := range got.Series {
		key, points := seriesKey{series.Query, orZero(series.Value)}, slices.Concat(series.Previous, series.Points)
		compareLength(t, fmt.Sprint("points of ", key), len(points), len(want[key]))
		var size int64
		for i, p := range points {
			want[key][i].comparePoint(t, want[key][i].label, p)
			if p.Skipped != want[key][i].skipped {
				t.Fatalf("%s is marked as skipped: %t", p.Period, p.Skipped)
			}
			if size += orZero(p.Count); got.Measure.IsRate() {
				want[key][i].base.compareNumber(t, "the base of "+p.Period, *p.Base)
				compareRate(t, p.Period, p.Rate, p.Count, p.Base.Count)
			}
		}
		if len(series.Points) > 0 && series.Points[0].Days.From != got.From {
			t.Fatalf("the points begin on %s, and the range on %s", series.Points[0].Days.From, got.From)
		}
		sizes = append(sizes, size)
		delete(want, key)
	}
	for key, points := range want {
		if got.By == "" || slices.ContainsFunc(points, func(p point) bool { return p.shown() }) {
			t.Fatalf("there is no series for %v", key)
		}
	}
	if got.By != "" {
		compareOrder(t, "series", sizes)
	}
}

func (w *world) frames(days period.Range, unit period.Unit) (labels []string, frames []model.Frame) {
	for _, each := range unit.Split(days) {
		if unit != period.Hourly {
			labels, frames = append(labels, unit.Label(each.From)), append(frames, model.Days(each))
			continue
		}
		for _, hour := range each.From.Hours(w.Now.Location()) {
			labels, frames = append(labels, hour.String()), append(frames, model.Hour(hour))
		}
	}
	return labels, frames
}
