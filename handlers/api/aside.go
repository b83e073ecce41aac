package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/intake"
)

type seenFieldList struct {
	Fields []intake.SeenField `json:"fields"`
}

func (a *API) seenFields(ctx context.Context, _ struct{}) (seenFieldList, error) {
	fields, err := a.Intake.SeenFields(ctx)
	return seenFieldList{fields}, err
}

type asideList struct {
	Sources []intake.Aside `json:"sources"`
}

func (a *API) aside(ctx context.Context, _ struct{}) (asideList, error) {
	lists, err := a.Intake.Aside(ctx)
	return asideList{lists}, err
}

func (a *API) clearAside(ctx context.Context, source intake.Origin) error {
	_, err := a.Acts.ClearAside(ctx, handlers.ActorOf(ctx), source)
	return err
}
