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

// Unlike is a reason not to set one number against another.
type Unlike = analysis.Unlike

// The reasons why a Headline has no change.
const (
	UnlikeTimeless   = analysis.UnlikeTimeless   // the query is the same in every period
	UnlikeUnfinished = analysis.UnlikeUnfinished // a day is not over
	UnlikeAfterData  = analysis.UnlikeAfterData  // a day is over, but not imported yet
	UnlikeIncomplete = analysis.UnlikeIncomplete // some of the data has expired, is lost or is being imported
	UnlikeBeforeData = analysis.UnlikeBeforeData // the earlier days begin before the data does
	UnlikeLengths    = analysis.UnlikeLengths    // the earlier month is too short
)
