package store

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/bitmap"
	"rollcall/service/message"
)

// findUnnamed notes the text users of a segment whose offsets lead to no id.
func (c *checker) findUnnamed(ctx context.Context, segment Segment, users bitmap.Set) error {
	if (segment + 1).Offset(0) <= FirstTextOffset {
		return nil
	}
	var unnamed bitmap.Builder
	for positions := range slices.Chunk(users.Members(), dictionaryBatch) {
		offsets := make([]Offset, len(positions))
		for i, position := range positions {
			offsets[i] = segment.Offset(position)
		}
		ids, err := c.IDs(ctx, offsets)
		if err != nil {
			return err
		}
		for i, id := range ids {
			if id == "" {
				unnamed.Add(positions[i])
			}
		}
	}
	c.unnamed[segment], c.named[segment] = unnamed.Take(), new(bitmap.Builder)
	return nil
}

// checkNamed deals with the users whom neither direction of the dictionary knows. If the dictionary is whole and there
// have been enough erasures to explain them, they are ghosts: erased users whom a write put back. Otherwise their ids
// were lost. Each then gets a new offset on coming back and counts twice, so the set of all users is marked Incomplete.
func (c *checker) checkNamed(ctx context.Context, records []*Record, buckets map[int]bool) error {
	at := slices.IndexFunc(records, func(r *Record) bool { return r.Name == All })
	var users []Offset
	for segment, unnamed := range c.unnamed {
		erased, err := c.erasedSince(ctx, c.watch, segment)
		if err != nil {
			return err
		}
		for _, position := range unnamed.Without(c.named[segment].Take()).Without(erased).Members() {
			users = append(users, segment.Offset(position))
		}
	}
	if len(users) == 0 || at < 0 {
		return nil
	}
	// This is asked after the dictionary has been read, since a part may have been evicted meanwhile.
	lost, err := c.lostBuckets(ctx, buckets)
	if err != nil {
		return err
	}
	erased, err := c.Erased(ctx)
	if err != nil {
		return err
	}
	list, err := c.readBuckets(ctx)
	if err != nil {
		return err
	}
	switch whole := len(lost) == 0 && list.bit(idBuckets); {
	case whole && records[at].Undated.Has(Incomplete):
		return nil // an earlier check has found that ids were lost
	case whole && len(users) <= erased.mostGhosts():
		return c.eraseGhosts(ctx, users)
	}
	if c.found(All, message.New("users have lost their ids, and count again if they come back"), false, len(users)); !c.mend {
		return nil
	}
	_, err = c.revise(ctx, All, func(r *Record) (*Record, error) {
		next := *r
		next.Undated.Marks |= Incomplete
		return &next, nil
	})
	return err
}

func (c *checker) eraseGhosts(ctx context.Context, ghosts []Offset) error {
	c.found(All, message.New("users who were erased are still counted, without their ids"), true, len(ghosts))
	for i := 0; i < len(ghosts) && c.mend; i++ {
		if _, err := c.Erase(ctx, "", ghosts[i]); err != nil {
			return err
		}
	}
	return nil
}

// mostGhosts is how many ghosts the erasures of text ids can explain: one each, and a few for ids that were erased more than once.
func (e Erased) mostGhosts() int {
	const repeats = 10
	ids := 0
	for field := range e.byField {
		if strings.HasPrefix(field, "#") {
			ids++
		}
	}
	return ids + min(ids, 1)*repeats
}
