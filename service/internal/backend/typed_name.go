package backend

import (
	"context"

	"rollcall/service/internal/plain"
)

// TypedName drops the spaces around a name, unless something is stored under the name with them.
func (b *Backend) TypedName(ctx context.Context, typed string) (string, error) {
	name := plain.Trim(typed)
	if name == typed {
		return name, nil
	}
	records, err := b.Store.Lookup(ctx, typed)
	if err != nil || records[0] != nil {
		return typed, err
	}
	return name, nil
}
