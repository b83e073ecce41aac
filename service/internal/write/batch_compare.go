package write

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// TotalsOutcome counts the users' days of a batch by what becomes of their totals.
type TotalsOutcome struct {
	// Written had none, Equal had the same and are left alone, Changed are added to or replaced, and Repeated are left
	// alone because the same rows have been imported before.
	Written, Equal, Changed, Repeated int64
}

func (o *TotalsOutcome) add(other ledger.Outcome) {
	o.Equal, o.Changed, o.Repeated = o.Equal+other.Equal, o.Changed+other.Changed, o.Repeated+other.Repeated
	o.Written += other.Written
}

// NoteMessages says what became of the totals that were stored already.
func (o TotalsOutcome) NoteMessages() (notes []message.Message) {
	if o.Equal > 0 {
		notes = append(notes, message.New("Totals that were already stored and equal are left alone: %d, one for each event, user and day.", o.Equal))
	}
	if o.Changed > 0 {
		notes = append(notes, message.New("Totals that were already stored and are changed: %d, one for each event, user and day.", o.Changed))
	}
	if o.Repeated > 0 {
		notes = append(notes, message.New("This file was imported before, so its totals are not added again: %d, one for each event, user and day.", o.Repeated))
	}
	return notes
}

// Totals is the outcome of the last Commit.
func (b *Batch) Totals() TotalsOutcome { return b.outcome }

// Compare works out what Commit would do to the stored totals, and refuses the batch where Commit would. It only reads.
func (b *Batch) Compare(ctx context.Context) (TotalsOutcome, error) {
	if len(b.totals) == 0 {
		return TotalsOutcome{}, nil
	}
	if err := b.service.Store.Check(ctx, b.intents()); err != nil {
		return TotalsOutcome{}, err
	}
	c, err := b.compare(ctx)
	return c.outcome, err
}

// comparison is how a batch's totals stand to the stored ones.
type comparison struct {
	outcome TotalsOutcome
	// imports has how each day of each event is to be merged.
	imports map[string]map[period.Day]*ledger.Import
	// users has the user whom each of the batch's text ids stands for, and text their offsets in the store, once those are needed.
	users []string
	text  []store.Offset
	// refused counts the users' days that would change without leave, and example words the first of them.
	refused int
	example message.Message
}

// compare also tells the intents which days the batch leaves unchanged.
func (b *Batch) compare(ctx context.Context) (comparison, error) {
	ctx = conn.OnMaster(ctx)
	c, events := comparison{imports: map[string]map[period.Day]*ledger.Import{}}, slices.Sorted(maps.Keys(b.countedEvents()))
	records, err := b.service.Store.Lookup(ctx, events...)
	if err == nil {
		c.users, err = b.service.Store.ResolveMerged(ctx, b.textIDs)
	}
	merged := b.mergedAmong(c.users)
	for i := 0; i < len(events) && err == nil; i++ {
		t, data := b.totals[events[i]], b.names[events[i]]
		c.imports[t.event], data.intent.Effects = map[period.Day]*ledger.Import{}, map[period.Day]store.Effect{}
		for _, day := range slices.Sorted(maps.Keys(t.days)) {
			how := &ledger.Import{File: t.file, Mode: ledger.Mode(b.mode), Keeps: t.keeps}
			how.Resumes = records[i] != nil && records[i].Term(day).Loading(data.intent.Checksum+t.checksum())
			c.imports[t.event][day] = how
			left := c.outcome.Equal + c.outcome.Repeated + c.outcome.Changed
			changed := c.outcome.Changed
			if err = b.compareDay(ctx, &c, records[i], day, how); err != nil {
				break
			}
			fresh := data.days[day].count() - b.countTwice(data.days[day], merged, c.users) - (c.outcome.Equal + c.outcome.Repeated + c.outcome.Changed - left)
			if c.outcome.Written += fresh; fresh == 0 && c.outcome.Changed == changed {
				data.intent.Effects[day] = store.Unchanged
			}
		}
	}
	if err == nil && c.refused > 0 {
		err = errChangesTotals(c.refused, c.example)
	}
	return c, err
}

func errChangesTotals(count int, example message.Message) error {
	return fault.InField("add", fault.New(fault.Conflict, "the import would change totals that are already stored (%d in all), such as %s; "+
		"choose %s if the file has further occurrences, or %s if it corrects the stored ones", count, example, message.Flag("add"), message.Flag("overwrite")))
}

// compareDay counts the users of a day who have totals already.
func (b *Batch) compareDay(ctx context.Context, c *comparison, event *store.Record, day period.Day, how *ledger.Import) (err error) {
	if event == nil || event.Term(day).Coverage.Some == 0 || event.Term(day).Expired(b.service.Now().Unix()) {
		return nil
	}
	if c.text == nil && len(b.textIDs) > 0 {
		if c.text, err = b.service.Store.Offsets(ctx, b.settings.IDs, c.users); err != nil {
			return err
		}
	}
	how.Stored = event.KeepsOf(event.Term(day).Coverage.Every)
	bySegment := b.totals[event.Name].days[day].rowsBySegment(c.text)
	for _, segment := range slices.Sorted(maps.Keys(bySegment)) {
		if !event.HasSegment(segment) {
			continue
		}
		stored, err := b.service.Store.ReadTotals(ctx, segment, event.Day(day).Totals())
		if err != nil {
			return err
		}
		rows := bySegment[segment]()
		outcome, _ := stored.Merge(rows, rows.Users(), *how)
		if c.refused == 0 && outcome.Refused != nil {
			c.example = message.New("those of the user %q for %q on %s", c.idOf(segment.Offset(outcome.Refused[0])), event.Name, day)
		}
		outcome.Written = 0 // the caller counts them, with those who have no offset yet
		c.outcome.add(outcome)
		c.refused += len(outcome.Refused)
	}
	return nil
}

// idOf is the id of one of the store's offsets.
func (c *comparison) idOf(offset store.Offset) string {
	if at := slices.Index(c.text, offset); at >= 0 {
		return c.users[at]
	}
	return strconv.FormatUint(uint64(offset), 10)
}

// markCovered tells an import's intent which days turn out to have no users but its own, given how many those are.
// Nothing of the earlier writes to such a day is left that the import has not stated again.
func (s *Service) markCovered(ctx context.Context, event *store.Record, intent *store.Intent, mode TotalsMode, users map[period.Day]int64) error {
	kept, effect := event.Bits(intent.Keeps), store.Covered
	if mode == OverwriteTotals {
		effect = store.Replaced
	}
	unsettled := func(day store.Day) bool {
		return !day.Coverage.Every.Has(kept) || effect == store.Replaced && day.Coverage.Some != kept
	}
	if mode == AddTotals || !slices.ContainsFunc(event.Days, unsettled) {
		return nil
	}
	records, err := s.Store.Lookup(ctx, event.Name) // with all its segments
	if err != nil || records[0] == nil {
		return err
	}
	counts, err := s.Store.CountDays(ctx, records[0])
	for day, count := range users {
		if counts[day] == count && records[0].Term(day).OnlyLoading(intent.Checksum) { // another import may have users to come
			intent.Effects[day] |= effect
		}
	}
	return err
}
