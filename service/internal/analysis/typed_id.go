package analysis

import (
	"context"
	"strings"
	"unicode"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
)

// TypedID is the id that a person means by what they typed or pasted. Spaces and marks of no width around
// it are dropped, unless a user has the id with them, or had it until they were erased.
// User does so itself; every other method takes an id exactly as it is given.
func (s *Service) TypedID(ctx context.Context, typed string) (string, error) {
	id := strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if id != typed && input.CheckID(typed) == nil {
		if exact, err := s.everHad(ctx, typed); exact || err != nil {
			return typed, err
		}
	}
	if err := input.CheckID(id); err != nil {
		return typed, fault.Invalid("id", "%w", err)
	}
	return id, nil
}

// everHad reports whether a user has a text id, or had it. Those who were erased count,
// or an erasure that is repeated would go on to the user whose id lacks the spaces.
func (s *Service) everHad(ctx context.Context, id string) (bool, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return false, err
	}
	offsets, err := s.Store.Offsets(ctx, settings.IDs, []string{id})
	if err != nil {
		return false, err
	}
	if offsets[0] != store.Unknown {
		return true, nil
	}
	return s.Store.WasErased(ctx, id)
}
