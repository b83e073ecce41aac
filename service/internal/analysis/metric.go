package analysis

import (
	"rollcall/service/table"
)

// MetricRequest asks what a metric comes to over a range, which is today unless it is given.
type MetricRequest struct {
	Metric  string `form:"m,omitempty" arg:"" name:"m" help:"What to work out, such as 'sum(order, revenue) / users(signin)'."`
	Compare string `form:"compare,omitempty" placeholder:"none" help:"none leaves out the changes against earlier days."`
	Scope
}

// MetricResult is one number, and how it has changed. Its State is that of Value alone.
type MetricResult struct {
	// Metric is the metric that was asked, as Rollcall prints it.
	Metric string     `json:"metric"`
	Form   MetricForm `json:"form"`
	Value  Value      `json:"value"`
	// Who asks for the users of the metric's first term. It is empty for a metric of constants alone, and as a Number's is.
	Who CountRequest `json:"-"`
	// Changes sets one day against the day before, with the Unit day, and then against the same day a week before, with
	// the Unit week. A longer range has one change, against as many days before it. If only its first days are finished,
	// Current and Comparable have only so many. There is none for a metric that the dates do not apply to.
	Changes []Headline `json:"changes,omitempty"`
	Outcome
}

func (r MetricRequest) value() Request { return r }

// Table implements Result. The rows after the first are the earlier days that it is set against.
func (r *MetricResult) Table() table.Table {
	t := table.Headed("from", "to", "value", "state")
	t.Add(table.Text(r.From.String()), table.Text(r.To.String()), r.Value.Cell(), r.State.cell())
	for _, h := range r.Changes {
		before := h.Previous
		t.Add(table.Text(before.Days.From.String()), table.Text(before.Days.To.String()), before.Value.Cell(), before.State.cell())
	}
	return t
}
