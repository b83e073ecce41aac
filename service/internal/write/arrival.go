package write

import (
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Arrivals is what the intake and the importer ask of a store. It is a type of its own so that its methods, and the types
// below, are not public names.
type Arrivals struct{ service *Service }

// ArrivalsOf returns the Arrivals of a store.
func ArrivalsOf(s *Service) Arrivals { return Arrivals{s} }

// Arrival is what one message of an SDK, or one row of a feed, says of a user. It may have any of a link, an event, a tag and values.
type Arrival struct {
	// User is the id as it is stored, so an SDK's anonymous id a1 is anon:a1.
	User string
	// Alias is an anonymous id, with its prefix, that is the same user as User.
	Alias string
	// UnderAlias says that the event may have been taken as Alias's, before anything told who that is.
	UnderAlias bool

	Event string
	// At is on the store's clock. Unless Timed is set, only its day is known.
	At    period.Hour
	Timed bool
	// Amounts and Properties are kept from the event's first with them, so a sender that may not declare any must leave the others out.
	Amounts    Amounts
	Properties Properties
	// Times has the event count its times from now on, as an amount does.
	Times bool

	Tag    string
	Values []DimensionValue

	// Ticket keeps an event that arrives again from being added to its totals twice.
	Ticket store.Ticket
}

// DimensionValue is a user's value of one dimension. An empty one clears it.
type DimensionValue struct {
	Dimension, Value string
	// Once leaves a value that the user has already.
	Once bool
}

// Refusal says why the arrival at an index was not taken.
type Refusal struct {
	Index int
	Cause error
}
