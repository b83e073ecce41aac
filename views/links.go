// Package views holds the dashboard's pages. Each takes a struct of what it
// shows, and does no I/O.
package views

import (
	"rollcall/service"
	"rollcall/views/paths"
)

// Links builds every URL that a page or a redirect holds.
type Links struct {
	paths.Base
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

// Ask is the page that answers a request.
func (l Links) Ask(path string, request service.Request) string {
	return l.To(path, service.Params(request))
}

func (l Links) audience(who service.CountRequest) string { return l.Ask(paths.Audience, &who) }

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
	return l.Ask(paths.Members, &service.MembersRequest{Query: who.Query, Scope: who.Scope})
}

func (l Links) csv(analysis string, request service.Request) string {
	params := service.Params(request)
	params.Set("format", "csv")
	return l.To(paths.API+"/"+analysis, params)
}

func (l Links) asset(name string) string {
	return l.To(paths.Asset(name), nil)
}
