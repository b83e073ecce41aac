package cli

import (
	"context"
	"strings"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/message"
)

type campaignCommand struct {
	Name    string        `arg:"" help:"The campaign, with which the names of its two tags begin."`
	Query   string        `arg:"" help:"Its audience."`
	Holdout string        `placeholder:"SHARE" help:"The share that gets nothing, to compare with. Default: 10%."`
	Salt    string        `placeholder:"WORD" help:"The salt of the sample() that is held out. Default: the name."`
	Keep    string        `placeholder:"LIFETIME" help:"The lifetime of the tags, such as 90d. Default: forever."`
	Partial bool          `help:"Go on even if days of the query have expired or been lost."`
	Scope   service.Scope `embed:""`
}

func (c *campaignCommand) Run(ctx context.Context, a *app) error {
	request := service.CampaignRequest{
		Name: c.Name, Query: c.Query, From: c.Scope.From, To: c.Scope.To, Where: c.Scope.Where,
		Holdout: c.Holdout, Salt: c.Salt, Keep: c.Keep, Partial: c.Partial,
	}
	return a.withParts(ctx, func(p parts) error {
		campaign, err := p.acts.StartCampaign(ctx, account.CommandLine, request)
		if err != nil {
			return pointAt(service.Params(new(request.Audience())), err)
		}
		return a.print(campaign, []message.Message{
			message.New("Nothing has been sent. This lists the users to send to: %s", "rollcall members "+shellName(campaign.Treated.Who.Query)+" --format txt"),
			message.New("This tells later whether it worked: %s", experimentCommand(campaign)),
		})
	})
}

func experimentCommand(campaign *service.Campaign) string {
	words, params := []string{"rollcall experiment"}, campaign.ExperimentParams()
	for _, flag := range []string{"arm", "weights", "from"} {
		for _, value := range params[flag] {
			words = append(words, "--"+flag+"="+shellName(value))
		}
	}
	return strings.Join(append(words, "--goal=EVENT"), " ")
}
