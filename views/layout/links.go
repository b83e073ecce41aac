package layout

import (
	"net/url"
	"strconv"

	"rollcall/service"
	"rollcall/views/paths"
)

// Links builds every URL that a page or a redirect holds.
type Links struct {
	paths.Base
	// TotalsOnly leaves out the links to lists of ids.
	TotalsOnly bool
	// Unlinked draws an answer for a visitor: no number is a link, and the notes and
	// the cause of a failure, which may have names that the report does not, are left out.
	Unlinked bool
	// tile begins the ids in one tile of a dashboard.
	tile string
}

// UniqueID makes an element's id differ from that in another tile.
func (l Links) UniqueID(id string) string { return l.tile + id }

// LinkHint is words about following a link, which are dropped where there is none.
func (l Links) LinkHint(words string) string {
	if l.Unlinked {
		return ""
	}
	return words
}

// Ask is the page that answers a request.
func (l Links) Ask(path string, request service.Request) string {
	return l.To(path, service.Params(request))
}

func (l Links) AudienceURL(who service.CountRequest) string { return l.Ask(paths.Audience, &who) }

// UsersURL leads to the users behind a number. A number that is not known leads nowhere.
func (l Links) UsersURL(n service.Number) string {
	if n.Count == nil || l.Unlinked {
		return ""
	}
	return l.AudienceURL(n.Who)
}

// MembersURL lists the users whom a request counts.
func (l Links) MembersURL(who service.CountRequest) string {
	if l.TotalsOnly {
		return ""
	}
	return l.Ask(paths.Members, &service.MembersRequest{Query: who.Query, Scope: who.Scope})
}

func (l Links) CSVURL(analysis string, request service.Request) string {
	params := service.Params(request)
	params.Set("format", "csv")
	return l.To(paths.API+"/"+analysis, params)
}

func (l Links) AssetURL(name string) string {
	return l.To(paths.Asset(name), nil)
}

// NameURL is a page about one name.
func (l Links) NameURL(path, name string) string { return l.To(path, url.Values{"name": {name}}) }

func (l Links) EraseURL(id string) string { return l.To(paths.Erase, url.Values{"id": {id}}) }

// ReportURL leads to a report's page.
func (l Links) ReportURL(id string) string {
	if l.Unlinked {
		return ""
	}
	return l.To(paths.Report(id), nil)
}

func (l Links) InTile(i int) Links {
	l.tile = "tile-" + strconv.Itoa(i+1) + "-"
	return l
}

// IsTile reports whether these links are those of a tile on a dashboard.
func (l Links) IsTile() bool { return l.tile != "" }
