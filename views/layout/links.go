package layout

import (
	"net/url"
	"slices"
	"strconv"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/paths"
)

// Links builds the URLs that many pages hold, and leaves out those that the reader could not follow.
type Links struct {
	paths.Base
	// TotalsOnly leaves out the links to lists of ids.
	TotalsOnly bool
	// Unlinked is for a shared or frozen answer: no number is a link. The notes and the cause
	// of a failure are left out too, since they may hold names that the report does not show.
	Unlinked bool
	// OtherLanguages leads to the same page in each language but the reader's.
	OtherLanguages []LanguageLink
	// tile is the prefix of the elements' ids in one tile of a dashboard.
	tile string
}

// UniqueID makes an element's id differ from the same element's in another tile of a dashboard.
func (l Links) UniqueID(id string) string { return l.tile + id }

// LinkHint returns words that invite the reader to follow a link, or none where the answer has no links.
func (l Links) LinkHint(words message.Message) message.Message {
	if l.Unlinked {
		return message.Message{}
	}
	return words
}

// Ask is the URL of the page at path, with a request as its parameters.
func (l Links) Ask(path string, request service.Request) string {
	return l.To(path, service.Params(request))
}

// AudienceURL is the page that counts the users of a request, and offers to narrow them.
func (l Links) AudienceURL(who service.CountRequest) string { return l.Ask(paths.Audience, &who) }

// UsersURL leads to the users behind a number. It is "" for a number that is not known, or whose query the reader may not ask.
func (l Links) UsersURL(n service.Number) string {
	if known := n.Count != nil || n.Value.Known() && n.Who.Query != ""; !known || l.Unlinked || l.TotalsOnly && (n.Who.Query == "" || asksAboutIDs(n.Who.Query) || asksAboutIDs(n.Who.Where)) {
		return ""
	}
	return l.AudienceURL(n.Who)
}

// MayAsk reports whether the reader may ask a question themselves. A saved report can have "id in" or sample(), which a reader
// of totals may not use.
func (l Links) MayAsk(params url.Values) bool {
	for _, values := range params {
		if l.TotalsOnly && slices.ContainsFunc(values, asksAboutIDs) {
			return false
		}
	}
	return true
}

func asksAboutIDs(text string) (found bool) {
	parsed, _ := query.Parse(text) // nil if it is no query
	found = query.SinglesOut(parsed)
	metric, _ := query.ParseMetric(text)
	query.WalkMetric(metric, func(m query.Metric) bool {
		if users, ok := m.(query.Users); ok {
			found = found || query.SinglesOut(users.X)
		}
		return !found
	})
	return found
}

// MembersURL lists the users whom a request counts. It is "" for a reader who may not see ids.
func (l Links) MembersURL(who service.CountRequest) string {
	if l.TotalsOnly {
		return ""
	}
	return l.Ask(paths.Members, &service.MembersRequest{Query: who.Query, Scope: who.Scope})
}

// CSVURL downloads the answer to a request from the API.
func (l Links) CSVURL(analysis string, request service.Request) string {
	params := service.Params(request)
	params.Set("format", "csv")
	return l.To(paths.API+"/"+analysis, params)
}

// AssetURL is the URL of a static file.
func (l Links) AssetURL(name string) string {
	return l.To(paths.Asset(name), nil)
}

// NameURL is the page at path for one named thing, such as an event, an audience or a person.
func (l Links) NameURL(path, name string) string { return l.To(path, url.Values{"name": {name}}) }

// EraseURL is the page that asks whether to erase a user.
func (l Links) EraseURL(id string) string { return l.To(paths.Erase, url.Values{"id": {id}}) }

// ReportURL is the page of a report, or "" where the answer has no links.
func (l Links) ReportURL(id string) string {
	if l.Unlinked {
		return ""
	}
	return l.To(paths.Report(id), nil)
}

// InTile returns the links for one tile of a dashboard. Tiles are counted from 0.
func (l Links) InTile(i int) Links {
	l.tile = "tile-" + strconv.Itoa(i+1) + "-"
	return l
}

// IsTile reports whether these links are those of a tile on a dashboard.
func (l Links) IsTile() bool { return l.tile != "" }
