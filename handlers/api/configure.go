package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

// nameConfiguration is a name and its service.NameSettings. What is left out stays as it is.
type nameConfiguration struct {
	Name        string   `json:"name"`
	Description *string  `json:"description,omitempty"`
	Keep        *string  `json:"keep,omitempty"`
	Hourly      *bool    `json:"hourly,omitempty"`
	Times       *bool    `json:"times,omitempty"`
	Amounts     []string `json:"amounts,omitempty"`
	Properties  []string `json:"properties,omitempty"`
	Dimension   bool     `json:"dimension,omitempty"`
	Confirm     bool     `json:"confirm,omitempty"`
}

func (a *API) configure(ctx context.Context, body nameConfiguration) error {
	if body.Name == "" {
		return fault.Invalid("name", "name is needed: the event, tag or dimension to configure")
	}
	name, err := a.Service.TypedName(ctx, body.Name)
	if err != nil {
		return err
	}
	return a.Acts.Configure(ctx, handlers.ActorOf(ctx), name, service.NameSettings{
		Description: body.Description, Keep: body.Keep, Hourly: body.Hourly, Confirm: body.Confirm, Dimension: body.Dimension,
		Times: body.Times, Amounts: new(service.NameList(body.Amounts)), Properties: new(service.NameList(body.Properties)),
	})
}
