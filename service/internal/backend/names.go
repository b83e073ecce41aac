package backend

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Existing returns the record of a name that is to be changed, and refuses one that the store does not have.
func (b *Backend) Existing(ctx context.Context, name string) (*store.Record, error) {
	records, err := b.Store.Lookup(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case name == store.All:
		return nil, fault.Invalid("name", "%q stands for every user, and cannot be changed", name)
	case records[0] == nil:
		return nil, ErrNoSuchName(name)
	}
	return records[0], nil
}

// ErrNoSuchName is the error for a name that the store does not have.
func ErrNoSuchName(name string) error {
	return fault.New(fault.NotFound, "nothing is named %.200s", query.Quote(name))
}
