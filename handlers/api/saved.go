package api

import "rollcall/service/fault"

// This file has what the routes of all saved things share: reports, dashboards, annotations, channels, alerts and so on.

// savedID names something that is saved, such as a report, in a path.
type savedID struct {
	ID string `path:"id" form:"-"`
}

// replacement names what a PUT replaces, and the version that the client last saw.
type replacement struct {
	ID      string `path:"id" json:"-"`
	Version int    `json:"version"`
}

func (r replacement) check() error {
	if r.Version < 1 {
		return fault.Invalid("version", "version is needed: the one that GET gave, so that nobody's change is overwritten unseen")
	}
	return nil
}
