package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/views/paths"
)

type startedCampaign struct {
	service.Campaign
	// Experiment is the address of the page that compares the two tags.
	Experiment string `json:"experiment"`
}

func (a *API) startCampaign(ctx context.Context, request service.CampaignRequest) (startedCampaign, error) {
	campaign, err := a.Acts.Once(idempotencyKey(ctx)).StartCampaign(ctx, handlers.ActorOf(ctx), request)
	if err != nil {
		return startedCampaign{}, err
	}
	return startedCampaign{*campaign, handlers.SiteURL(ctx) + paths.Experiment + "?" + campaign.ExperimentParams().Encode()}, nil
}
