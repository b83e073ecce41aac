package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

func (a *API) audiences(ctx context.Context, _ struct{}) (*service.AudienceList, error) {
	return a.Service.Audiences(ctx)
}

// audienceDefinition is a service.Audience whose description may be left out.
type audienceDefinition struct {
	Name        string `json:"name"`
	Query       string `json:"query"`
	Description string `json:"description,omitempty"`
}

func (a *API) saveAudience(ctx context.Context, audience audienceDefinition) error {
	return a.Service.SaveAudience(ctx, service.Audience(audience))
}

type audienceName struct {
	Name string `form:"name"`
}

func (a *API) deleteAudience(ctx context.Context, audience audienceName) error {
	if audience.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to delete")
	}
	return a.Acts.DeleteAudience(ctx, handlers.ActorOf(ctx), audience.Name)
}
