package data

import (
	"rollcall/service/message"
	"rollcall/upload"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var importSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Import,
	Title: message.Sense("page", "Import"),
	Lead:  message.New("Bring in events, tags and dimensions from a file."),
	Glyph: ui.UploadGlyph,
}

// ImportPage asks for a file, and lists those that the server holds.
type ImportPage struct {
	layout.Form
	Uploads []upload.Upload
}

// uploadURL is the page of an upload, or one of its buttons.
func uploadURL(l layout.Links, u upload.Upload, button string) string {
	return l.To(paths.Upload(u.ID)+button, nil)
}

var stageNames = map[upload.Stage]message.Message{
	upload.Ready:     message.Sense("stage of an import", "Not imported yet"),
	upload.Queued:    message.Sense("stage of an import", "Waiting for another import"),
	upload.Reading:   message.Sense("stage of an import", "Reading"),
	upload.Writing:   message.Sense("stage of an import", "Writing"),
	upload.Done:      message.Sense("stage of an import", "Imported"),
	upload.Failed:    message.Sense("stage of an import", "Failed"),
	upload.Cancelled: message.Sense("stage of an import", "Cancelled"),
}
