package service

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/table"
)

// TrendRequest asks for the users of each period in a range.
type TrendRequest struct {
	Queries []string `form:"q,omitempty" arg:"" name:"q" sep:"none" help:"Who to count; each query is a series."`
	Unit    string   `form:"unit,omitempty" placeholder:"UNIT" help:"hour, day (default), week or month."`
	Scope
}

// TrendResult is one series for each query.
type TrendResult struct {
	Unit   period.Unit `json:"unit"`
	Series []Series    `json:"series"`
	Outcome
}

// Series is the points of one query, oldest first.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
}

// Point is the users of one period.
type Point struct {
	// Period is 2026-12-01T09, 2026-12-01, 2026-W49 or 2026-12.
	Period string `json:"period"`
	// Days is the days that the period covers.
	Days period.Range `json:"-"`
	Number
}

const maxSeries = 50

func (r TrendRequest) run(ctx context.Context, s *Service) (Result, error) { return s.Trend(ctx, r) }

// Trend counts the users of each hour, day, week or month.
func (s *Service) Trend(ctx context.Context, request TrendRequest) (*TrendResult, error) {
	unit, err := choose("unit", request.Unit, period.Daily, period.Weekly, period.Monthly, period.Hourly)
	if err != nil {
		return nil, err
	}
	if len(request.Queries) > maxSeries {
		return nil, fault.InField("q", fault.New(fault.OverLimit, "a trend has up to %d series; leave some queries out", maxSeries))
	}
	q, err := s.begin(ctx, request.Scope, usualSpan(unit))
	if err != nil {
		return nil, err
	}
	result := &TrendResult{Unit: unit}
	if len(request.Queries) == 0 {
		request.Queries = []string{""}
	}
	for _, text := range request.Queries {
		of, err := q.parseDated(ctx, "q", text)
		if err != nil {
			return nil, err
		}
		points, err := q.askPoints(of, unit)
		if err != nil {
			return nil, err
		}
		result.Series = append(result.Series, Series{Name: of.Expr.String(), Points: points})
	}
	result.Outcome, err = q.answer(ctx)
	return result, err
}

// askPoints asks for the users of a query in each period of the range.
func (q *question) askPoints(of *compile.Query, unit period.Unit) ([]Point, error) {
	periods, err := split(q.days, unit)
	if err != nil {
		return nil, err
	}
	if unit != period.Hourly {
		points := make([]Point, len(periods))
		for i, days := range periods {
			q.askPoint(&points[i], of, unit, days)
		}
		return points, nil
	}
	var hours []period.Hour
	for _, day := range periods {
		hours = append(hours, day.From.Hours(q.Settings().Zone)...)
	}
	points := make([]Point, len(hours))
	for i, hour := range hours {
		frame, day := compile.Hour(hour), period.Daily.Of(hour.Day)
		points[i] = Point{Period: hour.String(), Days: day, Number: Number{Who: who(during(q.narrowed(of.Expr), frame), day)}}
		set := q.Over(of, frame)
		q.ask(&points[i].Number, q.narrow(set, frame), set)
	}
	return points, nil
}

func (q *question) askPoint(into *Point, of *compile.Query, unit period.Unit, days period.Range) {
	into.Period, into.Days = unit.Label(days.From), days
	q.askOver(&into.Number, of, days)
}

// Table implements Result. It has a column for each series.
func (r *TrendResult) Table() table.Table {
	t := table.New("period")
	for _, series := range r.Series {
		t.Columns = append(t.Columns, series.Name)
	}
	t.Columns = append(t.Columns, "state")
	for i, first := range r.Series[0].Points {
		row, state := []table.Cell{table.Text(first.Period)}, first.State
		for _, series := range r.Series {
			row, state = append(row, series.Points[i].cell()), state.with(series.Points[i].State)
		}
		t.Add(append(row, state.cell())...)
	}
	return t
}
