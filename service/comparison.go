package service

import "rollcall/service/internal/analysis"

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
