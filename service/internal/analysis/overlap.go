package analysis

import (
	"context"
	"math/bits"
	"slices"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/table"
)

// OverlapRequest asks how two or three sets of users overlap.
type OverlapRequest struct {
	Queries []string `form:"q,omitempty" arg:"" name:"q" sep:"none" help:"Two or three queries."`
	Scope
}

// OverlapResult is the sets, and the regions of their Venn diagram.
type OverlapResult struct {
	Sets []OverlapSet `json:"sets"`
	// Regions holds each user of any set once. Those of more sets come first.
	Regions []Region `json:"regions"`
	// Any is the users of at least one set.
	Any Number `json:"any"`
	Outcome
}

// OverlapSet is all the users of one query.
type OverlapSet struct {
	Query string `json:"query"`
	Number
}

// Region is the users who are in some of the sets, and in none of the others.
type Region struct {
	// In has a flag for each set.
	In []bool `json:"in"`
	Number
	// Share is of the result's Any.
	Share *float64 `json:"share"`
}

func (r OverlapRequest) value() Request { return r }

// Overlap counts the users in each combination of two or three sets.
func (s *Service) Overlap(ctx context.Context, request OverlapRequest) (*OverlapResult, error) {
	if n := len(input.NonBlank(request.Queries)); n < 2 || n > 3 {
		return nil, fault.Invalid("q", "an overlap needs two or three queries, not %d", n)
	}
	q, err := s.Begin(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	queries, err := q.parseAll(ctx, "q", request.Queries, q.parse)
	if err != nil {
		return nil, err
	}
	frame := compile.Days(q.days)
	result := &OverlapResult{Sets: make([]OverlapSet, len(queries)), Regions: make([]Region, 1<<len(queries)-1)}
	var (
		union compile.Set
		terms []query.Expr
	)
	for i, of := range queries {
		result.Sets[i].Query = of.Expr.String()
		q.askOver(&result.Sets[i].Number, of, q.days)
		union, terms = q.Or(union, q.Over(of, frame)), append(terms, of.Expr)
	}
	result.Any.Who = q.who(q.days, q.withWhere(query.Join(query.Or, terms...)))
	q.ask(&result.Any, q.applyWhere(union, frame), union)
	for i, mask := range combinations(len(queries)) {
		region, set := &result.Regions[i], q.applyWhere(union, frame)
		var (
			inside, outside []query.Expr
			needs           []compile.Set
		)
		for j, of := range queries {
			if region.In = append(region.In, mask>>j&1 == 1); region.In[j] {
				set, inside, needs = q.And(set, q.Over(of, frame)), append(inside, of.Expr), append(needs, q.Over(of, frame))
			} else {
				set, outside = q.AndNot(set, q.Over(of, frame)), append(outside, query.Not{X: of.Expr})
			}
		}
		region.Who = q.who(q.days, q.withWhere(allOf(append(inside, outside...)...)))
		q.ask(&region.Number, set, needs...)
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	for i, region := range result.Regions {
		result.Regions[i].Share = Ratio(region.Count, result.Any.Count)
	}
	return result, nil
}

// combinations lists the ways to take at least one of n sets, as bits, the fullest first.
func combinations(n int) []uint {
	var masks []uint
	for mask := uint(1); mask < 1<<n; mask++ {
		masks = append(masks, mask)
	}
	slices.SortStableFunc(masks, func(a, b uint) int { return bits.OnesCount(b) - bits.OnesCount(a) })
	return masks
}

// Table implements Result.
func (r *OverlapResult) Table() table.Table {
	var t table.Table
	for _, set := range r.Sets {
		t.AddColumn(message.Text(set.Query))
	}
	t.AddColumns("count", "share", "state")
	for _, region := range r.Regions {
		var row []table.Cell
		for _, in := range region.In {
			row = append(row, yesOrNo(in))
		}
		t.Add(append(row, region.cell(), table.Maybe(table.Rate, region.Share), region.State.cell())...)
	}
	return t
}

func (r *OverlapResult) lead(q *Question) Lead {
	every := message.Sense("overlap", "Both")
	if len(r.Sets) > 2 {
		every = message.Sense("overlap", "All three")
	}
	lead := Lead{Figures: []Figure{q.figure(every, CountForm, r.Regions[0].Number), q.figure(message.New("In any of the sets"), CountForm, r.Any)}}
	rows := make([]Figure, len(r.Sets))
	queries := q.dates.queries[len(q.dates.queries)-len(r.Sets):] // where is parsed before them
	for i, set := range r.Sets {
		rows[i] = q.comparer(queries[i]).figure(message.Text(set.Query), CountForm, pointOver(q.days, set.Number), 0)
		rows[i].key = strconv.Itoa(i)
	}
	lead.addRows(rows, len(rows))
	return lead
}
