package service

import "rollcall/service/internal/analysis"

// Comparison says which earlier days a result is set against.
type Comparison = analysis.Comparison

// Baseline is a way to find the earlier days of a comparison.
type Baseline = analysis.Baseline

// The baselines. All but the last are also values of a request's Compare, which for that one is the day itself.
const (
	PreviousPeriod = analysis.PreviousPeriod
	WeekBefore     = analysis.WeekBefore
	YearBefore     = analysis.YearBefore
	FromDay        = analysis.FromDay
)

// NotCompared is the value of a request's Compare that asks for no earlier days.
const NotCompared = analysis.NotCompared
