package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"rollcall/service/internal/ledger"
	"rollcall/service/message"
	"rollcall/service/period"
)

// shownByTotals is what a check has seen in the totals of one event.
type shownByTotals struct {
	keeps        map[period.Day]Keeps
	combinations map[period.Day][]ledger.Combination
}

// noteTotals keeps what some totals show, for checkTotals.
func (c *checker) noteTotals(set Set, rows *ledger.Sheet) {
	if rows.Len() == 0 {
		return
	}
	if c.shown[set.Name] == nil {
		c.shown[set.Name] = &shownByTotals{map[period.Day]Keeps{}, map[period.Day][]ledger.Combination{}}
	}
	shown := c.shown[set.Name]
	day, _ := set.Part.day()
	combinations, keeps := rows.Contents()
	shown.keeps[day] = shown.keeps[day].With(keeps)
	shown.combinations[day] = unionOf(shown.combinations[day], combinations)
}

// checkTotals compares the catalog with what the totals showed. It is read after them, since it is written before them.
func (c *checker) checkTotals(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(c.shown)) {
		records, err := c.Lookup(ctx, name)
		if err == nil && records[0] != nil && records[0].LostAt != 0 {
			err = c.checkKeeps(ctx, records[0], c.shown[name])
		}
		if err == nil && records[0] != nil {
			err = c.checkCombinations(ctx, records[0], c.shown[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkKeeps gives a record that was lost what its days have kept. Whether every write kept it is not known, so they are partial.
func (c *checker) checkKeeps(ctx context.Context, record *Record, shown *shownByTotals) error {
	next := *record
	next.Days = slices.Clone(record.Days)
	for _, day := range record.Days {
		next.Keeps = next.Keeps.With(shown.keeps[day.Day])
	}
	for i, day := range record.Days {
		if keeps, has := shown.keeps[day.Day]; has {
			next.Days[i].Coverage.Some |= next.Bits(keeps)
		}
	}
	changes := record.changesTo(&next)
	c.found(record.Name, message.New("days have times, amounts or properties that its record no longer lists"), true, len(changes)/3)
	if !c.mend || changes == nil || len(next.Keeps.Amounts) > MaxAmounts || len(next.Keeps.Properties) > MaxProperties {
		return nil
	}
	changes = append(changes,
		fieldAmounts, strings.Join(record.Keeps.Amounts, "\n"), strings.Join(next.Keeps.Amounts, "\n"),
		fieldProperties, strings.Join(record.Keeps.Properties, "\n"), strings.Join(next.Keeps.Properties, "\n"),
		fieldTimes, "", next.Keeps.Times)
	return c.redis.Run(ctx, c.amendCall(record, changes))
}

func (c *checker) checkCombinations(ctx context.Context, record *Record, shown *shownByTotals) error {
	stored, err := c.readHash(ctx, c.combinationsKey(record.Name))
	if err != nil {
		return err
	}
	var lists []any
	for _, day := range record.Days {
		if day.Expired(c.now()) || day.Coverage.Some < firstProperty && len(shown.keeps[day.Day].Properties) == 0 {
			continue
		}
		field := day.Day.String()
		old, unreadable := ledger.DecodeCombinations([]byte(stored[field]))
		list := unionOf([]ledger.Combination{""}, old, shown.combinations[day.Day])
		// Rows without properties may be older than the event's first property, and so than its lists.
		if unreadable != nil || slices.Contains(old, begunAgain) || len(list) > len(unionOf(list[:1], old)) {
			list = slices.DeleteFunc(list, func(c ledger.Combination) bool { return c == begunAgain })
			lists = append(lists, field, stored[field], ledger.EncodeCombinations(list))
		}
	}
	c.found(record.Name, message.New("days have lost the list of their properties' values"), true, len(lists)/3)
	if !c.mend || lists == nil {
		return nil
	}
	return c.redis.Run(ctx, c.listCall(record.Name, record.life, lists))
}
