package service

import "rollcall/service/period"

// RetentionRequest asks how many users of each cohort come back.
type RetentionRequest struct {
	Start   string `form:"start,omitempty" placeholder:"QUERY" help:"Who joins a cohort, such as register or 'first(signin)'."`
	Return  string `form:"return,omitempty" placeholder:"QUERY" help:"What counts as coming back (default: start, without its first())."`
	Unit    string `form:"unit,omitempty" placeholder:"UNIT" help:"day (default), week or month."`
	Periods string `form:"periods,omitempty" placeholder:"N" help:"The last offset (default: 30 days, 12 weeks or 12 months)."`
	Mode    string `form:"mode,omitempty" placeholder:"MODE" help:"Who counts at an offset: on (default)."`
	Scope
}

// RetentionResult is a table of cohorts and their mean.
type RetentionResult struct {
	// Start and Return are the queries that were used.
	Start  string      `json:"start"`
	Return string      `json:"return"`
	Unit   period.Unit `json:"unit"`
	RetentionTable
	Outcome
}

// RetentionTable is a cohort for each period of the range, oldest first.
type RetentionTable struct {
	Cohorts []Cohort   `json:"cohorts"`
	Mean    []MeanCell `json:"mean"`
}

// Cohort is the users who started in one period.
type Cohort struct {
	Period string          `json:"period"`
	Size   *int64          `json:"size"`
	State  State           `json:"state"`
	Cells  []RetentionCell `json:"cells"`
	// Who asks for the users of the cohort.
	Who CountRequest `json:"-"`
}

// RetentionCell is the users of a cohort who came back Offset periods later.
type RetentionCell struct {
	Offset int `json:"offset"`
	Number
	Rate *float64 `json:"rate"`
}

// MeanCell pools the complete cells of one offset: Count returned of Size.
type MeanCell struct {
	Offset int      `json:"offset"`
	Rate   *float64 `json:"rate"`
	Count  int64    `json:"count"`
	Size   int64    `json:"size"`
}
