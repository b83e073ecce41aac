package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
)

// retention is each day's users against each later day's: 435 cells for 30 days.
var retention = &row{
	name:     "retention",
	needs:    []*dataset{active},
	recipe:   retentionByRecipe,
	rollcall: retentionByRollcall,
	warmUp:   countActive,
	cold:     6,
	warm:     20,
}

// retentionByRecipe sends the whole table as one pipeline, so it pays for no round trips.
func retentionByRecipe(ctx context.Context, plain *redis.Client, s size) ([]int64, error) {
	var counts []*redis.IntCmd
	_, err := plain.Pipelined(ctx, func(p redis.Pipeliner) error {
		for start := s.days().From; start < s.days().To; start++ {
			for back := start + 1; back <= s.days().To; back++ {
				p.BitOpAnd(ctx, "temporary", activeKey(start), activeKey(back))
				counts = append(counts, p.BitCount(ctx, "temporary", nil))
			}
		}
		p.Del(ctx, "temporary")
		return nil
	})
	cells := make([]int64, len(counts))
	for i, count := range counts {
		cells[i] = count.Val()
	}
	return cells, err
}

func retentionByRollcall(ctx context.Context, svc *service.Service, s size) ([]int64, error) {
	table, err := svc.Retention(ctx, service.RetentionRequest{
		Start: "active", Return: "active", Periods: strconv.Itoa(s.Days - 1), Scope: s.scope(),
	})
	if err != nil {
		return nil, err
	}
	var cells []int64
	for i, cohort := range table.Cohorts {
		for _, cell := range cohort.Cells[1 : s.Days-i] {
			if cell.State != service.Complete {
				return nil, fmt.Errorf("offset %d of %s is %s", cell.Offset, cohort.Period, cell.State)
			}
			cells = append(cells, *cell.Count)
		}
	}
	return cells, nil
}

// countActive reads every day's bitmap, and intersects none.
func countActive(ctx context.Context, svc *service.Service, s size) error {
	_, err := svc.Count(ctx, service.CountRequest{Query: "active", Scope: s.scope()})
	return err
}
