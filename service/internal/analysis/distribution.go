package analysis

import (
	"context"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/compile"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// DistributionRequest asks how a total is spread over the users who did its event. The range is 30 days unless it is given.
type DistributionRequest struct {
	Metric string `form:"m,omitempty" arg:"" name:"m" help:"What to add up for each user: 'times(order)' or 'sum(order, revenue)'."`
	Scope
}

// DistributionResult describes the totals of the users who did the event. The percentiles are by nearest rank, so each is
// some user's total. All values are null if there are no users, or if the state is Missing or Future.
type DistributionResult struct {
	// Metric is the times or the sum that was asked, as Rollcall prints it.
	Metric string     `json:"metric"`
	Form   MetricForm `json:"form"`
	// Users is nil when the state is Missing or Future.
	Users *int64 `json:"users"`
	// Who asks for those users.
	Who    CountRequest `json:"-"`
	Sum    Value        `json:"sum"`
	Mean   Value        `json:"mean"`
	Min    Value        `json:"min"`
	P25    Value        `json:"p25"`
	Median Value        `json:"median"`
	P75    Value        `json:"p75"`
	P90    Value        `json:"p90"`
	P99    Value        `json:"p99"`
	Max    Value        `json:"max"`
	// Buckets run from the lowest totals to the highest without a gap. They have one width, except that the first and the
	// last may be wider, to take in a long tail, and that those of times begin at 1.
	Buckets []DistributionBucket `json:"buckets"`
	// Whole says that every total is a whole number, so a bucket from 1 to 2 can be called 1, and one from 5 to 10, 5–9.
	Whole bool `json:"whole,omitempty"`
	Outcome
}

// DistributionBucket is the users whose total is at least From, and below To.
type DistributionBucket struct {
	From Value `json:"from"`
	To   Value `json:"to"`
	Number
	// Share is of the result's Users.
	Share *float64 `json:"share"`
	// Tail marks a first or last bucket that is wider than the others.
	Tail bool `json:"tail,omitempty"`
}

func (r DistributionRequest) value() Request { return r }

// Distribution adds up a times or a sum for each user who did its event, and ranks those totals.
func (s *Service) Distribution(ctx context.Context, request DistributionRequest) (*DistributionResult, error) {
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(period.Daily))
	if err != nil {
		return nil, err
	}
	m, err := q.bindMeasure(ctx, "m", request.Metric)
	if err != nil {
		return nil, err
	}
	var (
		totals userTotals
		users  Number
	)
	measure, frame := m.Terms[0].Measure, compile.Days(q.days)
	visit := func(some []amount.Amount) {
		if measure.Expr.Amount == "" { // 0 times is those of a user who did it while they were not counted
			some = slices.DeleteFunc(some, amount.Amount.IsZero)
		}
		totals.add(some)
	}
	q.ask(&users, q.PerUser(measure, frame, q.whereOver(frame), visit), q.Total(measure, frame, nil).Own)
	result := &DistributionResult{
		Metric: m.Expr.String(), Form: formOf(m), Who: q.who(q.days, q.withWhere(measure.Doers.Expr)), Buckets: []DistributionBucket{},
		Sum: null, Mean: null, Min: null, P25: null, Median: null, P75: null, P90: null, P99: null, Max: null,
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	if users.State.known() {
		result.Users = new(totals.users)
	}
	if OrZero(result.Users) > 0 {
		result.describe(&totals)
		q.addBuckets(result, measure, &totals)
	}
	return result, q.failure()
}

func (r *DistributionResult) describe(totals *userTotals) {
	at := func(p int64) Value { return ValueOf(totals.percentile(p).Rat()) }
	r.Sum, r.Mean, r.Whole = ValueOf(totals.sum.Rat()), perUser(totals.sum.Rat(), totals.users), !totals.fractional
	r.Min, r.P25, r.Median, r.P75, r.P90, r.P99, r.Max = at(0), at(25), at(50), at(75), at(90), at(99), at(100)
}

func (q *Question) addBuckets(r *DistributionResult, m *compile.Measure, totals *userTotals) {
	edges, width := totals.bucketEdges()
	if one := amount.Whole(1); m.Expr.Amount == "" && edges[0].Compare(one) < 0 {
		edges[0] = one // a test of times from 0 would take in those who did nothing
	}
	for i, from := range edges[:len(edges)-1] {
		to := edges[i+1]
		count := totals.below(to) - totals.below(from)
		who := q.who(q.days, q.withWhere(allOf(
			query.Threshold{Measure: m.Expr, Comparison: query.AtLeast, N: from}, query.Threshold{Measure: m.Expr, Comparison: query.Below, N: to})))
		r.Buckets = append(r.Buckets, DistributionBucket{
			From: ValueOf(from.Rat()), To: ValueOf(to.Rat()), Number: Number{Count: &count, State: r.State, Who: who},
			Share: Ratio(&count, r.Users), Tail: to.Minus(from).Compare(width) > 0,
		})
	}
}

// Table implements Result. It has a row for each figure, and then one for each bucket.
func (r *DistributionResult) Table() table.Table {
	t := table.Headed("item", "value", "total from", "total below", "count", "share", "state")
	figure := func(name message.Message, value table.Cell) {
		t.Add(table.Words(name), value, table.Cell{}, table.Cell{}, table.Cell{}, table.Cell{}, r.State.cell())
	}
	figure(message.Sense("figure", "users"), table.Maybe(table.Count, r.Users))
	figure(message.Sense("figure", "sum"), r.Sum.Cell())
	figure(message.Sense("figure", "mean"), r.Mean.Cell())
	figure(message.Sense("figure", "min"), r.Min.Cell())
	figure(message.Text("p25"), r.P25.Cell())
	figure(message.Sense("figure", "median"), r.Median.Cell())
	figure(message.Text("p75"), r.P75.Cell())
	figure(message.Text("p90"), r.P90.Cell())
	figure(message.Text("p99"), r.P99.Cell())
	figure(message.Sense("figure", "max"), r.Max.Cell())
	for _, b := range r.Buckets {
		t.Add(table.Words(message.Sense("figure", "bucket")), table.Cell{}, b.From.Cell(), b.To.Cell(), b.cell(), table.Maybe(table.Rate, b.Share), b.State.cell())
	}
	return t
}

func (r *DistributionResult) lead(q *Question) Lead {
	users := q.figure(usersLabel, CountForm, Number{Count: r.Users, State: r.State})
	if len(r.Buckets) == 0 {
		return Lead{Figures: []Figure{users}}
	}
	total := func(label message.Message, form MetricForm, value Value) Figure {
		return q.figure(label, form, Number{Value: value, State: r.State})
	}
	line := Line{Name: usersLabel}
	for _, bucket := range r.Buckets {
		line.Points = append(line.Points, Number{Value: Point{Number: bucket.Number}.exact(), State: bucket.State})
	}
	return Lead{
		Figures: []Figure{
			total(message.New("Median"), r.Form, r.Median), total(message.Sense("of totals", "Mean"), RatioForm, r.Mean),
			total(message.New("%dth percentile", 90), r.Form, r.P90), users,
		},
		Charts: []Chart{{
			Form: CountForm, First: message.Text(r.Min.Cell().String()), Last: message.Text(r.Buckets[len(r.Buckets)-1].From.Cell().String() + "+"), Lines: []Line{line}, Columns: true,
		}},
	}
}
