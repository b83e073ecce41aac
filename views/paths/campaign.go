package paths

// NewCampaign is the form that divides an audience, whose query is in the parameters. A campaign's page is that of either tag.
const NewCampaign = Data + "/campaign"

// Experiment is the page that compares the tags of a campaign.
const Experiment = "/experiment"
