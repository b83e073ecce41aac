package analysis

import (
	"context"

	"rollcall/service/period"
)

type (
	withoutIDs struct{}
	withoutWho struct{}
	onDay      struct{}
)

// WithoutIDs has questions refuse ranges of ids, by which someone who may see only
// totals could ask about one user. A saved audience may still have them. An audit of memory names only attached patterns.
func WithoutIDs(ctx context.Context) context.Context {
	return context.WithValue(ctx, withoutIDs{}, true)
}

// WithoutWho has questions leave every Who of their results empty, for a caller who shows none.
func WithoutWho(ctx context.Context) context.Context {
	return context.WithValue(ctx, withoutWho{}, true)
}

// OnDay has questions take today, yesterday, last 7d and the usual ranges as they
// were meant on another day. The data, and its states, are still those of now.
func OnDay(ctx context.Context, day period.Day) context.Context {
	return context.WithValue(ctx, onDay{}, day)
}

// IDsRestricted reports whether ctx comes from WithoutIDs.
func IDsRestricted(ctx context.Context) bool { return ctx.Value(withoutIDs{}) != nil }
