package service

import (
	"context"

	"rollcall/service/internal/analysis"
)

// ExperimentRequest asks whether some arms differ from a control.
type ExperimentRequest = analysis.ExperimentRequest

// ExperimentResult sets each arm against the control.
type ExperimentResult = analysis.ExperimentResult

// Arm is some users, and how they differ from the control.
type Arm = analysis.Arm

// ArmWhos asks for the users behind each count of an Arm.
type ArmWhos = analysis.ArmWhos

// Effect is how an arm differs from the control.
type Effect = analysis.Effect

// MeanEffect is the Effect on the metric, under names of its own.
type MeanEffect = analysis.MeanEffect

// ExperimentFindings is an experiment in words.
type ExperimentFindings = analysis.ExperimentFindings

// ArmVerdict is what can be said of an arm against the control.
type ArmVerdict = analysis.ArmVerdict

// The values of ArmVerdict.
const (
	ArmHigher       = analysis.ArmHigher
	ArmLower        = analysis.ArmLower
	ArmNoDifference = analysis.ArmNoDifference
	ArmTooEarly     = analysis.ArmTooEarly
)

// MaxArms is the most arms of an experiment.
const MaxArms = analysis.MaxArms

// UsualExperimentWindow is the days that a user counts for after an exposure, unless the request says otherwise.
const UsualExperimentWindow = analysis.UsualExperimentWindow

// Experiment tests whether the arms' users reach a goal more or less often than the control's, or have another mean of a metric.
func (s *Service) Experiment(ctx context.Context, request ExperimentRequest) (*ExperimentResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Experiment)
}
