package attach

import (
	"context"
	"slices"

	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
)

// asMeant drops the spaces around a name and a pattern that may have been pasted. A pattern keeps them if it is
// attached with them, or if some key has them too.
func (s *Service) asMeant(ctx context.Context, settings store.Settings, typed Attachment) (Attachment, error) {
	typed.Name = plain.Trim(typed.Name)
	trimmed := typed
	if trimmed.Pattern = plain.Trim(typed.Pattern); trimmed.Pattern == typed.Pattern ||
		slices.ContainsFunc(settings.Attached, func(a store.Attachment) bool { return AsTags(a.Pattern) == AsTags(typed.Pattern) }) {
		return typed, nil
	}
	if exact, _, mistake := typed.check(settings); mistake == nil {
		if finds, err := s.Source.Inspect(ctx, exact, s.Today(settings)); finds.Keys > 0 || err != nil {
			return typed, err
		}
	}
	return trimmed, nil
}
