package analysis

import (
	"rollcall/service/message"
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
	// last may be wider, to take in a long tail.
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
