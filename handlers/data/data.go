// Package data answers the pages that bring data in and manage it: the list of names,
// tags, importing, attached keys, the memory audit and the page about the API.
package data

import (
	"rollcall/handlers/pages"
	"rollcall/upload"
)

// Handlers holds the handlers of these pages.
type Handlers struct {
	*pages.Site
	// Uploads holds the files that wait for their import.
	Uploads *upload.Store
}
