package ui

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"rollcall/service/message"
)

// Group is the options under one heading of a menu.
type Group struct {
	Label   message.Message
	Options []Option
}

// Blank is the choice of nothing, which only a field with a placeholder has.
func (f Field) Blank() []Option {
	if f.Placeholder.IsZero() {
		return nil
	}
	return []Option{{Label: f.Placeholder}}
}

// listed reports whether a menu can show the field.
func (f Field) listed(groups []Group) bool {
	return Offers(f.Blank(), f.Value) || slices.ContainsFunc(groups, func(g Group) bool { return Offers(g.Options, f.Value) })
}

// attributesIf gives the field to one of two controls. The other waits, unseen and not submitted.
func (f Field) attributesIf(ctx context.Context, active bool) templ.Attributes {
	if active {
		return f.attributes(ctx)
	}
	return templ.Attributes{"hidden": true, "disabled": true}
}
