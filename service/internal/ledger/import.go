package ledger

import (
	"cmp"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
)

// Mode says what an import does to a user's day that has totals already.
type Mode uint8

// The modes.
const (
	// RefuseChanges leaves equal totals alone, and replaces those to which the import only adds amounts or properties.
	RefuseChanges Mode = iota
	AddTotals
	OverwriteTotals
)

// Import is how a file's rows for one day meet those that are stored.
type Import struct {
	// File tells it from every other file.
	File uint64
	Mode Mode
	// Resumes says that an earlier import of the file was stopped. Rows of it that a merge has brought then say nothing of the rest.
	Resumes bool
	// Keeps is what the file's rows have, and Stored what every earlier write to the day had.
	Keeps, Stored Keeps
}

// Outcome counts what an import does to users' days.
type Outcome struct {
	// Written had no totals, Equal had the same, Changed are added to or replaced, and Repeated have had this file.
	Written, Equal, Changed, Repeated int64
	// Added is those of Changed that keep their earlier rows.
	Added int64
	// Refused is the users whose totals would change without leave. With any, nothing is done.
	Refused []uint32
}

// Merge imports the rows that a sheet has of some users. It reports whether the stored sheet has changed.
func (s *Sheet) Merge(rows *Sheet, users bitmap.Set, how Import) (outcome Outcome, changed bool) {
	repeated := slices.Contains(s.imports, how.File) || !how.Resumes && slices.Contains(s.imports, ^how.File)
	s.fold()
	rows.fold()
	var cleared, taken []uint32
	stored, given, c := span{Sheet: s}, span{Sheet: rows}, comparer{}
	for _, position := range users.Members() {
		stored.seek(position)
		given.seek(position)
		if repeated && how.Mode == AddTotals && stored.from < stored.to { // one with no rows has been undone or erased since
			outcome.Repeated++
			continue
		}
		switch c.decide(stored, given, how) {
		case write:
			outcome.Written, taken = outcome.Written+1, append(taken, position)
		case leave:
			outcome.Equal++
		case replace:
			outcome.Changed, cleared, taken = outcome.Changed+1, append(cleared, position), append(taken, position)
		case add:
			outcome.Changed, outcome.Added, taken = outcome.Changed+1, outcome.Added+1, append(taken, position)
		case refuse:
			outcome.Refused = append(outcome.Refused, position)
		}
	}
	if outcome.Refused != nil {
		return outcome, false
	}
	if !repeated {
		s.imports = append(s.imports, how.File)
	}
	s.Clear(bitmap.FromList(cleared))
	s.Take(rows, bitmap.FromList(taken))
	return outcome, !repeated || taken != nil
}

// span is the rows of one user in a folded sheet.
type span struct {
	*Sheet
	from, to int
}

// seek moves on to a later user.
func (s *span) seek(position uint32) {
	for s.from = s.to; s.from < len(s.rows) && s.rows[s.from].position < position; {
		s.from++
	}
	for s.to = s.from; s.to < len(s.rows) && s.rows[s.to].position == position; {
		s.to++
	}
}

// shown adds what the rows show to be kept.
func (s span) shown(keeps Keeps) Keeps {
	for at := s.from; at < s.to; at++ {
		for i, name := range s.names {
			if zero := s.columns[i][at].IsZero(); !zero && name == Times {
				keeps.Times = true
			} else if !zero {
				keeps.Amounts = union(keeps.Amounts, []string{name})
			}
		}
		keeps.Properties = s.combinations[s.rows[at].combination].appendNames(keeps.Properties)
	}
	return keeps
}

// step is what an import does for one user.
type step uint8

const (
	write step = iota
	leave
	replace
	add
	refuse
)

// comparer has the buffer in which two spans are compared.
type comparer struct{ lines []line }

// line is a row of the stored or the given span, under the properties that are compared.
type line struct {
	combination Combination
	given       bool
	at          int
}

func (c *comparer) decide(stored, given span, how Import) step {
	switch {
	case stored.from == stored.to:
		return write
	case how.Mode == AddTotals:
		return add
	case how.Mode == OverwriteTotals && !c.equal(stored, given, stored.shown(how.Keeps)):
		return replace
	case c.equal(stored, given, how.Keeps):
		return leave
	case c.equal(stored, given, stored.shown(how.Stored)):
		return replace
	case !how.Keeps.Times: // there is nothing that could double
		return add
	}
	return refuse
}

// equal reports whether two spans have the same combinations with the same totals, if all else is left aside than what is kept.
func (c *comparer) equal(stored, given span, keeps Keeps) bool {
	c.lines = c.lines[:0]
	for side, s := range [...]span{stored, given} {
		for at := s.from; at < s.to; at++ {
			c.lines = append(c.lines, line{s.combinations[s.rows[at].combination].only(keeps.Properties), side == 1, at})
		}
	}
	slices.SortStableFunc(c.lines, func(a, b line) int { return cmp.Compare(a.combination, b.combination) })
	columns := keeps.columns()
	for rest := c.lines; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].combination == rest[0].combination {
			n++
		}
		if rest[0].given || !rest[n-1].given || slices.ContainsFunc(columns, func(column string) bool { return differ(stored, given, rest[:n], column) }) {
			return false
		}
		rest = rest[n:]
	}
	return true
}

func differ(stored, given span, lines []line, column string) bool {
	var difference amount.Amount
	for _, l := range lines {
		if l.given {
			difference = difference.Minus(given.value(column, l.at))
		} else {
			difference = difference.Plus(stored.value(column, l.at))
		}
	}
	return !difference.IsZero()
}
