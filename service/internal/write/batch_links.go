package write

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

// batchLinks is the first link that a batch has of each anonymous id.
type batchLinks struct {
	pairs  []pair
	linked map[string]bool
}

// Link says that an anonymous id, with its prefix, and a user's id are one user. Of several links of one anonymous id
// the first counts, and a stored one before any.
func (b ImportBatch) Link(anonymous, user string) error {
	if err := (pair{anonymous, user}).check(); err != nil || b.links.linked[anonymous] {
		return err
	}
	if b.links.linked == nil {
		b.links.linked = map[string]bool{}
	}
	p := pair{strings.Clone(anonymous), strings.Clone(user)}
	b.links.pairs, b.links.linked[p.alias] = append(b.links.pairs, p), true
	return nil
}

// apartFromMerges runs a commit. If it has anonymous users, each has been merged wholly or not at all, and stays so meanwhile.
func (b *Batch) apartFromMerges(ctx context.Context, commit func(context.Context) error) error {
	if !slices.ContainsFunc(b.textIDs, store.IsAnonymous) {
		return commit(ctx)
	}
	// A store that is of a newer format, or is being restored, must not get the lock's key.
	if _, err := b.service.Store.Settings(ctx); err != nil {
		return err
	}
	return b.service.Store.AfterMerges(ctx, commit)
}

// mergedAmong returns the batch's offsets of the text ids that stand for other users, given the user of each.
func (b *Batch) mergedAmong(users []string) map[store.Offset]bool {
	merged := map[store.Offset]bool{}
	for i, user := range users {
		if user != b.textIDs[i] {
			merged[store.FirstTextOffset+store.Offset(i)] = true
		}
	}
	return merged
}

// countTwice counts the members of a set who are the same user as another.
func (b *Batch) countTwice(m members, merged map[store.Offset]bool, users []string) (twice int64) {
	if len(merged) == 0 {
		return 0
	}
	sets, owners := map[store.Segment]bitmap.Set{}, map[string]bool{}
	for segment, builder := range m {
		sets[segment] = builder.Take()
		builder.AddSet(sets[segment])
	}
	for segment, set := range sets {
		if (segment + 1).Offset(0) <= store.FirstTextOffset {
			continue
		}
		for _, position := range set.Members() {
			if alias := segment.Offset(position); merged[alias] {
				owner := users[alias-store.FirstTextOffset]
				offset, _ := b.offsetOf(owner) // which a link has checked
				at, position := offset.Split()
				if owners[owner] || sets[at].Contains(position) {
					twice++
				}
				owners[owner] = true
			}
		}
	}
	return twice
}

// has reports whether a user has a value.
func (c *valueColumn) has(offset store.Offset) bool {
	segment, position := offset.Split()
	s := c.segments[segment]
	return s != nil && (s.sparse[position] != 0 || s.dense != nil && s.dense[position] != 0)
}
