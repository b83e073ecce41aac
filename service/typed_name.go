package service

import "context"

// TypedName is the event, tag, dimension, audience or formula that a person means by what they typed or pasted. Spaces around it
// are dropped, unless something is stored under the name with them.
func (s *Service) TypedName(ctx context.Context, typed string) (string, error) {
	return s.backend.TypedName(ctx, typed)
}
