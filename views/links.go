// Package views holds the dashboard's pages. Each takes a struct of what it
// shows, and does no I/O.
package views

import (
	"net/url"

	"rollcall/service"
	"rollcall/static"
)

// The paths of the pages, of the API and of the assets.
const (
	OverviewPath   = "/"
	RetentionPath  = "/retention"
	AudiencePath   = "/audience"
	TrendPath      = "/trend"
	BreakdownPath  = "/breakdown"
	FunnelPath     = "/funnel"
	LifecyclePath  = "/lifecycle"
	StickinessPath = "/stickiness"
	StreaksPath    = "/streaks"
	OverlapPath    = "/overlap"
	AudiencesPath  = "/audiences"
	MembersPath    = "/members"
	UserPath       = "/user"
	MemoryPath     = "/memory"
	APIPagePath    = "/api"
	APIPath        = "/api/v1"
	AssetPath      = "/static"
)

// Links builds every URL that a page or a redirect holds.
type Links struct {
	// Base is the path under which the dashboard is reached, with no slash at its end.
	Base string
	// TotalsOnly leaves out the links to lists of ids.
	TotalsOnly bool
	// Nowhere draws an answer for a visitor: no number is a link, and the notes and
	// the cause of a failure, which may have names that the report does not, are left out.
	Nowhere bool
	// tile begins the ids in one tile of a dashboard.
	tile string
}

// unique makes an element's id differ from that in another tile.
func (l Links) unique(id string) string { return l.tile + id }

// hint is words about following a link, which are dropped where there is none.
func (l Links) hint(words string) string {
	if l.Nowhere {
		return ""
	}
	return words
}

// To is a path with parameters, which may be nil.
func (l Links) To(path string, params url.Values) string {
	if len(params) == 0 {
		return l.Base + path
	}
	return l.Base + path + "?" + params.Encode()
}

// Ask is the page that answers a request.
func (l Links) Ask(path string, request service.Request) string {
	return l.To(path, service.Params(request))
}

func (l Links) audience(who service.CountRequest) string { return l.Ask(AudiencePath, &who) }

// who leads to the users behind a number. A number that is not known leads nowhere.
func (l Links) who(n service.Number) string {
	if n.Count == nil || l.Nowhere {
		return ""
	}
	return l.audience(n.Who)
}

// members lists the users whom a request counts.
func (l Links) members(who service.CountRequest) string {
	if l.TotalsOnly {
		return ""
	}
	return l.Ask(MembersPath, &service.MembersRequest{Query: who.Query, Scope: who.Scope})
}

func (l Links) csv(analysis string, request service.Request) string {
	params := service.Params(request)
	params.Set("format", "csv")
	return l.To(APIPath+"/"+analysis, params)
}

func (l Links) asset(name string) string {
	return l.To(AssetPath+"/"+static.Version()+"/"+name, nil)
}
