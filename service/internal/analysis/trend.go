package analysis

import (
	"context"
	"math/big"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// TrendRequest asks for the users of each period in a range.
type TrendRequest struct {
	Queries []string `form:"q,omitempty" arg:"" optional:"" name:"q" sep:"none" help:"Who to count; each query is a series."`
	Metrics []string `form:"metric,omitempty" name:"metric" sep:"none" placeholder:"METRIC" help:"A number to follow, such as 'sum(order, revenue)'; each is a series."`
	Unit    string   `form:"unit,omitempty" placeholder:"UNIT" help:"hour, day (default), week or month."`
	Measure string   `form:"measure,omitempty" placeholder:"MEASURE" help:"users (default); or, by day, rolling-7, rolling-30, dau/wau or dau/mau."`
	Compare string   `form:"compare,omitempty" placeholder:"RANGE" help:"Add as many earlier periods: previous, week (7 days earlier), year, or the first day of the other range."`
	Split
	Scope
}

// Measure is what a trend counts at each point.
type Measure string

// The measures.
const (
	Users     Measure = "users"
	Rolling7  Measure = "rolling-7"  // the users of the 7 days that end on the point's
	Rolling30 Measure = "rolling-30" // and of the 30
	DAUOfWAU  Measure = "dau/wau"    // the day's users, as a rate of Rolling7
	DAUOfMAU  Measure = "dau/mau"    // and of Rolling30
)

// IsRate reports whether the measure's points have a Rate.
func (m Measure) IsRate() bool { return m == DAUOfWAU || m == DAUOfMAU }

// lookBack is how many days before its own a point takes in.
func (m Measure) lookBack() period.Day {
	switch m {
	case Rolling7, DAUOfWAU:
		return 6
	case Rolling30, DAUOfMAU:
		return 29
	}
	return 0
}

// TrendResult is a series for each query, or for each query and value, largest first.
type TrendResult struct {
	Unit    period.Unit `json:"unit"`
	Measure Measure     `json:"measure"`
	// By is the dimension that splits the series, if one does, or the property in braces: {platform}.
	By     string   `json:"by,omitempty"`
	Series []Series `json:"series"`
	Outcome
}

// Series is the points of one query or metric, oldest first.
type Series struct {
	// Name is the query; in a split trend the value, after the query if there are several.
	Name  string `json:"name"`
	Query string `json:"query"`
	// Form is set if Query is a metric. The points then have a Value and no Count. Beside such a series, the points of a
	// query have their Count as their Value too.
	Form MetricForm `json:"form,omitempty"`
	// Value is that of a split trend's dimension or property, or nil for those who have none.
	Value  *string `json:"value"`
	Points []Point `json:"points"`
	// Previous is the earlier points of a comparison: one for each of Points, and for an hour, the same on the clock.
	Previous []Point `json:"previous,omitempty"`
	// Timeless says that the dates apply to no event of the query or the filter, so that all points are about the same days.
	Timeless bool `json:"timeless,omitempty"`
	// Latest is the Period of the point to lead with: the last finished one, or else the one under way.
	Latest string `json:"latest,omitempty"`
	// Headline sets the last finished point, or else the one under way, against its previous one, for a comparison. Of a week or month
	// that is under way it takes only the finished days.
	Headline *Headline `json:"headline,omitempty"`
}

// Point is the users of one period.
type Point struct {
	// Period is 2026-12-01T09, 2026-12-01, 2026-W49 or 2026-12.
	Period string `json:"period"`
	// Days is the days that the period covers.
	Days period.Range `json:"days"`
	Number
	// Rate is Count over Base, for a measure that is a rate.
	Base *Number  `json:"base,omitempty"`
	Rate *float64 `json:"rate,omitempty"`
	// Skipped marks a previous hour that the clocks jumped over. It has no count, and no bearing on the result's state.
	Skipped bool `json:"skipped,omitempty"`
}

// pointOver is a number as the point of some days.
func pointOver(days period.Range, n Number) Point {
	return Point{Period: days.String(), Days: days, Number: n}
}

func (r TrendRequest) value() Request { return r }

// Trend counts the users, or works out metrics, for each hour, day, week or month.
func (s *Service) Trend(ctx context.Context, request TrendRequest) (*TrendResult, error) {
	t, err := request.parseShape()
	if err != nil {
		return nil, err
	}
	if t.Question, err = s.beginSpanning(ctx, request.Scope, usualSpan(t.unit)); err != nil {
		return nil, err
	}
	subjects, err := t.bind(ctx, request)
	if err != nil {
		return nil, err
	}
	if t.against, err = t.parseBaseline(request.Compare, t.wholeUnit()); err != nil {
		return nil, err
	}
	if err := t.layOutSlots(); err != nil {
		return nil, err
	}
	groups, err := t.groups(ctx, request.Split, t.daysRead(), t.wholeUnit(), subjects...)
	if err != nil {
		return nil, err
	}
	if len(groups) == 0 {
		groups = []group{{}}
	}
	asked, err := t.askAll(ctx, subjects, groups)
	if err != nil {
		return nil, err
	}
	result := &TrendResult{Unit: t.unit, Measure: t.measure, By: groups[0].by(), Series: []Series{}}
	if result.Outcome, err = t.answer(ctx); err != nil {
		return nil, err
	}
	if result.Compared = t.compared; result.By != "" {
		asked = rankSeries(asked, len(request.Chosen()) > 0)
	}
	for _, series := range asked {
		series.finish(subjects[len(subjects)-1].metric != nil)
		t.witness.noteSeries(series.comparer)
		latest := series.comparer.latest(series.Points)
		if series.Latest = series.Points[latest].Period; t.compared != nil {
			t.settleHeadline(&series.Series, latest, series.comparer, &result.Outcome)
		}
		result.Series = append(result.Series, series.Series)
	}
	return result, nil
}

// finish works out the rates of a series that has been answered. valued says that the trend has a metric.
func (s *Series) finish(valued bool) {
	for _, points := range [][]Point{s.Points, s.Previous} {
		for i := range points {
			points[i].finish(valued)
		}
	}
	if h := s.Headline; h != nil {
		h.Current.finish(valued)
		h.Comparable.finish(valued)
	}
}

func (p *Point) finish(valued bool) {
	if p.Base != nil {
		if p.Rate = Ratio(p.Count, p.Base.Count); p.State.known() {
			p.State = p.State.with(p.Base.State)
		}
	}
	if valued && p.Value.IsZero() {
		if p.Value = null; p.Count != nil {
			p.Value = ValueOf(new(big.Rat).SetInt64(*p.Count))
		}
	}
}

func (r *TrendResult) earlierColumn(s Series) message.Message {
	if r.Compared.Adjoins() {
		return message.Sense("column", "%s (previous)", s.NameWords())
	}
	return message.Sense("column of a series on earlier days", "%s (%s)", s.NameWords(), r.Compared.Days.Words())
}

// Table implements Result. It has a column for each series.
func (r *TrendResult) Table() table.Table {
	t := table.Headed("period")
	var columns [][]Point
	for _, series := range r.Series {
		t.AddColumn(series.NameWords())
		columns = append(columns, series.Points)
		if len(series.Previous) > 0 {
			t.AddColumn(r.earlierColumn(series))
			columns = append(columns, series.Previous)
		}
	}
	t.AddColumns("state")
	for i := 0; len(columns) > 0 && i < len(columns[0]); i++ {
		row, state := []table.Cell{table.Text(columns[0][i].Period)}, State("")
		for _, points := range columns {
			var cell table.Cell
			if i < len(points) && !points[i].Skipped { // an answer that was frozen may lack an hour
				if cell, state = points[i].cell(), state.with(points[i].State); r.Measure.IsRate() {
					cell = table.Maybe(table.Rate, points[i].Rate)
				}
			}
			row = append(row, cell)
		}
		t.Add(append(row, state.cell())...)
	}
	return t
}
