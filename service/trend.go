package service

import "rollcall/service/period"

// TrendRequest asks for the users of each period in a range.
type TrendRequest struct {
	Queries []string `form:"q,omitempty" arg:"" name:"q" sep:"none" help:"Who to count; each query is a series."`
	Unit    string   `form:"unit,omitempty" placeholder:"UNIT" help:"hour, day (default), week or month."`
	Scope
}

// TrendResult is one series for each query.
type TrendResult struct {
	Unit   period.Unit `json:"unit"`
	Series []Series    `json:"series"`
	Outcome
}

// Series is the points of one query, oldest first.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
}

// Point is the users of one period.
type Point struct {
	// Period is 2026-12-01T09, 2026-12-01, 2026-W49 or 2026-12.
	Period string `json:"period"`
	// Days is the days that the period covers.
	Days period.Range `json:"-"`
	Number
}
