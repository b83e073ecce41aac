package ledger

import (
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
)

// PerUser adds up a stripe for each user who has a row. It returns their ascending places and their totals, both in scratch.
func (s *Selection) PerUser(stripe int, scratch *Scratch) (places []uint32, totals []amount.Amount) {
	var users [bitmap.Block]byte
	s.Mark(stripe, users[:])
	places = bitmap.AppendMembers(scratch.places[:0], users[:])
	totals = slices.Grow(scratch.totals[:0], len(places))[:len(places)]
	scratch.places, scratch.totals = places, totals
	if !s.narrow() {
		if scratch.wide == nil {
			scratch.wide = new([StripeSize]amount.Amount)
		}
		s.eachWide(stripe, scratch, func(place uint16, value amount.Amount) { scratch.wide[place] = scratch.wide[place].Plus(value) })
		for i, place := range places {
			totals[i], scratch.wide[place] = scratch.wide[place], amount.Amount{}
		}
		return places, totals
	}
	byUser := s.addNarrow(stripe, scratch)
	for i, place := range places {
		totals[i], byUser[uint16(place)] = amount.Millionths(byUser[uint16(place)]).Times(s.unit), 0
	}
	return places, totals
}

// addNarrow adds up a stripe by place, in the selection's unit. The caller must make the result zeros again.
func (s *Selection) addNarrow(stripe int, scratch *Scratch) *[StripeSize]int64 {
	if scratch.narrow == nil {
		scratch.narrow = new([StripeSize]int64)
	}
	byUser := scratch.narrow
	s.eachNarrow(stripe, scratch, func(places []uint16, numbers []int64) {
		for i, place := range places[:len(numbers)] {
			byUser[place] += numbers[i]
		}
	})
	return byUser
}

// Test says which of the users whose total is below, equal to or above a number pass.
type Test struct {
	Than                amount.Amount
	Below, Equal, Above bool
}

// Passes reports whether a total does.
func (t Test) Passes(total amount.Amount) bool {
	return [...]bool{t.Below, t.Equal, t.Above}[1+total.Compare(t.Than)]
}

// crowded is the fewest rows of a stripe for which MarkPassing clears all its totals, and does not look for their users.
const crowded = 4000

// MarkPassing is Mark for the users whose total passes a test.
func (s *Selection) MarkPassing(stripe int, test Test, plain []byte, scratch *Scratch) {
	high, low := test.Than.Bits()
	if than := int64(low); high == than>>63 && s.unit != 0 && s.narrow() && s.rows[stripe] >= crowded {
		s.markNarrow(stripe, than, test, plain, scratch)
		return
	}
	places, totals := s.PerUser(stripe, scratch)
	for i, place := range places {
		if test.Passes(totals[i]) {
			plain[place>>3] |= 0x80 >> (place & 7)
		}
	}
}

// markNarrow compares in the selection's unit, in which than, in millionths, may lie between two numbers.
func (s *Selection) markNarrow(stripe int, than int64, test Test, plain []byte, scratch *Scratch) {
	floor, ceiling := than/s.unit, than/s.unit
	if rest := than % s.unit; rest < 0 {
		floor--
	} else if rest > 0 {
		ceiling++
	}
	bits := [4]byte{byte(oneIf(test.Below) << 7), byte(oneIf(test.Equal) << 7), byte(oneIf(test.Above) << 7)}
	byUser := s.addNarrow(stripe, scratch)
	for _, r := range s.runs {
		places, _ := r.stripe(stripe)
		for _, place := range places {
			total := byUser[place]
			plain[place>>3] |= bits[(oneIf(total >= ceiling)+oneIf(total > floor))&3] >> (place & 7)
		}
	}
	clear(byUser[:])
}

// oneIf is compiled without a branch.
func oneIf(condition bool) uint {
	if condition {
		return 1
	}
	return 0
}

// Of adds up the rows of one position, and reports whether it has any.
func (s *Selection) Of(position uint32) (total amount.Amount, found bool) {
	var scratch Scratch
	for _, r := range s.runs {
		places, first := r.stripe(int(position / StripeSize))
		at, has := slices.BinarySearch(places, uint16(position))
		if found = found || has; has && r.column != nil {
			total = total.Plus(scratch.read(r.column, first+at, 1)[0])
		}
	}
	return total, found
}
