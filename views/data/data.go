package data

import (
	"rollcall/service"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var dataSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Data,
	Title: message.Sense("page", "Data"),
	Lead:  message.New("The events, tags and dimensions, and how long each is kept."),
	Glyph: ui.LayersGlyph,
}

// DataPage is a page of the list of names.
type DataPage struct {
	layout.Form
	Asked  service.InventoryRequest
	Result *service.InventoryResult
	// Seen is the fields that are not kept. Opened is the event, or "" for the traits, whose fields are shown at once.
	Seen   []intake.SeenField
	Opened *string
}

// OpenedParam gives Opened.
const OpenedParam = "fields-of"

// IsStart reports whether this is the first page of all names.
func (p *DataPage) IsStart() bool { return !p.filtered() && p.Asked.After == "" }

var kindChoices = []ui.Option{
	{Value: "", Label: message.New("All kinds")},
	{Value: string(service.EventKind), Label: message.New("Events")},
	{Value: string(service.TagKind), Label: message.New("Tags")},
	{Value: string(service.DimensionKind), Label: message.New("Dimensions")},
}

func (p *DataPage) filtered() bool { return p.Asked.Match != "" || p.Asked.Kind != "" }

func (p *DataPage) pageAfterURL(name string) string {
	request := p.Asked
	request.After = name
	return p.Ask(paths.Data, &request)
}

// downloadURL holds the names of every page.
func (p *DataPage) downloadURL() string {
	request := p.Asked
	request.After = ""
	return p.CSVURL("inventory", &request)
}
