package service

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
)

// An application's key often holds a user's id, so under WithoutIDs an audit names families and no keys.

func checkMatch(ctx context.Context, request MemoryRequest) error {
	if ctx.Value(withoutIDs{}) != nil && request.Match != "" {
		return fault.InField("match", fault.New(fault.Forbidden, "a pattern can pick out one user's keys, so only editors may give one"))
	}
	return nil
}

// seenUnder is the result as ctx may see it.
func (r *MemoryResult) seenUnder(ctx context.Context) *MemoryResult {
	if r == nil || ctx.Value(withoutIDs{}) == nil {
		return r
	}
	seen := *r
	seen.Largest, seen.Findings = []KeyUse{}, slices.Clone(r.Findings)
	for i, f := range seen.Findings {
		if f.Key != "" && f.Key != f.Pattern {
			f.Message, f.Key, f.Command = strings.ReplaceAll(f.Message, f.Key, f.Pattern), f.Pattern, ""
			seen.Findings[i] = f
		}
	}
	return &seen
}
