package service

import "rollcall/service/period"

// Kind says what a name stands for.
type Kind string

// The kinds of name.
const (
	EventKind     Kind = "event"
	TagKind       Kind = "tag"
	DimensionKind Kind = "dimension"
)

// CatalogRequest asks for every name in the store.
type CatalogRequest struct{}

// CatalogResult is the names, sorted.
type CatalogResult struct {
	Names []Name `json:"names"`
	Outcome
}

// Name describes an event, a tag or a dimension.
type Name struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// First and Last are the oldest and newest day that an event still has.
	First *period.Day `json:"first"`
	Last  *period.Day `json:"last"`
	// Days counts the days that an event still has.
	Days int `json:"days"`
	// Hourly says that an event is also counted by the hour.
	Hourly bool `json:"hourly"`
	// Values counts the values of a dimension.
	Values int `json:"values"`
}
