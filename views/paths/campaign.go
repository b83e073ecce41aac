package paths

// NewCampaign is the form that divides an audience, whose query is in the parameters. A campaign's page is that of either tag.
const NewCampaign = Data + "/campaign"
