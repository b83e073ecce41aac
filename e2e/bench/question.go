package main

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"net/url"
	"reflect"
	"slices"
	"time"

	"rollcall/service"
)

// question is a request in a form that can be sent to another process.
type question struct {
	Analysis string
	Params   url.Values
	// Calendar stands in for those two: it is no analysis.
	Calendar *service.CalendarRequest
}

func ask(request service.Request) question {
	analyses := service.Analyses()
	i := slices.IndexFunc(analyses, func(a service.Analysis) bool { return reflect.TypeOf(a.New()).Elem() == reflect.TypeOf(request) })
	return question{Analysis: analyses[i].Name, Params: service.Params(request)}
}

// answer is a result's numbers, in the order of its baseline's.
type answer struct {
	Numbers []int64
	Took    time.Duration
}

func (q question) put(ctx context.Context, svc *service.Service) (answer, error) {
	if q.Calendar != nil {
		began := time.Now()
		calendar, err := svc.Calendar(ctx, *q.Calendar)
		if err != nil {
			return answer{}, err
		}
		return answer{[]int64{int64(calendar.Streak)}, time.Since(began)}, nil
	}
	analyses := service.Analyses()
	request := analyses[slices.IndexFunc(analyses, func(a service.Analysis) bool { return a.Name == q.Analysis })].New()
	if err := service.Bind(request, q.Params); err != nil {
		return answer{}, err
	}
	began := time.Now()
	result, err := svc.Run(ctx, request)
	if err != nil {
		return answer{}, fmt.Errorf("%s: %w", q.Analysis, err)
	}
	got := answer{Took: time.Since(began)}
	for _, count := range countsOf(result) {
		got.Numbers = append(got.Numbers, *cmp.Or(count, new(int64(unknown))))
	}
	return got, nil
}

// unknown stands for a count that is missing or future. No baseline agrees with it.
const unknown = -1

// figureOf is the cents of a number's metric if it has one, and else its users.
func figureOf(n service.Number) *int64 {
	if n.Value.IsZero() {
		return n.Count
	}
	return centsOf(n.Value)
}

// centsOf is nil for a value that is not known, or is no whole number of cents.
func centsOf(v service.Value) *int64 {
	if cents := v.Rat(); cents != nil && cents.Mul(cents, big.NewRat(100, 1)).IsInt() {
		return new(cents.Num().Int64())
	}
	return nil
}

func countsOf(result service.Result) (counts []*int64) {
	switch r := result.(type) {
	case *service.CountResult:
		counts = append(counts, r.Count)
	case *service.MetricResult:
		counts = append(counts, centsOf(r.Value))
	case *service.TrendResult:
		value := func(series service.Series) string { return *cmp.Or(series.Value, new("")) }
		slices.SortFunc(r.Series, func(a, b service.Series) int { return cmp.Compare(value(a), value(b)) })
		for _, series := range r.Series {
			for _, point := range series.Points {
				counts = append(counts, figureOf(point.Number))
			}
		}
	case *service.RetentionResult:
		first := 1 // everyone is there at offset 0, but not everyone pays
		if r.Metric != "" {
			first = 0
		}
		for i, cohort := range r.Cohorts {
			for _, cell := range cohort.Cells[first:min(len(cohort.Cells), len(r.Cohorts)-i)] {
				counts = append(counts, figureOf(cell.Number))
			}
		}
	case *service.BreakdownResult:
		value := func(row service.BreakdownRow) string { return *cmp.Or(row.Values[0], new("")) }
		slices.SortFunc(r.Rows, func(a, b service.BreakdownRow) int { return cmp.Compare(value(a), value(b)) })
		for _, row := range r.Rows {
			counts = append(counts, figureOf(row.Number))
		}
	case *service.LifecycleResult:
		for _, p := range r.Points {
			counts = append(counts, p.New, p.Returning, p.Resurrected, p.Dormant)
		}
	case *service.Distribution:
		for _, bucket := range r.Buckets {
			counts = append(counts, bucket.Count)
		}
	case *service.ExperimentResult:
		counts = armCounts(r)
	case *service.FunnelResult:
		for _, step := range r.Steps {
			counts = append(counts, step.Count)
		}
	case *service.DriversResult:
		counts = driversCounts(r)
	case *service.UserResult:
		counts = append(counts, new(int64(len(r.Dimensions))))
		for _, event := range r.Events {
			for _, day := range event.Days {
				counts = append(counts, new(int64(day)))
			}
		}
	case *service.MemoryResult:
		counts = append(counts, &r.Keys)
	default:
		counts = append(counts, new(int64(len(result.Table().Rows))))
	}
	return counts
}
