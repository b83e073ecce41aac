package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/report"
)

// maxAnnotationBody is many times the longest text, even with every byte escaped.
const maxAnnotationBody = 8_000

func (a *API) annotation(ctx context.Context, saved savedID) (report.Annotation, error) {
	return a.Reports.Annotation(ctx, saved.ID)
}

func (a *API) annotate(ctx context.Context, typed report.Annotating) (report.Annotation, error) {
	saved, _, err := a.Acts.Annotate(ctx, handlers.ActorOf(ctx), typed)
	return saved, err
}

type annotationUpdate struct {
	replacement
	report.Annotating
}

func (a *API) updateAnnotation(ctx context.Context, u annotationUpdate) (report.Annotation, error) {
	if err := u.check(); err != nil {
		return report.Annotation{}, err
	}
	return a.Acts.UpdateAnnotation(ctx, handlers.ActorOf(ctx), u.ID, u.Version, u.Annotating)
}

func (a *API) deleteAnnotation(ctx context.Context, saved savedID) error {
	_, err := a.Acts.DeleteAnnotation(ctx, handlers.ActorOf(ctx), saved.ID)
	return err
}
