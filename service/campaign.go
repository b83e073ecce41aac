package service

import (
	"context"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/write"
)

// CampaignRequest divides the users who match a query now into those who get a campaign, and a random share who do not.
type CampaignRequest = write.CampaignRequest

// UsualHoldout is the share of a campaign's audience that is held out, unless the request says otherwise.
const UsualHoldout = write.UsualHoldout

// Campaign is an audience that was divided at random into two tags, such as spring:holdout-10 and spring:treated-90.
type Campaign = analysis.Campaign

// CampaignArm is one tag of a campaign, with the number of its users.
type CampaignArm = analysis.CampaignArm

// StartCampaign reads an audience once, and makes a tag of those of it who are in a sample() and one of the rest. If it
// fails it leaves neither, and one that was killed is begun afresh by repeating it. started is false if it only repeats
// an earlier call under [Service.Once].
func (s *Service) StartCampaign(ctx context.Context, request CampaignRequest) (campaign *Campaign, started bool, err error) {
	return s.writes.StartCampaign(ctx, request)
}

// CampaignNamedBy gives the name, tags and weights of a campaign from the name of either tag alone, or nil for any other name.
func CampaignNamedBy(tag string) *Campaign { return analysis.CampaignNamedBy(tag) }

// CampaignOf returns the campaign that a tag belongs to, or nil if there is none with both its tags.
func (s *Service) CampaignOf(ctx context.Context, tag string) (*Campaign, error) {
	return s.analyses.CampaignOf(ctx, tag)
}
