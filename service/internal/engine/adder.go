package engine

import (
	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
	"rollcall/service/internal/ledger"
)

// adder works out the sums of a block. Going through a column once for each of 300 cities or 30 cohorts would be slow. So
// it sorts the users into classes, by which of such sets they are in, and goes through each column once for all of them.
type adder struct {
	scratch ledger.Scratch
	classOf *[ledger.StripeSize]uint16
	// classes begins with that of the users who are in none of the sets.
	classes []class
	sets    int32
	// waiting has, by input, the sums that are owed once the classes are known, and columns the inputs that have any.
	waiting [][]owed
	columns []Node
	places  []uint32
	bySet   []amount.Amount
	// observed has the totals of the segment so far, by observer.
	observed [][]amount.Amount
}

// class is the users of an earlier class who are in one more set.
type class struct {
	parent uint16
	set    int32
	// child is the class that its users join who are in the set splitBy, counted from 1.
	child   uint16
	splitBy int32
}

type owed struct {
	set int32
	sum Node
}

const (
	// mostClasses is how many there may be before the sums are settled. Sets that overlap can double them each time.
	mostClasses = 1024
	// Rough costs, in rows of a column, of sorting one user into a class, and of finding the users of a block.
	rowsPerUser, rowsPerBlock = 2, 1000
)

func (m *machine) column(node Node) *ledger.Selection { return &m.inputs[m.prog.nodes[node].a].rows }

// addSums runs the instructions that add up columns for one set.
func (m *machine) addSums(sums []instruction, stripe int) {
	users, rows := m.blocks[sums[0].b], 0
	everyone := sums[0].a == sums[0].b
	if users == nil && !everyone {
		return
	}
	for i := range sums {
		rows += m.column(sums[i].a).Rows(stripe)
	}
	if everyone || rows <= rowsPerBlock || rows <= rowsPerBlock+rowsPerUser*kernel.Count(users) {
		for i := range sums {
			m.prog.addTo(m.counts, sums[i].out, m.column(sums[i].a).Sum(stripe, users, &m.adder.scratch))
		}
		return
	}
	a := &m.adder
	if a.classOf == nil {
		a.classOf, a.classes, a.waiting = new([ledger.StripeSize]uint16), []class{{}}, make([][]owed, len(m.prog.inputs))
	}
	a.sort(users)
	for i := range sums {
		in := m.prog.nodes[sums[i].a].a
		if len(a.waiting[in]) == 0 {
			a.columns = append(a.columns, in)
		}
		a.waiting[in] = append(a.waiting[in], owed{a.sets, sums[i].out})
	}
	if len(a.classes) > mostClasses || a.sets > mostClasses {
		m.settleSums(stripe)
	}
}

// sort splits the classes by one more set.
func (a *adder) sort(users []byte) {
	a.sets++
	a.places = bitmap.AppendMembers(a.places[:0], users)
	for _, place := range a.places {
		old := a.classOf[uint16(place)]
		if a.classes[old].splitBy != a.sets {
			a.classes[old].splitBy, a.classes[old].child = a.sets, uint16(len(a.classes))
			a.classes = append(a.classes, class{parent: old, set: a.sets})
		}
		a.classOf[uint16(place)] = a.classes[old].child
	}
}

// settleSums adds up the sums that are owed, and begins with no classes again.
func (m *machine) settleSums(stripe int) {
	a := &m.adder
	if a.sets == 0 {
		return
	}
	for _, in := range a.columns {
		byClass := m.inputs[in].rows.SumByClass(stripe, nil, a.classOf, len(a.classes), &a.scratch)
		a.bySet = append(a.bySet[:0], make([]amount.Amount, a.sets+1)...)
		for c := len(a.classes) - 1; c > 0; c-- { // a class comes after its parent
			class := a.classes[c]
			a.bySet[class.set], byClass[class.parent] = a.bySet[class.set].Plus(byClass[c]), byClass[class.parent].Plus(byClass[c])
		}
		for _, o := range a.waiting[in] {
			m.prog.addTo(m.counts, o.sum, a.bySet[o.set])
		}
		a.waiting[in] = a.waiting[in][:0]
	}
	clear(a.classOf[:])
	a.classes, a.sets, a.columns = append(a.classes[:0], class{}), 0, a.columns[:0]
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
