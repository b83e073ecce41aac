package analysis

import (
	"context"
	"math/big"
	"slices"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
)

// bindMetric reads the metric, if there is one, and cuts the offsets from 0 into the spans over which it is added up.
func (r *retention) bindMetric(ctx context.Context, text string) (err error) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if r.metric, err = r.bindMeasure(ctx, "metric", text); err != nil {
		return err
	}
	r.cuts = []int{0}
	for _, b := range r.brackets {
		r.cuts = append(r.cuts, b.first, b.last+1)
	}
	slices.Sort(r.cuts)
	r.cuts = slices.Compact(r.cuts)
	return checkFramed("metric", r.metric.Terms[0].Users)
}

// askSpans asks for the metric of a cohort from each cut up to the next. Each period is read once, however the columns
// overlap or leave gaps.
func (r *retention) askSpans(first period.Day, cohort, started compile.Set) []Number {
	spans := make([]Number, len(r.cuts)-1)
	for i := range spans {
		r.askValue(&spans[i], r.metric, compile.Days(offsetDays(r.unit, first, r.cuts[i], r.cuts[i+1]-1)), &cohort, started)
	}
	return spans
}

// running is the metric of a cohort from offset 0 up to a cut.
type running struct {
	total *big.Rat
	// complete says that all the spans so far are. known and missing count those that are so.
	complete       bool
	known, missing int
}

func runningTotals(spans []Number) []running {
	totals := []running{{total: new(big.Rat), complete: true}}
	for i, span := range spans {
		next := totals[i]
		switch next.complete = next.complete && span.State == Complete; span.State {
		case Missing:
			next.missing++
		case Complete, Partial:
			next.total, next.known = new(big.Rat).Add(next.total, span.Value.Rat()), next.known+1
		}
		totals = append(totals, next)
	}
	return totals
}

// settleValues gives the cells of a table that has been answered their values, and the states that go with those.
// It returns the pooled values for each column's mean.
func (r *retention) settleValues(t askedTable) []MeanCell {
	type pool struct {
		value, total big.Rat
		size         int64
	}
	pools := make([]pool, len(r.brackets))
	for row, cohort := range t.Cohorts {
		totals, size := runningTotals(t.spans[row]), OrZero(t.sizes[row].Count)
		for column, b := range r.brackets {
			from, _ := slices.BinarySearch(r.cuts, b.first)
			to, _ := slices.BinarySearch(r.cuts, b.last+1)
			cell, before, after := &cohort.Cells[column], totals[from], totals[to]
			if after.known == before.known {
				if cell.Count, cell.Value, cell.PerUser, cell.State = nil, null, null, Future; after.missing > before.missing {
					cell.State = Missing
				}
				continue
			}
			value := new(big.Rat).Sub(after.total, before.total)
			if cell.Value, cell.PerUser = ValueOf(value), perUser(after.total, size); !after.complete || cell.State != Complete {
				cell.State = Partial
				continue
			}
			p := &pools[column]
			p.value.Add(&p.value, value)
			p.total.Add(&p.total, after.total)
			p.size += size
		}
	}
	means := make([]MeanCell, len(pools))
	for i := range pools {
		if means[i].Value, means[i].PerUser = null, perUser(&pools[i].total, pools[i].size); pools[i].size > 0 {
			means[i].Value = ValueOf(&pools[i].value)
		}
	}
	return means
}
