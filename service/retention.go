package service

import (
	"context"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// RetentionRequest asks how many users of each cohort come back.
type RetentionRequest struct {
	Start   string `form:"start,omitempty" placeholder:"QUERY" help:"Who joins a cohort, such as register or 'first(signin)'."`
	Return  string `form:"return,omitempty" placeholder:"QUERY" help:"What counts as coming back (default: start, without its first())."`
	Unit    string `form:"unit,omitempty" placeholder:"UNIT" help:"day (default), week or month."`
	Periods string `form:"periods,omitempty" placeholder:"N" help:"The last offset (default: 30 days, 12 weeks or 12 months)."`
	Mode    string `form:"mode,omitempty" placeholder:"MODE" help:"Who counts at an offset: on (default)."`
	Scope
}

// RetentionResult is a table of cohorts and their mean.
type RetentionResult struct {
	// Start and Return are the queries that were used.
	Start  string      `json:"start"`
	Return string      `json:"return"`
	Unit   period.Unit `json:"unit"`
	RetentionTable
	Outcome
}

// RetentionTable is a cohort for each period of the range, oldest first.
type RetentionTable struct {
	Cohorts []Cohort   `json:"cohorts"`
	Mean    []MeanCell `json:"mean"`
}

// Cohort is the users who started in one period.
type Cohort struct {
	Period string          `json:"period"`
	Size   *int64          `json:"size"`
	State  State           `json:"state"`
	Cells  []RetentionCell `json:"cells"`
	// Who asks for the users of the cohort.
	Who CountRequest `json:"-"`
}

// RetentionCell is the users of a cohort who came back Offset periods later.
type RetentionCell struct {
	Offset int `json:"offset"`
	Number
	Rate *float64 `json:"rate"`
}

// MeanCell pools the complete cells of one offset: Count returned of Size.
type MeanCell struct {
	Offset int      `json:"offset"`
	Rate   *float64 `json:"rate"`
	Count  int64    `json:"count"`
	Size   int64    `json:"size"`
}

const maxCells = 100_000

func (r RetentionRequest) run(ctx context.Context, s *Service) (Result, error) {
	return s.Retention(ctx, r)
}

// Retention counts, for the cohort of each period, the users who come back in the periods after.
func (s *Service) Retention(ctx context.Context, request RetentionRequest) (*RetentionResult, error) {
	unit, err := chooseUnit(request.Unit)
	if err != nil {
		return nil, err
	}
	last, err := whole("periods", request.Periods, usualSpan(unit).periods, 0, maxPeriods)
	if err != nil {
		return nil, err
	}
	if mode := typed(request.Mode); mode != "" && mode != "on" {
		return nil, fault.Invalid("mode", "mode is on, not %.40q", mode)
	}
	q, err := s.begin(ctx, request.Scope, usualSpan(unit))
	if err != nil {
		return nil, err
	}
	start, back, err := request.queries(ctx, q)
	if err != nil {
		return nil, err
	}
	periods, err := split(q.days, unit)
	if err != nil {
		return nil, err
	}
	if cells := len(periods) * (last + 1); cells > maxCells {
		return nil, fault.New(fault.OverLimit,
			"the table would have %d cells, and the limit is %d; narrow the range, or take fewer periods or a longer unit", cells, maxCells)
	}
	result := &RetentionResult{Start: start.Expr.String(), Return: back.Expr.String(), Unit: unit}
	result.Cohorts = make([]Cohort, len(periods))
	sizes := make([]Number, len(periods))
	for i, days := range periods {
		q.askOver(&sizes[i], start, days)
		started := q.Over(start, compile.Days(days))
		cohort := q.narrow(started, compile.Days(days))
		result.Cohorts[i] = Cohort{Period: unit.Label(days.From), Cells: make([]RetentionCell, last+1)}
		for offset := range last + 1 {
			cell, later := &result.Cohorts[i].Cells[offset], compile.Days(unit.Of(unit.Add(days.From, offset)))
			returned := q.Over(back, later)
			cell.Offset, cell.Who = offset, who(query.Join(query.And, q.narrowed(start.Expr), during(back.Expr, later)), days)
			q.ask(&cell.Number, q.And(cohort, returned), returned, started)
		}
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	result.pool(sizes)
	return result, nil
}

func (r RetentionRequest) queries(ctx context.Context, q *question) (start, back *compile.Query, err error) {
	if start, err = q.parseDated(ctx, "start", r.Start); err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(r.Return) == "" {
		back, err = q.Bind(ctx, "start", withoutFirst(start.Expr))
	} else {
		back, err = q.Parse(ctx, "return", r.Return)
	}
	if err == nil && !back.Framed() {
		err = fault.InField("return", fault.At(1,
			"%s is the same in every period, so nobody can come back by it; name an event without a fixed period", back.Expr))
	}
	return start, back, err
}

// withoutFirst is the query with each first(x) that the period at hand applies to replaced by x.
func withoutFirst(expr query.Expr) query.Expr {
	switch e := expr.(type) {
	case query.First:
		return e.X
	case query.Group:
		terms := make([]query.Expr, len(e.Terms))
		for i, term := range e.Terms {
			terms[i] = withoutFirst(term)
		}
		return query.Join(e.Operator, terms...)
	}
	return expr
}

// pool works out the rates, and the mean over the complete cells.
func (t *RetentionTable) pool(sizes []Number) {
	t.Mean = make([]MeanCell, len(t.Cohorts[0].Cells))
	for i, size := range sizes {
		cohort := &t.Cohorts[i]
		cohort.Size, cohort.State, cohort.Who = size.Count, size.State, size.Who
		for j, cell := range cohort.Cells {
			cohort.Cells[j].Rate = ratio(cell.Count, size.Count)
			mean := &t.Mean[j]
			mean.Offset = cell.Offset
			if cell.State == Complete {
				mean.Count, mean.Size = mean.Count+*cell.Count, mean.Size+*size.Count
				mean.Rate = ratio(&mean.Count, &mean.Size)
			}
		}
	}
}

// Table implements Result. It has a row for each cohort, and the mean as rates in the last.
func (r *RetentionResult) Table() table.Table {
	t := table.New("cohort", "size")
	mean := []table.Cell{table.Text("mean"), {}}
	for _, cell := range r.Mean {
		t.Columns = append(t.Columns, string(r.Unit)+" "+strconv.Itoa(cell.Offset))
		mean = append(mean, table.Maybe(table.Rate, cell.Rate))
	}
	t.Columns = append(t.Columns, "partial")
	for _, cohort := range r.Cohorts {
		row := []table.Cell{table.Text(cohort.Period), table.Maybe(table.Count, cohort.Size)}
		var partial []string
		for j, cell := range cohort.Cells {
			if row = append(row, cell.cell()); cell.State == Partial {
				partial = append(partial, t.Columns[2+j])
			}
		}
		t.Add(append(row, table.Text(strings.Join(partial, ", ")))...)
	}
	t.Add(append(mean, table.Text(""))...)
	return t
}
