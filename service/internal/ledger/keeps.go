// Package ledger holds what the users of one segment did on one day of an event: a row for each user and combination of
// properties, with a column for times and for each amount. A Sheet is rows that are being changed, and a Table is rows
// that are being read. The package does no I/O. docs/storage.md describes the bytes.
package ledger

import "slices"

// Times is the column that counts occurrences. Every other is named after its amount, as in a query.Measure.
const Times = ""

// Keeps says what is kept of an event's occurrences, beside who had one.
type Keeps struct {
	Times               bool
	Amounts, Properties []string
}

// IsZero reports whether nothing is kept.
func (k Keeps) IsZero() bool { return !k.Times && len(k.Amounts)+len(k.Properties) == 0 }

// With adds what other has, after what k has and in its order. An amount brings times with it.
func (k Keeps) With(other Keeps) Keeps {
	amounts := union(k.Amounts, other.Amounts)
	return Keeps{k.Times || other.Times || len(amounts) > 0, amounts, union(k.Properties, other.Properties)}
}

// union never changes its arguments, and returns the first if it has all of the second.
func union(names, more []string) []string {
	names = slices.Clip(names)
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (k Keeps) columns() []string {
	if k.Times {
		return append([]string{Times}, k.Amounts...)
	}
	return k.Amounts
}
