package analysis

import (
	"math/big"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/ui"
)

// crossTable lays the rows of two dimensions out, the largest values of each first.
type crossTable struct {
	rows, columns []crossValue
	cells         map[[2]crossValue]service.BreakdownRow
	// totals has the sums of the rows and of the columns. It is nil for a side whose cells can share users, or are ratios,
	// and for columns of which only the chosen rows are shown.
	totals [2]map[crossValue]*crossTotal
	digits ui.Digits
}

type crossTotal struct {
	sum     big.Rat
	unknown bool
}

func (t *crossTotal) add(n service.Number) *crossTotal {
	if size := sizeOf(n); size != nil {
		t.sum.Add(&t.sum, size)
	} else {
		t.unknown = true
	}
	return t
}

// crossValue is the heading of a row or a column. none tells users with no value from a value that reads the same.
type crossValue struct {
	label string
	none  bool
}

func (v crossValue) name() message.Message {
	if v.none {
		return wording.NoValue
	}
	return message.Text(v.label)
}

func newCrossTable(r *service.BreakdownResult) crossTable {
	t := crossTable{cells: make(map[[2]crossValue]service.BreakdownRow, len(r.Rows)), digits: breakdownDigits(r)}
	var values [2][]crossValue
	totals := [2]map[crossValue]*crossTotal{{}, {}}
	for _, row := range r.Rows {
		var at [2]crossValue
		for side, value := range row.Values {
			at[side] = crossValue{row.Name(side), value == nil}
			if totals[side][at[side]] == nil {
				values[side], totals[side][at[side]] = append(values[side], at[side]), new(crossTotal)
			}
			totals[side][at[side]].add(row.Number)
		}
		t.cells[at] = row
	}
	for side, total := range totals {
		slices.SortStableFunc(values[side], func(a, b crossValue) int { return total[b].sum.Cmp(&total[a].sum) })
		if across := r.By[1-side]; r.Metric == "" && across != service.ByName && !isProperty(across) || r.Metric != "" && addsUp(r) {
			t.totals[side] = total
		}
	}
	if r.Limited {
		t.totals[1] = nil
	}
	t.rows, t.columns = values[0], values[1]
	return t
}
