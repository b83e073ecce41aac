package data

import (
	"rollcall/upload"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var importSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Import,
	Title: "Import",
	Lead:  "Bring in events, tags and dimensions from a file.",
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

var stageNames = map[upload.Stage]string{
	upload.Ready: "Not imported yet", upload.Queued: "Waiting for another import", upload.Reading: "Reading", upload.Writing: "Writing",
	upload.Done: "Imported", upload.Failed: "Failed", upload.Cancelled: "Cancelled",
}
