package ledger

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
)

// Pool adds up several selections for each user of one stripe, so that the totals of any set of users can then be
// described. The zero Pool is empty.
type Pool struct {
	// users has those with a row, as a plain bitmap.
	users [bitmap.Block]byte
	rows  int
	// A user's total is their narrow millionths plus their wide amount. Both are zeros for all others.
	narrow *[StripeSize]int64
	wide   *[StripeSize]amount.Amount
	// bound is at least the magnitudes of all in narrow together, and widened says that wide is in use.
	bound   float64
	widened bool
}

// Moments describes the totals of some users exactly.
type Moments struct {
	// Users counts those who have a row.
	Users int64
	Sum   amount.Amount
	// Squares is the sum of the squares of their millionths, in words from the lowest.
	Squares [SquareWords]uint64
}

// SquareWords is enough for the squares of a stripe's totals, each of which is far below 2^120.
const SquareWords = 4

// Add takes in the rows that some users have in a stripe, or all rows if that is nil.
func (p *Pool) Add(s *Selection, stripe int, users []byte, scratch *Scratch) {
	if p.narrow == nil {
		p.narrow = new([StripeSize]int64)
	}
	for _, r := range s.runs {
		places, first := r.stripe(stripe)
		p.rows += len(places)
		switch {
		case len(places) == 0:
		case r.column == nil:
			p.addNarrow(places, make([]int64, len(places)), 0, users)
		case p.fits(r.column, len(places)):
			p.addNarrow(places, r.column.numbers.unpack(&scratch.numbers, first, len(places)), r.column.unit, users)
		default:
			p.addWide(places, scratch.read(r.column, first, len(places)), users)
		}
	}
}

// fits makes room in narrow for some rows of a column, if there is any. Like Selection.narrow, it only chooses between two exact ways.
func (p *Pool) fits(c *column, rows int) bool {
	bound := p.bound + c.largest()*float64(rows)
	if c.unit == 0 || bound > 1<<62 {
		return false
	}
	p.bound = bound
	return true
}

func (p *Pool) addNarrow(places []uint16, numbers []int64, unit int64, users []byte) {
	totals := p.narrow
	if users == nil {
		for i, place := range places[:len(numbers)] {
			totals[place] += numbers[i] * unit
			p.users[place>>3] |= 0x80 >> (place & 7)
		}
		return
	}
	for i, place := range places[:len(numbers)] {
		totals[place] += numbers[i] * unit & -bitAt(users, place)
		p.users[place>>3] |= users[place>>3] & (0x80 >> (place & 7))
	}
}

func (p *Pool) addWide(places []uint16, values []amount.Amount, users []byte) {
	if p.widened = true; p.wide == nil {
		p.wide = new([StripeSize]amount.Amount)
	}
	for i, place := range places {
		if users == nil || bitAt(users, place) == 1 {
			p.wide[place] = p.wide[place].Plus(values[i])
			p.users[place>>3] |= 0x80 >> (place & 7)
		}
	}
}

// wordAt is 64 users of a plain bitmap, with the first in the highest bit.
func wordAt(plain []byte, at int) uint64 { return binary.BigEndian.Uint64(plain[at:]) }

// placeOf is that of the user in the lowest bit of a word that was read at some byte.
func placeOf(word uint64, at int) uint16 { return uint16(8*at + 63 - bits.TrailingZeros64(word)) }

// Moments describes the totals of those in a plain bitmap, whose length is a multiple of 8.
func (p *Pool) Moments(users []byte) (m Moments) {
	if p.rows == 0 {
		return m
	}
	if p.widened {
		return p.wideMoments(users)
	}
	// The squares add up to no more than the square of bound, so two words hold them.
	var sum int64
	var high, low uint64
	for at, totals := 0, p.narrow; at < len(users); at += 8 {
		word := wordAt(users, at) & wordAt(p.users[:], at)
		for m.Users += int64(bits.OnesCount64(word)); word != 0; word &= word - 1 {
			total := totals[placeOf(word, at)]
			size := uint64(max(total, -total))
			upper, lower := bits.Mul64(size, size)
			var carry uint64
			low, carry = bits.Add64(low, lower, 0)
			high, _ = bits.Add64(high, upper, carry)
			sum += total
		}
	}
	m.Sum, m.Squares[0], m.Squares[1] = amount.Millionths(sum), low, high
	return m
}

func (p *Pool) wideMoments(users []byte) (m Moments) {
	var squares, size, lower big.Int
	for at := 0; at < len(users); at += 8 {
		for word := wordAt(users, at) & wordAt(p.users[:], at); word != 0; word &= word - 1 {
			total := p.wide[placeOf(word, at)].Plus(amount.Millionths(p.narrow[placeOf(word, at)]))
			high, low := total.Bits()
			size.Add(size.Lsh(size.SetInt64(high), 64), lower.SetUint64(low))
			squares.Add(&squares, size.Mul(&size, &size))
			m.Users, m.Sum = m.Users+1, m.Sum.Plus(total)
		}
	}
	words := squares.FillBytes(make([]byte, 8*SquareWords))
	for i := range m.Squares {
		m.Squares[i] = wordAt(words, 8*(SquareWords-1-i))
	}
	return m
}

// Reset empties the pool.
func (p *Pool) Reset() {
	switch {
	case p.rows == 0:
		return
	case p.rows >= crowded:
		clear(p.narrow[:])
	default:
		for at := 0; at < len(p.users); at += 8 {
			for word := wordAt(p.users[:], at); word != 0; word &= word - 1 {
				p.narrow[placeOf(word, at)] = 0
			}
		}
	}
	if p.widened {
		clear(p.wide[:])
	}
	clear(p.users[:])
	p.rows, p.bound, p.widened = 0, 0, false
}
