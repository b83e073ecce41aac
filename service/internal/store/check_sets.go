package store

import (
	"context"
	"math/bits"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/message"
	"rollcall/service/period"
)

// verdict is what a check finds wrong with one segment of a set. It is nil for a sound one.
type verdict struct {
	what     message.Message
	mendable bool
}

var (
	unindexed          = &verdict{message.New("segments have outlived their index"), true}
	miscounted         = &verdict{message.New("segments differ from their index, so they may have the wrong users and read as partial"), false}
	absent             = &verdict{message.New("segments are lost or unreadable, and read as missing; import them again or restore a backup"), false}
	rewrittenAfterLoss = &verdict{message.New("segments were written again after a loss, and read as partial"), false}
)

// population is the users of a segment's sets. Those of damaged sets are doubtful: changed bytes may have made them up.
type population struct{ sure, doubtful bitmap.Builder }

// checkSets compares every set with its index, a segment at a time.
func (c *checker) checkSets(ctx context.Context, records []*Record, progress func(done, total int)) error {
	var (
		segments []Segment
		all      *Record
	)
	for _, record := range records {
		if segments = append(segments, record.Segments...); record.Name == All {
			all = record
		} else {
			c.result.Names++
		}
	}
	slices.Sort(segments)
	segments = slices.Compact(segments)
	for i, segment := range segments {
		var everyone population
		for _, record := range records {
			users := &everyone
			if record.keepsMerged() {
				users = new(population)
			}
			if err := c.checkSegment(ctx, record, segment, users); err != nil {
				return err
			}
		}
		users := everyone.sure.Take()
		if err := c.checkAll(ctx, all, segment, users, everyone.doubtful.Take()); err != nil {
			return err
		}
		if err := c.findUnnamed(ctx, segment, users); err != nil {
			return err
		}
		if progress != nil {
			progress(i+1, len(segments))
		}
	}
	return nil
}

func (c *checker) checkSegment(ctx context.Context, record *Record, segment Segment, everyone *population) error {
	if !record.HasSegment(segment) {
		return nil
	}
	groups := slices.DeleteFunc(record.Sets(period.Calendar()), func(sets []Set) bool {
		return sets[0].Term.Expired(c.now()) || !sets[0].Term.Has(Written)
	})
	// A write between the reading of an entry and of its data looks like a flaw, so what looks so is read again.
	for try := 0; len(groups) > 0; try++ {
		var again [][]Set
		for batch := range slices.Chunk(groups, editsPerRewrite) {
			jobs := make([]job, len(batch))
			for i, sets := range batch {
				jobs[i] = job{segment: segment, sets: sets, change: func(pieces []*piece, _ erasures) {
					if !c.judge(record, pieces, try, everyone) {
						again = append(again, sets)
					} else if last := len(sets) - 1; pieces[last].table != nil {
						c.noteTotals(sets[last], pieces[last].rows())
					}
				}}
			}
			var err error
			if c.mend && try == lastTry {
				_, err = c.rewrite(ctx, jobs)
			} else {
				err = c.inspect(ctx, jobs)
			}
			if err != nil {
				return err
			}
		}
		groups = again
	}
	return nil
}

// lastTry is the reading on which what still looks like a flaw is reported as one.
const lastTry = 4

// judge compares sets with their entries, and notes their users and flaws. It returns false if they look flawed and are
// to be read again first.
func (c *checker) judge(record *Record, pieces []*piece, try int, everyone *population) bool {
	verdicts := make([]*verdict, len(pieces))
	for i, p := range pieces {
		if p.entry.Harm == Damaged {
			everyone.doubtful.AddSet(p.members)
		} else {
			everyone.sure.AddSet(p.members)
		}
		switch unused := record.Kind == Dimension && i >= bits.Len(uint(record.Values)); {
		case p.entry.Stamp == "" && (p.members.Len() > 0 || p.entry.Harm == Lost && unused):
			verdicts[i], p.entry.Harm = unindexed, Unharmed
		case p.entry.Harm == Lost, p.altered && p.members.Len() == 0:
			verdicts[i] = absent
		case p.altered:
			verdicts[i] = miscounted
		case p.entry.Harm == Damaged:
			verdicts[i] = rewrittenAfterLoss
		}
	}
	if try < lastTry && slices.ContainsFunc(verdicts, func(v *verdict) bool { return v != nil }) {
		return false
	}
	for i, v := range verdicts {
		if pieces[i].entry.Count > 0 || pieces[i].members.Len() > 0 {
			c.result.Segments++
		}
		if v != nil {
			c.found(record.Name, v.what, v.mendable, 1)
			pieces[i].dirty = c.mend && (v == unindexed || v == miscounted)
		}
	}
	return true
}

// checkAll adds to the set of all users those who are in another set and not in it. A user whose other sets have expired
// cannot be found again.
func (c *checker) checkAll(ctx context.Context, all *Record, segment Segment, everyone, doubtful bitmap.Set) error {
	if all == nil || !all.HasSegment(segment) {
		return nil
	}
	known, harm, err := c.checkedMembers(ctx, segment, all.Tag())
	if err != nil {
		return err
	}
	if harm >= Damaged { // it reads as partial anyway
		everyone = bitmap.Union(everyone, doubtful)
	}
	erased, err := c.erasedSince(ctx, c.watch, segment)
	lacking := everyone.Without(known).Without(erased)
	if err != nil || lacking.Len() == 0 {
		return err
	}
	if c.found(All, message.New("users of other sets are not in it"), true, lacking.Len()); !c.mend {
		return nil
	}
	return c.WriteBulk(ctx, []Edit{{Segment: segment, Watch: c.watch, Changes: []*Change{{Set: all.Tag(), Add: lacking}}}})
}
