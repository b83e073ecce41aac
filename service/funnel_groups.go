package service

import "rollcall/service/internal/analysis"

// FunnelGroup is the funnel of the users with one value, or with none if that is nil.
type FunnelGroup = analysis.FunnelGroup
