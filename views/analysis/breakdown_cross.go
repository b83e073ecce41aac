package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
)

// crossTable lays the rows of two dimensions out, the largest values of each first.
type crossTable struct {
	rows, columns []crossValue
	cells         map[[2]crossValue]service.BreakdownRow
	// totals has the sums of the rows and of the columns. It is nil for a side whose cells can share users.
	totals [2]map[crossValue]crossTotal
}

type crossTotal struct {
	count   int64
	unknown bool
}

// crossValue is the heading of a row or a column. none tells users with no value from a value that reads the same.
type crossValue struct {
	label string
	none  bool
}

func (v crossValue) name() message.Message {
	if v.none {
		return service.BreakdownRow{Values: []*string{nil}}.NameWords(0)
	}
	return message.Text(v.label)
}

func newCrossTable(r *service.BreakdownResult) crossTable {
	t := crossTable{cells: make(map[[2]crossValue]service.BreakdownRow, len(r.Rows))}
	var values [2][]crossValue
	totals := [2]map[crossValue]crossTotal{{}, {}}
	for _, row := range r.Rows {
		var at [2]crossValue
		for side, value := range row.Values {
			at[side] = crossValue{row.Name(side), value == nil}
			total, seen := totals[side][at[side]]
			if !seen {
				values[side] = append(values[side], at[side])
			}
			totals[side][at[side]] = crossTotal{total.count + int64(barLength(row.Number)), total.unknown || row.Count == nil}
		}
		t.cells[at] = row
	}
	for side, total := range totals {
		slices.SortStableFunc(values[side], func(a, b crossValue) int { return int(total[b].count - total[a].count) })
		if r.By[1-side] != service.ByName {
			t.totals[side] = total
		}
	}
	t.rows, t.columns = values[0], values[1]
	return t
}
