package analysis

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
)

// TypedID is the id that a person means by what they typed or pasted. Spaces around
// it are dropped, unless a user has the id with them, or had it until they were erased.
// If a user has it with only some of them, it is refused.
// User does this itself; every other method takes an id exactly as it is given.
func (s *Service) TypedID(ctx context.Context, typed string) (string, error) {
	id := plain.Trim(typed)
	if id != typed && input.CheckID(typed) == nil {
		if exact, err := s.everHad(ctx, typed); exact || err != nil {
			return typed, err
		}
	}
	if err := input.CheckID(id); err != nil {
		return typed, fault.Invalid("id", "%w", err)
	}
	for _, spaced := range partlyTrimmed(typed, id) {
		if had, err := s.everHad(ctx, spaced); err != nil {
			return typed, err
		} else if had {
			return typed, fault.Invalid("id", "with these spaces the id could mean the user %q or %q; give it with just the spaces that it has", spaced, id)
		}
	}
	return id, nil
}

// mostSpaces bounds the spaces at each end of an id that TypedID looks for.
const mostSpaces = 4

// partlyTrimmed lists the ids that have some of the spaces that were typed around id, but not all.
func partlyTrimmed(typed, id string) (ids []string) {
	before, after, _ := strings.Cut(typed, id)
	leading, trailing := []rune(before), []rune(after)
	for l := range min(len(leading), mostSpaces) + 1 {
		for t := range min(len(trailing), mostSpaces) + 1 {
			spaced := string(leading[len(leading)-l:]) + id + string(trailing[:t])
			if spaced != id && spaced != typed && input.CheckID(spaced) == nil {
				ids = append(ids, spaced)
			}
		}
	}
	return ids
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
