package paths

// Home shows the dashboard that was chosen as the home page, or else the overview.
const Home = "/"

// The pages of the analyses to which other pages link. An analysis needs no constant
// here: its page is at "/" and its name, unless its view gives another path.
const (
	Overview      = "/overview"
	Retention     = "/retention"
	LifetimeValue = "/lifetime-value"
	Audience      = "/audience"
	Metric        = "/metric"
	Trend         = "/trend"
	Breakdown     = "/breakdown"
	Overlap       = "/overlap"
	Drivers       = "/drivers"
	Experiment    = "/experiment"
	Members       = "/members"
	User          = "/user"
)

// The list of saved audiences, and its forms. The audience's name is a parameter.
const (
	Audiences      = "/audiences"
	NewAudience    = Audiences + "/new"
	EditAudience   = Audiences + "/edit"
	RenameAudience = Audiences + "/rename"
	DeleteAudience = Audiences + "/delete"
)

// The same for saved formulas.
const (
	Formulas      = "/formulas"
	NewFormula    = Formulas + "/new"
	EditFormula   = Formulas + "/edit"
	RenameFormula = Formulas + "/rename"
	DeleteFormula = Formulas + "/delete"
)
