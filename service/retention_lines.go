package service

import "rollcall/service/internal/analysis"

// LinesView is the RetentionView that is drawn as a line for each column, by the cohorts' dates.
const LinesView = analysis.LinesView

// RetentionShift sets the later half of the cohorts that are complete in one column against as many before them.
type RetentionShift = analysis.RetentionShift

// PooledCohorts is the complete cells, in one column, of the cohorts of some days.
type PooledCohorts = analysis.PooledCohorts
