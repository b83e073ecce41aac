package paths

// Home shows the dashboard that was chosen as the home page, or else the overview.
const Home = "/"

// The pages that answer questions.
const (
	Overview   = "/overview"
	Retention  = "/retention"
	Audience   = "/audience"
	Trend      = "/trend"
	Breakdown  = "/breakdown"
	Funnel     = "/funnel"
	Lifecycle  = "/lifecycle"
	Stickiness = "/stickiness"
	Streaks    = "/streaks"
	Overlap    = "/overlap"
	Members    = "/members"
	User       = "/user"
)

// The list of saved audiences, and its forms. The audience's name is a parameter.
const (
	Audiences      = "/audiences"
	NewAudience    = Audiences + "/new"
	EditAudience   = Audiences + "/edit"
	DeleteAudience = Audiences + "/delete"
)
