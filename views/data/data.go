package data

import (
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var dataSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Data,
	Title: "Data",
	Lead:  "The events, tags and dimensions, and how long each is kept.",
	Glyph: ui.LayersGlyph,
}

// DataPage is a page of the list of names.
type DataPage struct {
	layout.Form
	Asked  service.InventoryRequest
	Result *service.InventoryResult
}

var kindChoices = []ui.Option{
	{Value: "", Label: "All kinds"},
	{Value: string(service.EventKind), Label: "Events"},
	{Value: string(service.TagKind), Label: "Tags"},
	{Value: string(service.DimensionKind), Label: "Dimensions"},
}

func (p *DataPage) filtered() bool { return p.Asked.Match != "" || p.Asked.Kind != "" }

func (p *DataPage) after(name string) string {
	request := p.Asked
	request.After = name
	return p.Ask(paths.Data, &request)
}

// download holds the names of every page.
func (p *DataPage) download() string {
	request := p.Asked
	request.After = ""
	return p.CSVURL("inventory", &request)
}

// usersCaption says which users a name's number counts.
func usersCaption(h service.Holding) string {
	switch {
	case h.Kind == service.DimensionKind:
		return "with a value"
	case h.Last != nil:
		return "on " + ui.Day(*h.Last)
	}
	return ""
}

// extent is the days of an event or the values of a dimension, and the dates of those days.
func extent(h service.Holding) (amount, dates string) {
	switch {
	case h.Pattern != "" && h.Users.State == service.Missing && h.Days+h.Values == 0:
		return ui.Count(nil), "" // its keys cannot be read
	case h.Kind == service.DimensionKind:
		return message.Count(h.Values, "value").String(), ""
	case h.Kind == service.TagKind:
		return "", ""
	case h.Last == nil:
		return "No days", ""
	}
	return message.Count(h.Days, "day").String(), ui.Days(period.Range{From: *h.First, To: *h.Last})
}

// storedSize is a dash for a name that is only attached, whose keys take no room in the store.
func storedSize(h service.Holding) string {
	if h.Pattern != "" && h.Bytes == 0 {
		return ui.Bytes(nil)
	}
	return ui.Bytes(&h.Bytes)
}

// lifetime is how long a name is kept, and when a tag goes.
func lifetime(f layout.Frame, h service.Holding) (keep, deadline string) {
	keep = h.Keep
	if days, ok := strings.CutSuffix(keep, "d"); ok && days == "1" {
		keep = "1 day"
	} else if ok {
		keep = days + " days"
	}
	switch {
	case h.Pattern != "" && h.Bytes == 0:
		return "Not stored", ""
	case h.Expires == nil:
		return keep, ""
	case h.Expires.After(f.Now):
		return keep, "until " + h.Expires.Format("2 Jan 2006 15:04")
	}
	return keep, "expired " + h.Expires.Format("2 Jan 2006 15:04")
}
