package act

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/query"
)

// StartCampaign divides an audience into a treated tag and a held-out one. It needs [account.Edit].
func (a *Acts) StartCampaign(ctx context.Context, by account.Actor, request service.CampaignRequest) (*service.Campaign, error) {
	if err := by.Need(account.Edit); err != nil {
		return nil, err
	}
	c, started, err := a.service.StartCampaign(ctx, request)
	if !started {
		return c, err
	}
	what := message.New("campaigns: started %s, with %s held out of %s", query.Quote(c.Name), c.Holdout.Weight.String(), request.Query)
	if request.Where != "" {
		what = message.New("campaigns: started %s, with %s held out of %s, among %s", query.Quote(c.Name), c.Holdout.Weight.String(), request.Query, request.Where)
	}
	return c, a.logChange(ctx, by, account.Changed, what)
}
