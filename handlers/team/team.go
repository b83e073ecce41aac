// Package team finds out who makes a request, and answers the pages for logging in,
// for people and API tokens, and for the activity log.
package team

import (
	"log/slog"

	"rollcall/handlers/pages"
)

// Handlers holds the handlers of these pages.
type Handlers struct {
	*pages.Site
	WaysIn WaysIn
	// Log gets the causes of failed sign-ons, which strangers are not shown.
	Log *slog.Logger
}
