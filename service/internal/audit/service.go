// Package audit says what keys cost in memory and what to do about it. It runs the scans of package
// keyscan, shares each among those who ask, and turns what they find into results and advice.
package audit

import (
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/keyscan"
)

// Service audits one store and its source.
type Service struct {
	*backend.Backend
	Analyses *analysis.Service
	auditor  keyscan.Auditor
	settings CommandSettings
	scans    *scans
}

// CommandSettings is what the commands that findings advise must be given to reach the same store.
type CommandSettings struct {
	// Prefix and Timezone are empty where this process was not given them either.
	Prefix, Timezone string
	// DataDir is nil unless this process runs the store's server. It is then that server's folder, or "" for the default.
	DataDir *string
}

// New returns a service that has run no audit yet.
func New(analyses *analysis.Service, settings CommandSettings) *Service {
	s := &Service{
		Backend: analyses.Backend, Analyses: analyses, settings: settings,
		auditor: keyscan.Auditor{Sets: analyses.Store, Store: analyses.Conn},
		scans:   &scans{running: map[string]*scan{}, finished: map[string]*scan{}},
	}
	if s.SeparateSource() {
		s.auditor.Source = s.Source.Whole()
	}
	return s
}
