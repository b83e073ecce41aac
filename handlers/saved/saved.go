// Package saved answers the pages of reports, dashboards and share links, and the visitors who open a link.
package saved

import (
	"rollcall/handlers/pages"
)

// Handlers holds the handlers of these pages.
type Handlers struct {
	*pages.Site
}
