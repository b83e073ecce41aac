package service

import "rollcall/service/period"

// OverviewRequest asks for the headline numbers of a query, and its users per day.
type OverviewRequest struct {
	Query string `form:"q,omitempty" arg:"" name:"q" help:"Who to count, usually an event."`
	Scope
}

// OverviewResult is the day, week and month that hold To, and a point for each day of the range.
type OverviewResult struct {
	Headlines []Headline `json:"headlines"`
	Points    []Point    `json:"points"`
	// Users counts each user of the whole range once.
	Users Number `json:"users"`
	Outcome
}

// Headline sets a day, week or month against the one before.
type Headline struct {
	Unit period.Unit `json:"unit"`
	// Current runs from the start of the period to To.
	Current Point `json:"current"`
	// Previous is the whole period before.
	Previous Point `json:"previous"`
	// Comparable is as many days of the period before as Current has.
	Comparable Point `json:"comparable"`
	// Change is Current over Comparable, less 1.
	Change *float64 `json:"change"`
}
