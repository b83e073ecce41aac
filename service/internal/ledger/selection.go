package ledger

import (
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
)

// Selection is one column of the rows, in any number of tables, whose combinations a filter accepts. It is worked on a
// stripe at a time, whose users are given as a plain bitmap of up to bitmap.Block bytes. The zero Selection is empty.
type Selection struct {
	runs []run
	rows [Stripes]int
	// unit is the smallest of the columns' units, and bound is at least the millionths of any sum of their values.
	unit  int64
	bound float64
	wide  bool
}

// run is a group with the column that is wanted, which is nil if its block has none.
type run struct {
	*group
	column *column
}

func (r run) stripe(stripe int) (places []uint16, first int) {
	return r.places[r.starts[stripe]:r.starts[stripe+1]], r.first + int(r.starts[stripe])
}

// Scratch has the buffers of one goroutine's work on selections. The zero Scratch is ready to use.
type Scratch struct {
	numbers, byCode []int64
	values, totals  []amount.Amount
	places          []uint32
	// These are all zeros between uses.
	narrow *[StripeSize]int64
	wide   *[StripeSize]amount.Amount
}

func (s *Scratch) read(c *column, from, count int) []amount.Amount {
	s.values = slices.Grow(s.values[:0], count)[:count]
	c.read(s.values, from, &s.numbers)
	return s.values
}

// Reset empties the selection.
func (s *Selection) Reset() {
	clear(s.runs)
	*s = Selection{runs: s.runs[:0]}
}

// Add takes in the rows of a table that a filter accepts. A nil filter accepts all.
func (s *Selection) Add(t *Table, name string, accepts func(Combination) bool) {
	for i := range t.groups {
		r := run{group: &t.groups[i]}
		if accepts != nil && !accepts(r.combination) {
			continue
		}
		for stripe := range s.rows {
			s.rows[stripe] += int(r.starts[stripe+1] - r.starts[stripe])
		}
		for c := range r.columns {
			if r.columns[c].name == name {
				r.column = &r.columns[c]
				s.wide, s.bound = s.wide || r.column.unit == 0, s.bound+r.column.largest()*float64(len(r.places))
				if s.unit == 0 || r.column.unit < s.unit {
					s.unit = r.column.unit
				}
			}
		}
		s.runs = append(s.runs, r)
	}
}

// Rows counts those of a stripe.
func (s *Selection) Rows(stripe int) int { return s.rows[stripe] }

// Width is the bytes of a plain bitmap up to the end of the last stripe that has rows.
func (s *Selection) Width() int {
	if len(s.runs) > 0 {
		for stripe, rows := range slices.Backward(s.rows[:]) {
			if rows > 0 {
				return min(bitmap.PlainBytes, (stripe+1)*bitmap.Block)
			}
		}
	}
	return 0
}

// Mark sets the bit of each user of a stripe who has a row.
func (s *Selection) Mark(stripe int, plain []byte) {
	for _, r := range s.runs {
		places, _ := r.stripe(stripe)
		for _, place := range places {
			plain[place>>3] |= 0x80 >> (place & 7)
		}
	}
}

// narrow reports whether any sum of the values fits in 64 bits as a number of the selection's unit. The bound only
// chooses between two exact ways to add, and leaves room for its own rounding.
func (s *Selection) narrow() bool { return !s.wide && s.bound <= float64(s.unit)*(1<<62) }

// eachNarrow gives add the values of a stripe, a run at a time, in the selection's unit.
func (s *Selection) eachNarrow(stripe int, scratch *Scratch, add func(places []uint16, numbers []int64)) {
	for _, r := range s.runs {
		places, first := r.stripe(stripe)
		if r.column == nil || len(places) == 0 {
			continue
		}
		numbers := r.column.numbers.unpack(&scratch.numbers, first, len(places))
		if r.column.unit != s.unit {
			for i, factor := 0, r.column.unit/s.unit; i < len(numbers); i++ {
				numbers[i] *= factor
			}
		}
		add(places, numbers)
	}
}

// eachWide is the slow way through the values of a stripe, for a selection that is not narrow.
func (s *Selection) eachWide(stripe int, scratch *Scratch, add func(place uint16, value amount.Amount)) {
	for _, r := range s.runs {
		if places, first := r.stripe(stripe); r.column != nil {
			for i, value := range scratch.read(r.column, first, len(places)) {
				add(places[i], value)
			}
		}
	}
}

func bitAt(plain []byte, place uint16) int64 { return int64(plain[place>>3]>>(7-place&7)) & 1 }

// Sum adds up a stripe for some users, or for all if that is nil.
func (s *Selection) Sum(stripe int, users []byte, scratch *Scratch) (sum amount.Amount) {
	if !s.narrow() {
		s.eachWide(stripe, scratch, func(place uint16, value amount.Amount) {
			if users == nil || bitAt(users, place) == 1 {
				sum = sum.Plus(value)
			}
		})
		return sum
	}
	var total int64
	s.eachNarrow(stripe, scratch, func(places []uint16, numbers []int64) { total += sumOf(places, numbers, users) })
	return amount.Millionths(total).Times(s.unit)
}

func sumOf(places []uint16, numbers []int64, users []byte) (sum int64) {
	if users == nil {
		for _, n := range numbers {
			sum += n
		}
		return sum
	}
	for i, place := range places[:len(numbers)] {
		sum += numbers[i] & -bitAt(users, place) // without a branch, which no processor could predict
	}
	return sum
}

// SumByCode is Sum for each of some codes, given that of each user. The result is in scratch.
func (s *Selection) SumByCode(stripe int, users []byte, codeOf *[StripeSize]uint16, codes int, scratch *Scratch) []amount.Amount {
	scratch.totals = slices.Grow(scratch.totals[:0], codes)[:codes]
	totals := scratch.totals
	if !s.narrow() {
		clear(totals)
		s.eachWide(stripe, scratch, func(place uint16, value amount.Amount) {
			if users == nil || bitAt(users, place) == 1 {
				totals[codeOf[place]] = totals[codeOf[place]].Plus(value)
			}
		})
		return totals
	}
	scratch.byCode = slices.Grow(scratch.byCode[:0], codes)[:codes]
	byCode := scratch.byCode
	clear(byCode)
	s.eachNarrow(stripe, scratch, func(places []uint16, numbers []int64) {
		for i, place := range places[:len(numbers)] {
			n := numbers[i]
			if users != nil {
				n &= -bitAt(users, place)
			}
			byCode[codeOf[place]] += n
		}
	})
	for code, total := range byCode {
		totals[code] = amount.Millionths(total).Times(s.unit)
	}
	return totals
}
