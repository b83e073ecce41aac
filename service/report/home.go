package report

import (
	"context"
	"errors"

	"rollcall/service"
)

// HomeQuestions returns what the tiles of the home page ask, for Service.StayReady. It has none unless a dashboard is the
// home page, and leaves out a report that can no longer be read.
func (r *Reports) HomeQuestions(ctx context.Context) ([]service.Request, error) {
	id, err := r.HomePage(ctx)
	if id == "" {
		return nil, err
	}
	_, reports, err := r.Dashboard(ctx, id)
	if errors.Is(err, errNoDashboard) {
		return nil, nil
	}
	var questions []service.Request
	for _, report := range reports {
		if request, err := report.Request(); err == nil {
			questions = append(questions, request)
		}
	}
	return questions, err
}
