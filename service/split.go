package service

import "rollcall/service/internal/analysis"

// NoValue is the value of a request's Only that chooses those who have none.
const NoValue = analysis.NoValue
