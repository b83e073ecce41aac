package engine

import (
	"math/bits"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
	"rollcall/service/internal/ledger"
)

// adder works out the sums of a block. Going through a column once for each of 30 cohorts would be slow. So for as long as
// the sets have no user in common, it gives each a code, and then goes through each column once for all of them.
type adder struct {
	scratch ledger.Scratch
	speller speller
	// codes counts the sets that wait. taken has all their users, and slices those whose code has each bit.
	codes  int
	taken  []byte
	slices [][]byte
	// waiting has, by input, the sums that are owed for those sets, and columns the inputs that have any.
	waiting [][]owed
	columns []Node
	// observed has the totals of the segment so far, by observer.
	observed [][]amount.Amount
}

type owed struct {
	code int
	sum  Node
}

const (
	// mostCodes is how many sets may wait.
	mostCodes = 1<<8 - 1
	// leastRows is the fewest rows that are worth it. Fewer are added up sooner than their set is given a code.
	leastRows = 500
)

func (m *machine) column(node Node) *ledger.Selection { return &m.inputs[m.prog.nodes[node].a].rows }

// addSums runs the instructions that add up columns for one set.
func (m *machine) addSums(sums []instruction, stripe int) {
	a, users, rows := &m.adder, m.blocks[sums[0].b], 0
	everyone := sums[0].a == sums[0].b
	if users == nil && !everyone {
		return
	}
	for i := range sums {
		rows += m.column(sums[i].a).Rows(stripe)
	}
	if everyone || rows < leastRows {
		for i := range sums {
			m.prog.addTo(m.counts, sums[i].out, m.column(sums[i].a).Sum(stripe, users, &a.scratch))
		}
		return
	}
	if a.waiting == nil {
		a.waiting, a.taken = make([][]owed, len(m.prog.inputs)), make([]byte, bitmap.Block)
	}
	if a.codes == mostCodes || kernel.AndCount(a.taken[:len(users)], users) > 0 {
		m.settleSums(stripe)
	}
	a.giveCode(users)
	for i := range sums {
		in := m.prog.nodes[sums[i].a].a
		if len(a.waiting[in]) == 0 {
			a.columns = append(a.columns, in)
		}
		a.waiting[in] = append(a.waiting[in], owed{a.codes, sums[i].out})
	}
}

func (a *adder) giveCode(users []byte) {
	if a.codes++; a.codes == 1<<len(a.slices) {
		a.slices = append(a.slices, make([]byte, bitmap.Block))
	}
	kernel.Or(a.taken[:len(users)], a.taken[:len(users)], users)
	for bit, slice := range a.slices {
		if a.codes>>bit&1 == 1 {
			kernel.Or(slice[:len(users)], slice[:len(users)], users)
		}
	}
}

// settleSums adds up the sums that are owed, and begins with no codes again.
func (m *machine) settleSums(stripe int) {
	a := &m.adder
	if a.codes == 0 {
		return
	}
	used := a.slices[:bits.Len(uint(a.codes))]
	if a.codes > 1 {
		a.speller.begin()
		for bit, slice := range used {
			a.speller.spell(slice, bit)
		}
	}
	for _, in := range a.columns {
		byCode := []amount.Amount{{}, {}}
		if column := &m.inputs[in].rows; a.codes == 1 {
			byCode[1] = column.Sum(stripe, a.taken, &a.scratch)
		} else {
			byCode = column.SumByCode(stripe, nil, a.speller.codes(), a.codes+1, &a.scratch)
		}
		for _, o := range a.waiting[in] {
			m.prog.addTo(m.counts, o.sum, byCode[o.code])
		}
		a.waiting[in] = a.waiting[in][:0]
	}
	for _, slice := range used {
		clear(slice)
	}
	clear(a.taken)
	a.codes, a.columns = 0, a.columns[:0]
}

// observe keeps each user's total of a column for an observer.
func (m *machine) observe(in *instruction, stripe int) {
	a, users := &m.adder, m.blocks[in.b]
	if users == nil && in.a != in.b || m.column(in.a).Rows(stripe) == 0 {
		return
	}
	if a.observed == nil {
		a.observed = make([][]amount.Amount, len(m.prog.observers))
	}
	places, totals := m.column(in.a).PerUser(stripe, &a.scratch)
	for i, place := range places {
		if users == nil || users[place/8]&(0x80>>(place%8)) != 0 {
			a.observed[in.out] = append(a.observed[in.out], totals[i])
		}
	}
}

// tellObservers hands over the totals of a segment.
func (m *machine) tellObservers() {
	for i, totals := range m.adder.observed {
		if len(totals) > 0 {
			m.prog.observers[i](totals)
		}
		m.adder.observed[i] = totals[:0]
	}
}
