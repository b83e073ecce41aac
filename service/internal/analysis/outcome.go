package analysis

import (
	"time"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// State says how far a number can be trusted. Unknown is never shown as zero.
type State string

// The states.
const (
	Complete State = "complete"
	Partial  State = "partial" // unfinished, damaged, or over days whose states differ
	Missing  State = "missing" // expired, evicted or unknowable; there is no count
	Future   State = "future"  // not reached yet; there is no count
)

// Outcome is the part that every result has.
type Outcome struct {
	State State `json:"state"`
	// Notes are sentences that say why something is not complete, or how to read it.
	Notes    []string   `json:"notes" said:""`
	From     period.Day `json:"from"`
	To       period.Day `json:"to"`
	Timezone string     `json:"timezone"`
	// Counted lists the days that the numbers are about, unless those are just From to To: that range if it applies
	// to any event, and then the periods that the queries have of their own. With no event it is today.
	Counted []period.Range `json:"counted,omitempty"`
	// Compared is set when the parameter compare has chosen one earlier range.
	Compared *Comparison `json:"compared,omitempty"`
	// ValuesOn is set when tags or dimensions narrow or split the users of earlier days. It is the day whose values they have.
	ValuesOn *period.Day `json:"values_on,omitempty"`
	// AsOf is set when attached keys were read. Writes to them since then may be left out, except today's.
	AsOf *time.Time `json:"as_of,omitempty"`

	said message.Said
}

// Summary implements Result.
func (o Outcome) Summary() Outcome { return o }

// Number is a count of users, the value of a metric, or both.
type Number struct {
	// Count is nil when the state is Missing or Future, and where only a metric is worked out.
	Count *int64 `json:"count"`
	// Value is set if the request has a metric. State is then about it too.
	Value Value `json:"value,omitzero"`
	State State `json:"state"`
	// Who asks for exactly the users that were counted, or else for those of the metric's first term.
	// It is empty under WithoutWho, and after a trip through JSON.
	Who CountRequest `json:"-"`
}

func (n Number) countCell() table.Cell { return table.Maybe(table.Count, n.Count) }

// cell is the value if a metric was asked, and else the count.
func (n Number) cell() table.Cell {
	if n.Value.IsZero() {
		return n.countCell()
	}
	return n.Value.Cell()
}

// changeFrom is how far the value, or else the count, lies above an earlier one, as a fraction of the size of that.
func (n Number) changeFrom(before Number) *float64 {
	if n.Value.IsZero() {
		return change(n.Count, before.Count)
	}
	now, then := n.Value.Rat(), before.Value.Rat()
	if now == nil || then == nil {
		return nil
	}
	return quotient(now.Sub(now, then), then.Abs(then))
}

func (s State) known() bool { return s == Complete || s == Partial }

// with combines the states of two numbers: their own if it is the same, else Partial. An empty State changes nothing.
func (s State) with(other State) State {
	switch {
	case s == "":
		return other
	case other == "" || other == s:
		return s
	default:
		return Partial
	}
}

// Ratio divides two counts. It is nil when either count is unknown or the whole is 0.
func Ratio(part, whole *int64) *float64 {
	if part == nil || whole == nil || *whole == 0 {
		return nil
	}
	return new(float64(*part) / float64(*whole))
}

// change is how far a count lies above an earlier one, as a fraction of that.
// It subtracts before it divides, which keeps an exact half exact for rounding.
func change(now, before *int64) *float64 { return Ratio(Difference(now, before), before) }

// OrZero takes an unknown count as 0. It is for ordering and adding up, never for showing.
func OrZero(count *int64) int64 {
	if count == nil {
		return 0
	}
	return *count
}

// Difference subtracts two counts. It is nil when either count is unknown.
func Difference(whole, part *int64) *int64 {
	if whole == nil || part == nil {
		return nil
	}
	return new(*whole - *part)
}
