// Package analysis answers the pages that ask a question about users, and those of saved audiences.
package analysis

import "rollcall/handlers/pages"

// Handlers holds the handlers of these pages.
type Handlers struct {
	*pages.Site
}
