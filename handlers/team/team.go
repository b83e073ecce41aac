// Package team finds out who makes a request, and answers the pages for logging in,
// for people and API tokens, and for the activity log.
package team

import (
	"rollcall/handlers/pages"
)

// Handlers holds the handlers of these pages.
type Handlers struct {
	*pages.Site
}
