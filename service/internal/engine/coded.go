package engine

import (
	"cmp"
	"slices"
	"unsafe"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
)

// A sum for each value of a dimension needs no set for each value. Its slices spell every user's code, and one pass over
// a column then adds each row to the sum of its user's code.

// Coded says of a set that it is the users of Within whose bits in Slices, from the lowest, spell Code.
type Coded struct {
	Within Node
	Slices []Node
	Code   uint32
}

const (
	// leastCoded is the fewest values for whose sums that is quicker.
	leastCoded = 4
	// mostSlices bounds the codes, all of which are gone through for each block of a column.
	mostSlices = 13
)

// IsCoded tells the plan how a set that it has was made, which may speed up sums for it.
func (p *Plan) IsCoded(set Node, how Coded) {
	if set == Empty || len(how.Slices) == 0 || len(how.Slices) > mostSlices {
		return
	}
	if p.coded == nil {
		p.coded = map[Node]Coded{}
	}
	p.coded[set] = how
}

// spelling tells the slices of one dimension from those of another.
type spelling struct {
	lowest Node
	width  int
}

// codedSums is the sums of one column for the values of one dimension, among some users.
type codedSums struct {
	spelling
	column, within Node
}

// codedPass is one pass over a column, with the terms that it serves.
type codedPass struct {
	codedSums
	slices []Node
	terms  []term
	codes  []uint32
}

// sortTerms puts the terms that are worth it into passes, those of one dimension together, and returns the others.
func (prog *program) sortTerms() (others []term) {
	var passes []*codedPass
	places := map[codedSums]*codedPass{}
	for _, t := range prog.terms {
		how, coded := prog.coded[t.within]
		if !coded {
			others = append(others, t)
			continue
		}
		key := codedSums{spelling{how.Slices[0], len(how.Slices)}, t.column, how.Within}
		if places[key] == nil {
			places[key] = &codedPass{codedSums: key, slices: how.Slices}
			passes = append(passes, places[key])
		}
		places[key].terms, places[key].codes = append(places[key].terms, t), append(places[key].codes, how.Code)
	}
	for _, pass := range passes {
		if len(pass.terms) < leastCoded {
			others = append(others, pass.terms...)
		} else {
			prog.passes = append(prog.passes, pass)
		}
	}
	slices.SortStableFunc(prog.passes, func(a, b *codedPass) int {
		return cmp.Or(cmp.Compare(a.lowest, b.lowest), cmp.Compare(a.width, b.width))
	})
	return others
}

// spread has, for each byte of a plain bitmap, its eight bits as the lowest of eight codes.
var spread = func() (table [256][2]uint64) {
	for b := range table {
		codes := (*[8]uint16)(unsafe.Pointer(&table[b]))
		for i := range codes {
			codes[i] = uint16(b >> (7 - i) & 1)
		}
	}
	return table
}()

// speller turns slices into the code of each of a block's users.
type speller struct {
	// words is the codes, eight to an element.
	words *[bitmap.Block][2]uint64
}

// begin makes every code 0.
func (s *speller) begin() {
	if s.words == nil {
		s.words = new([bitmap.Block][2]uint64)
	}
	clear(s.words[:])
}

// spell sets a bit in the codes of a slice's users.
func (s *speller) spell(slice []byte, bit int) {
	words, shift := s.words[:len(slice)], uint(bit)&63
	for i, b := range slice {
		words[i][0] |= spread[b][0] << shift
		words[i][1] |= spread[b][1] << shift
	}
}

func (s *speller) codes() *[ledger.StripeSize]uint16 {
	return (*[ledger.StripeSize]uint16)(unsafe.Pointer(s.words))
}

// spellerOf returns the speller of a pass's dimension, begun afresh unless it has that one's codes for the block already.
func (m *machine) spellerOf(pass *codedPass) *speller {
	if m.spelt != pass.spelling {
		m.speller.begin()
		m.spelt = pass.spelling
	}
	return &m.speller
}

func (m *machine) addCoded(in *instruction, stripe int) {
	pass, users := m.prog.passes[in.out], m.blocks[in.b]
	if users == nil || m.column(in.a).Rows(stripe) == 0 {
		return
	}
	byCode := m.column(in.a).SumByCode(stripe, users, m.spellerOf(pass).codes(), 1<<pass.width, &m.adder.scratch)
	for i, t := range pass.terms {
		m.prog.addTo(m.counts, t.out, byCode[pass.codes[i]])
	}
}
