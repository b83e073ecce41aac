package service

import (
	"context"

	"rollcall/service/internal/analysis"
	"rollcall/service/period"
)

// DriversRequest asks which events go with coming back.
type DriversRequest = analysis.DriversRequest

// DriversResult ranks events by how the retention of those who did them differs from that of the rest.
type DriversResult = analysis.DriversResult

// Driver is one event or query, by which a cohort is divided in two.
type Driver = analysis.Driver

// Retained is some users, and those of them who came back.
type Retained = analysis.Retained

// DriverVerdict is what can be said of a driver's difference.
type DriverVerdict = analysis.DriverVerdict

// The values of DriverVerdict.
const (
	DriverHigher  = analysis.DriverHigher
	DriverLower   = analysis.DriverLower
	DriverUnclear = analysis.DriverUnclear
	DriverTooFew  = analysis.DriverTooFew
	DriverUnknown = analysis.DriverUnknown
)

// DriversCauseNote is among the notes of every DriversResult.
const DriversCauseNote = analysis.DriversCauseNote

// UsualDriversOffset is the offset that is measured unless a request says otherwise: day 7, week 1 or month 1.
func UsualDriversOffset(unit period.Unit) int { return analysis.UsualDriversOffset(unit) }

// Drivers sets, for each event, the retention of the users who did it before the measured period against that of the rest.
func (s *Service) Drivers(ctx context.Context, request DriversRequest) (*DriversResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Drivers)
}
