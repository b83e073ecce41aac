// Package layout owns what stands around every page: the frame with its sidebar,
// the links that pages share, and the pages that confirm, fail or have nothing to show.
//
// Like every view, it takes a struct of what it shows and does no I/O.
package layout

import (
	"time"

	"github.com/a-h/templ"

	"rollcall/service/account"
)

// Frame is what stands around every page.
type Frame struct {
	Links
	Demo bool
	// Actor is who looks at the page.
	Actor account.Actor
	// Logins is false where everyone is an admin.
	Logins bool
	// Sections is every entry of the sidebar, in order. The actor sees those that they may open.
	Sections []Section
	// Needs is the permission of each page, by its path.
	Needs map[string]account.Permission
	// Now is in the store's zone. It is zero when the store cannot be asked.
	Now time.Time
	// Done says what the form that led here has changed.
	Done string
	// AsOf is when the answer's attached keys were read. It is nil if the answer used none.
	AsOf *time.Time
	// Here is the page's own path and query, to which refreshing the attached keys returns.
	Here string
	// Actions stand beside the title.
	Actions templ.Component
	// Offer is the starter dashboard, on a page that offers it.
	Offer *Offer
	// empty says that the page has no data to show, so that the sidebar opens on the ways to bring some in.
	empty bool
}

// May reports whether the actor has a permission, so that a page offers only what will work.
func (f Frame) May(p account.Permission) bool { return f.Actor.Role.May(p) }

// CanOpen reports whether the server has a page, and would show it to the actor.
func (f Frame) CanOpen(path string) bool { return f.May(f.Needs[path]) }
