package store

import (
	"context"
	"errors"
	"slices"

	"rollcall/service/internal/bitmap"
)

const (
	// swapTries is how often a rewrite is tried. On a segment that takes a
	// thousand live writes a second, no swap ever wins.
	swapTries = 3
	// liveChunk is the most users in one script when a merge falls back on live writes.
	liveChunk = 1000
	// editsPerRewrite bounds a pipeline of many small edits.
	editsPerRewrite = 500
)

// WriteBulk applies edits of any size, each to the sets of one name, a whole segment
// at a time. It leaves a set packed unless it is being written live, and leaves
// out the users who are being erased, or have been since an edit's Watch began.
func (s *Store) WriteBulk(ctx context.Context, edits []Edit) error {
	for from := 0; from < len(edits); {
		to, bytes := from, 0
		for ; to < len(edits) && to-from < editsPerRewrite && bytes < rewriteBytes; to++ {
			for _, change := range edits[to].Changes {
				bytes += change.Add.Weight()
			}
		}
		if err := s.writeBulkBatch(ctx, edits[from:to]); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// bulkEdit is an edit, and the users whom it was last seen to change.
type bulkEdit struct {
	Edit
	affected []bitmap.Set
}

func (s *Store) writeBulkBatch(ctx context.Context, edits []Edit) error {
	pending := make([]*bulkEdit, len(edits))
	for i, edit := range edits {
		pending[i] = &bulkEdit{Edit: edit}
	}
	for range swapTries {
		jobs := make([]job, len(pending))
		for i, m := range pending {
			jobs[i] = job{segment: m.Segment, change: m.apply, edits: true, adds: m.adds()}
			for _, change := range m.Changes {
				jobs[i].sets = append(jobs[i].sets, change.Set)
			}
		}
		losers, err := s.rewrite(ctx, jobs)
		if err != nil {
			return err
		}
		for i, loser := range losers {
			pending[i] = pending[loser]
		}
		pending = pending[:len(losers)]
	}
	for _, m := range pending {
		if err := s.writeBulkLive(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (m *bulkEdit) apply(pieces []*piece, log erasures) {
	m.affected = nil
	changes, _ := m.allowed(log)
	for i, change := range changes {
		p := pieces[i]
		if p.table != nil {
			m.Changes[i].Changed = change.applyToTotals(p)
			m.affected = append(m.affected, m.Changes[i].Changed)
			continue
		}
		kept := p.members.Without(change.Remove)
		added := change.Add.Without(kept)
		if change.Add.Len() == 0 && kept.Len() == p.members.Len() {
			continue // writing a lost set would turn missing into partial
		}
		if added.Len() > 0 || kept.Len() != p.members.Len() {
			changed := []bitmap.Set{added}
			if kept.Len() != p.members.Len() {
				changed = append(changed, p.members.Without(kept))
			}
			if m.affected = append(m.affected, changed...); change.Mode == Reported {
				m.Changes[i].Changed = bitmap.Union(changed...)
			}
			p.members, p.altered = bitmap.Union(kept, added), true
		}
		// An entry that went with its index is written again, even if nobody is new.
		p.dirty = p.altered || p.entry.Stamp == "" && p.members.Len() > 0
	}
}

// writeBulkLive sends only the affected users, each with all of their changes in one script. Rows for totals follow, all
// at once, since an import must be in them wholly or not at all.
func (s *Store) writeBulkLive(ctx context.Context, m *bulkEdit) error {
	for users := range slices.Chunk(bitmap.Union(m.affected...).Members(), liveChunk) {
		chunk := bitmap.FromList(slices.Clone(users))
		edit := Edit{Segment: m.Segment, Watch: m.Watch, sweeps: m.sweeps}
		for _, change := range m.Changes {
			some := &Change{Set: change.Set, Remove: chunk.Without(chunk.Without(change.Remove))}
			if !change.Set.Part.IsTotals() {
				some.Add = chunk.Without(chunk.Without(change.Add))
			}
			edit.Changes = append(edit.Changes, some)
		}
		if err := s.Write(ctx, []Edit{edit}, nil); err != nil && (m.adds() || !errors.Is(err, errOvertaken)) {
			return err
		}
	}
	for _, change := range m.Changes {
		if !change.Set.Part.IsTotals() {
			continue
		}
		err := s.refold(ctx, m, change)
		if err == nil && change.Add.Len() > 0 { // one who was undone between the set and the rows must not have only rows
			err = s.WriteBulk(ctx, []Edit{{Segment: m.Segment, Watch: m.Watch, Changes: []*Change{{Set: change.Set.day(), Add: change.Add}}}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Assign is the changes that give users their codes of a dimension, where slices
// holds, for each bit, those whose code has it.
func (r *Record) Assign(users bitmap.Set, slices *[Slices]bitmap.Set) []*Change {
	changes := make([]*Change, Slices)
	for bit, members := range slices {
		changes[bit] = &Change{Set: r.Slice(bit), Add: members, Remove: users.Without(members)}
	}
	return changes
}
