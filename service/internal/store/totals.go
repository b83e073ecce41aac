package store

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unsafe"

	"github.com/redis/go-redis/v9"

	"rollcall/service/amount"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/ledger"
	"rollcall/service/period"
)

// From format 2, a day of an event may have totals beside its set in each segment: the times, amounts and properties of
// its users. They are a part like any other, with an entry, a stamp and a deadline. A live write appends a block to them.
// Once packed they borrow their users from the set, whose entry then says so, and nothing changes that set until a
// rewrite of both has given them their own users again.

var totalsLead = keyspace.DayTotals.Part("") + ":"

// TotalsPart is the totals of one day of an event.
func TotalsPart(day period.Day) Part { return Part(keyspace.DayTotals.Part(day.String())) }

// IsTotals reports whether the part is a day's totals. The Count of their entry is not one of users.
func (p Part) IsTotals() bool { return strings.HasPrefix(string(p), totalsLead) }

// Totals returns the totals of the same day as a day's set.
func (s Set) Totals() Set {
	s.Part = Part(totalsLead) + s.Part[len(dayLead):]
	return s
}

// day is the reverse of Totals.
func (s Set) day() Set {
	s.Part = Part(dayLead) + s.Part[len(totalsLead):]
	return s
}

// withPartner returns a set alone or, if it is a day or its totals, both of those.
func (s Set) withPartner() []Set {
	switch {
	case s.Part.isDay():
		return []Set{s, s.Totals()}
	case s.Part.IsTotals():
		return []Set{s.day(), s}
	}
	return []Set{s}
}

// placeOf finds a part among some sets of one name, or returns -1.
func placeOf(sets []Set, part Part) int {
	return slices.IndexFunc(sets, func(set Set) bool { return set.Part == part })
}

// formatSums spells the sums of packed totals for their entry, in which no colon may stand.
func formatSums(cells []ledger.Cell) string {
	sums := url.Values{}
	for _, cell := range cells {
		sums.Set(cell.Column, cell.Value.String())
	}
	return sums.Encode()
}

// Sum returns the sum of a column over all the users of some totals, if their entry has it, as it does once they are packed.
func (e Entry) Sum(column string) (sum amount.Amount, known bool) {
	if e.sums == "" {
		return sum, false
	}
	sums, err := url.ParseQuery(e.sums)
	if err == nil && sums.Has(column) {
		sum, err = amount.Parse(sums.Get(column))
	}
	return sum, err == nil
}

// contents is the reply to a reading of sets, which also has the day's set for each that is totals.
type contents struct {
	sets []Set
	read *redis.SliceCmd
}

// readContents reads in one command, so that totals are of the same instant as the set that they may borrow from.
func (s *Store) readContents(ctx context.Context, p redis.Pipeliner, segment Segment, sets []Set) contents {
	all := slices.Clip(sets)
	for _, set := range sets {
		if set.Part.IsTotals() {
			all = append(all, set.day())
		}
	}
	return contents{sets, s.readData(ctx, p, segment, all)}
}

// content is the bytes of one set. For totals, lender is those of their day's set.
type content struct{ encoded, lender string }

func (c contents) each() []content {
	if c.read == nil {
		return nil
	}
	encoded, all := texts(c.read), make([]content, len(c.sets))
	lenders := encoded[len(c.sets):]
	for i, set := range c.sets {
		if all[i].encoded = encoded[i]; set.Part.IsTotals() {
			all[i].lender, lenders = lenders[0], lenders[1:]
		}
	}
	return all
}

// table shares the reply's memory with the table, which never changes it.
func (c content) table() (*ledger.Table, error) {
	return ledger.Decode(bytesOf(c.encoded), bytesOf(c.lender))
}

// bytesOf returns the memory of a string, which must not be changed.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// reconcileTotals is reconcile for totals. It keeps their table, without the users who are being erased.
func (r *Read) reconcileTotals(at int, entry, later Entry, c content) Entry {
	table, err := c.table()
	steady := entry.Stamp == later.Stamp
	switch {
	case entry.Harm == Lost, err != nil, steady && entry.Count > 0 && len(c.encoded) != entry.Bytes, !steady && later.Stamp == "":
		entry = Entry{Harm: max(entry.Harm, Lost)}
	case !steady:
		entry = Entry{Count: len(c.encoded), Bytes: len(c.encoded), Harm: max(entry.Harm, later.Harm)}
	}
	if entry.Count == 0 {
		table = new(ledger.Table)
	}
	if r.Tables == nil {
		r.Tables = map[int]*ledger.Table{}
	}
	if r.Tables[at] = table.Without(r.Erasing); r.Erasing.Len() > 0 {
		entry.unstamp()
	}
	return entry
}

// ReadTotals returns the rows that some totals have in a segment, as a question would read them. Lost ones have none.
func (s *Store) ReadTotals(ctx context.Context, segment Segment, totals Set) (*ledger.Sheet, error) {
	read, err := s.readChecked(ctx, segment, totals)
	if err != nil {
		return nil, err
	}
	return read.Tables[0].Sheet(), nil
}
