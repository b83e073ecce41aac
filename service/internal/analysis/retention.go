package analysis

import (
	"context"
	"slices"
	"strconv"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// RetentionRequest asks how many users of each cohort come back.
type RetentionRequest struct {
	Start    string `form:"start,omitempty" placeholder:"QUERY" help:"Who joins a cohort, such as register or 'first(signin)'."`
	Return   string `form:"return,omitempty" placeholder:"QUERY" help:"What counts as coming back. Default: start, without its first(); with a metric, its event."`
	Unit     string `form:"unit,omitempty" placeholder:"UNIT" help:"day (default), week or month."`
	Periods  string `form:"periods,omitempty" placeholder:"N" help:"The last offset. Default: 30 days, 12 weeks or 12 months."`
	Mode     string `form:"mode,omitempty" placeholder:"MODE" help:"Who counts at offset n: on (default), on-or-after, within or streak."`
	Brackets string `form:"brackets,omitempty" placeholder:"SPANS" help:"Spans in place of the offsets, such as 1,2-7,8-30."`
	Show     string `form:"show,omitempty" placeholder:"VIEW" help:"What a table shows: counts, rates, or compact for the rates at 1, 7 and 30 days. lines is compact over a longer range, which a page draws by cohort date."`
	Metric   string `form:"metric,omitempty" placeholder:"METRIC" help:"A times or a sum to add up for each cohort, such as 'sum(order, revenue)', which gives lifetime value."`
	Split
	Scope
}

// RetentionMode says who counts at an offset. At offset 0 they all mean ReturnOn.
type RetentionMode string

// The modes.
const (
	ReturnOn        RetentionMode = "on"          // returned in that period
	ReturnOnOrAfter RetentionMode = "on-or-after" // in it or any later one
	ReturnWithin    RetentionMode = "within"      // in any from offset 1 to it
	ReturnStreak    RetentionMode = "streak"      // in each from offset 1 to it
)

// RetentionView is what a table of retention shows.
type RetentionView string

// The views.
const (
	CountsView RetentionView = "counts"
	RatesView  RetentionView = "rates"
	// CompactView has rates at three offsets only: 1, 7 and 30 days, 1, 4 and 12 weeks, or 1, 3 and 12 months.
	CompactView RetentionView = "compact"
	// LinesView has the columns of CompactView, or the brackets, and is drawn as a line for each by the cohorts' dates.
	// Its usual range is longer by the last offset, so that there are cohorts old enough for that.
	LinesView RetentionView = "lines"
)

// RetentionResult is a table of cohorts and their mean.
type RetentionResult struct {
	// Start and Return are the queries that were used.
	Start  string        `json:"start"`
	Return string        `json:"return"`
	Unit   period.Unit   `json:"unit"`
	Mode   RetentionMode `json:"mode"`
	Show   RetentionView `json:"show"`
	// Metric is set if one was asked. Each cell then has a Value and a PerUser. Return defaults to the metric's event.
	Metric string     `json:"metric,omitempty"`
	Form   MetricForm `json:"form,omitempty"`
	RetentionTable
	// Shifts says, in LinesView, how the columns of the whole have moved. One with too few users has none, and
	// nor has a rate under ReturnOnOrAfter.
	Shifts []RetentionShift `json:"shifts,omitzero"`
	// Groups has a table for each value of By, a dimension or a property in braces, largest first.
	By     string           `json:"by,omitempty"`
	Groups []RetentionGroup `json:"groups,omitzero"`
	Outcome
}

// RetentionGroup is the table of the users with one value, or with none if that is nil.
type RetentionGroup struct {
	Value *string `json:"value"`
	// Size adds up the sizes of the cohorts.
	Size int64 `json:"size"`
	// Start and Where are the parameters that leave only this group's table.
	Start string `json:"-"`
	Where string `json:"-"`
	RetentionTable
}

// Name is the value as a table or a legend shows it.
func (g RetentionGroup) Name() string { return g.NameWords().String() }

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
	// Through is the last offset of a bracket that spans several.
	Through int `json:"through,omitempty"`
	// Its Value is the metric of the whole cohort in the cell's own periods, whatever the mode and whoever came back.
	Number
	Rate *float64 `json:"rate"`
	// PerUser is the metric from offset 0 through this cell, over the size of the cohort: lifetime value. So with a
	// metric a cell is complete only if all those periods are.
	PerUser Value `json:"per_user,omitzero"`
}

// MeanCell pools the complete cells of one offset: Count returned of Size.
type MeanCell struct {
	Offset  int      `json:"offset"`
	Through int      `json:"through,omitempty"`
	Rate    *float64 `json:"rate"`
	Count   int64    `json:"count"`
	Size    int64    `json:"size"`
	// With a metric, Value adds up those of the pooled cells, and PerUser is their running totals over Size.
	Value   Value `json:"value,omitzero"`
	PerUser Value `json:"per_user,omitzero"`
}

// Label is the offset, or the bracket: 7, or 2-7.
func (c MeanCell) Label() string {
	if c.Through == 0 {
		return strconv.Itoa(c.Offset)
	}
	return strconv.Itoa(c.Offset) + "-" + strconv.Itoa(c.Through)
}

func (c MeanCell) header(unit period.Unit) message.Message {
	switch unit {
	case period.Weekly:
		return message.Sense("column", "week %s", c.Label())
	case period.Monthly:
		return message.Sense("column", "month %s", c.Label())
	default:
		return message.Sense("column", "day %s", c.Label())
	}
}

func (r RetentionRequest) value() Request { return r }

// Retention counts, for the cohort of each period, the users who come back in the periods after.
func (s *Service) Retention(ctx context.Context, request RetentionRequest) (*RetentionResult, error) {
	r, err := request.parseShape()
	if err != nil {
		return nil, err
	}
	if r.Question, err = s.beginSpanning(ctx, request.Scope, r.usualCohorts()); err != nil {
		return nil, err
	}
	if err := r.bind(ctx, request); err != nil {
		return nil, err
	}
	r.remarkOnShape(request)
	periods, err := periodsOf(r.days, r.unit)
	if err != nil {
		return nil, err
	}
	groups, err := r.groups(ctx, request.Split, r.days, r.unit, subject{users: r.start})
	if err != nil {
		return nil, err
	}
	if err := checkCells(len(periods)*len(r.brackets)*(1+len(groups)), message.New("narrow the range, or take fewer periods, a longer unit or a lower top")); err != nil {
		return nil, err
	}
	tables, err := r.askTables(ctx, periods, append([]group{{}}, groups...))
	if err != nil {
		return nil, err
	}
	result := &RetentionResult{Start: r.start.Expr.String(), Return: r.back.Expr.String(), Unit: r.unit, Mode: r.mode, Show: r.show, By: request.name(groups)}
	if r.metric != nil {
		result.Metric, result.Form = r.metric.Expr.String(), formOf(r.metric)
	}
	if result.Outcome, err = r.answer(ctx); err != nil {
		return nil, err
	}
	result.RetentionTable = r.settleTable(tables[0]).RetentionTable
	r.explainMissingMean(result)
	if r.show == LinesView {
		result.Shifts = result.shifts(periods, r.Logged(r.back))
	}
	if result.By != "" {
		result.Groups = []RetentionGroup{}
		for _, t := range tables[1:] {
			result.Groups = append(result.Groups, r.settleTable(t))
		}
		result.Groups = shownGroups(request.Split, result.Groups, func(g RetentionGroup) int64 { return g.Size })
	}
	return result, nil
}

// explainMissingMean names a period in the queries that keeps every cell from being complete, however old its cohort is.
func (r *retention) explainMissingMean(result *RetentionResult) {
	if slices.ContainsFunc(result.Mean, func(mean MeanCell) bool { return mean.Rate != nil }) {
		return
	}
	for _, days := range r.OwnPeriods() {
		if days.Contains(r.Today()) {
			result.note(message.New("The mean pools complete cells, and none is complete while a period in the question takes in today. End that period yesterday, as in [today-7d..yesterday]."))
			return
		}
	}
}

// askedTable is a table whose counts are still to come.
type askedTable struct {
	RetentionGroup
	sizes []Number
	// spans has what askSpans returned for each cohort, if there is a metric.
	spans [][]Number
}

// settleTable works out the rates and the values, and the mean over the complete cells.
func (r *retention) settleTable(t askedTable) RetentionGroup {
	if t.Mean = make([]MeanCell, len(r.brackets)); r.metric != nil {
		t.Mean = r.settleValues(t)
	}
	for i, size := range t.sizes {
		cohort := &t.Cohorts[i]
		cohort.Size, cohort.State, cohort.Who = size.Count, size.State, size.Who
		t.Size += OrZero(size.Count)
		for j, cell := range cohort.Cells {
			cohort.Cells[j].Rate = Ratio(cell.Count, size.Count)
			mean := &t.Mean[j]
			mean.Offset, mean.Through = cell.Offset, cell.Through
			if cell.State == Complete {
				mean.Count, mean.Size = mean.Count+*cell.Count, mean.Size+*size.Count
				mean.Rate = Ratio(&mean.Count, &mean.Size)
			}
		}
	}
	return t.RetentionGroup
}

// Table implements Result. It has a row for each cohort, and then the mean as rates;
// in a split result, the same again for each value. With a metric, each offset also has a column of values, and
// one of the running total per user.
func (r *RetentionResult) Table() table.Table {
	var t table.Table
	if r.By != "" {
		t.AddColumn(message.Text(r.By))
	}
	t.AddColumns("cohort", "size")
	offsets := make([]message.Message, len(r.Mean))
	for i, cell := range r.Mean {
		offsets[i] = cell.header(r.Unit)
		t.AddColumn(offsets[i])
	}
	if r.Metric != "" {
		for _, offset := range offsets {
			t.AddColumn(message.Sense("column", "%s value", offset))
		}
		for _, offset := range offsets {
			t.AddColumn(message.Sense("column", "%s per user", offset))
		}
	}
	t.AddColumns("partial")
	if r.By == "" {
		r.addRows(&t, nil, r.RetentionTable, offsets)
		return t
	}
	r.addRows(&t, []table.Cell{table.Words(message.New("(all)"))}, r.RetentionTable, offsets)
	for _, g := range r.Groups {
		r.addRows(&t, []table.Cell{valueCell(g.Value)}, g.RetentionTable, offsets)
	}
	return t
}

func (r *RetentionResult) addRows(t *table.Table, group []table.Cell, of RetentionTable, offsets []message.Message) {
	for _, cohort := range of.Cohorts {
		row := append(slices.Clone(group), table.Text(cohort.Period), table.Maybe(table.Count, cohort.Size))
		var (
			partial         []message.Message
			values, perUser []table.Cell
		)
		for i, cell := range cohort.Cells {
			if r.Metric != "" {
				values, perUser = append(values, cell.Value.Cell()), append(perUser, cell.PerUser.Cell())
			}
			if r.Show == CountsView {
				row = append(row, cell.countCell())
			} else {
				row = append(row, table.Maybe(table.Rate, cell.Rate))
			}
			if cell.State == Partial {
				partial = append(partial, offsets[i])
			}
		}
		t.Add(append(slices.Concat(row, values, perUser), table.Words(message.List(partial)))...)
	}
	row := append(slices.Clone(group), table.Words(message.Sense("of cohorts", "mean")), table.Cell{})
	var perUser []table.Cell
	for _, cell := range of.Mean {
		if row = append(row, table.Maybe(table.Rate, cell.Rate)); r.Metric != "" {
			perUser = append(perUser, cell.PerUser.Cell())
		}
	}
	// The pooled values are sums, which would be misread in a row of means.
	t.Add(append(slices.Concat(row, make([]table.Cell, len(perUser)), perUser), table.Text(""))...)
}
