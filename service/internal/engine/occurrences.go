package engine

import (
	"encoding/binary"
	"fmt"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
)

// Occurrences is those of an event in some days' totals that a filter accepts.
type Occurrences struct {
	Record *store.Record
	Totals []store.Set
	// Accepts is nil for all of them. Filter tells it from any other.
	Accepts func(ledger.Combination) bool
	Filter  string
}

// reading is how an input is made from totals.
type reading struct {
	yields  product
	accepts func(ledger.Combination) bool
	column  string
	test    ledger.Test
	// meaning is the same for readings that are.
	meaning string
}

// product is what a reading gives.
type product uint8

const (
	// doers is the users with a row, a block at a time.
	doers product = iota
	// foldedDoers is the same for many days, each of which is let go once its users are marked.
	foldedDoers
	// passers is the users whose total passes a test.
	passers
	// values is no set, but a column for sums.
	values
	// unsummedValues is values for all the rows of one day. It is empty where the index has their sum.
	unsummedValues
)

// isSet reports whether the input's node has members. One without a reading does.
func (r *reading) isSet() bool { return r == nil || r.yields < values }

func (p *Plan) read(o Occurrences, r reading) Node {
	if len(o.Totals) == 0 {
		return Empty
	}
	r.accepts, r.meaning = o.Accepts, fmt.Sprintf("%d %q %q %v", r.yields, o.Filter, r.column, r.test)
	key, refs := []byte("totals "+r.meaning), make([]setRef, len(o.Totals))
	for i, set := range o.Totals {
		before := p.sets
		refs[i] = p.ref(Stored{o.Record, set})
		key, p.tables = binary.LittleEndian.AppendUint64(key, uint64(refs[i].name)<<32|uint64(refs[i].set)), p.tables+p.sets-before
	}
	node, known := p.byUnion[string(key)]
	if !known {
		node = p.fold(refs)
		if p.byUnion[string(key)], p.inputs[len(p.inputs)-1].reading = node, &r; r.yields != foldedDoers {
			p.views++
		}
	}
	return node
}

// Doers is the users with any of some occurrences.
func (p *Plan) Doers(o Occurrences) Node {
	if len(o.Totals) > 1 {
		return p.read(o, reading{yields: foldedDoers})
	}
	return p.read(o, reading{yields: doers})
}

// Passing is the users with any of some occurrences whose total of a column passes a test.
func (p *Plan) Passing(o Occurrences, column string, test ledger.Test) Node {
	node := p.read(o, reading{yields: passers, column: column, test: test})
	p.Keep(node)
	return node
}

// Everyone stands for the users of a sum that leaves nobody out. It is no set, and takes part in no operation.
const Everyone Node = -1

// Sum is a total that a plan asks for.
type Sum int32

// term is a column that is added up for some users, to a Sum or for an observer.
type term struct {
	column, within Node
	out            Node
}

// users is the second operand of the term's instruction.
func (t term) users() Node {
	if t.within == Everyone {
		return t.column
	}
	return t.within
}

// Sum asks for the total of a column over those of some occurrences that the users of a set had.
func (p *Plan) Sum(o Occurrences, column string, within Node) Sum {
	sum := Sum(p.sums)
	p.sums++
	add := func(o Occurrences, yields product) {
		if node := p.read(o, reading{yields: yields, column: column}); node != Empty {
			p.terms = append(p.terms, term{node, within, Node(sum)})
		}
	}
	switch {
	case within == Empty:
	case within != Everyone || o.Accepts != nil:
		add(o, values)
	default:
		for i := range o.Totals {
			add(Occurrences{Record: o.Record, Totals: o.Totals[i : i+1]}, unsummedValues)
		}
	}
	return sum
}

// Observe has visit called, from any goroutine, with the totals of a column that each user has among some occurrences:
// once for each segment with such users in a set. It may change the slice, but not keep it.
func (p *Plan) Observe(o Occurrences, column string, within Node, visit func([]amount.Amount)) {
	if node := p.read(o, reading{yields: values, column: column}); node != Empty && within != Empty {
		p.observed, p.observers = append(p.observed, term{node, within, Node(len(p.observers))}), append(p.observers, visit)
	}
}

// limbs is how many of an answer's counts hold one sum, 32 bits to each. So they can be added and cached like any other.
const limbs = 4

func (p *Plan) slots() int { return len(p.counted) + limbs*p.sums }

func (p *Plan) addTo(counts []int64, sum Node, value amount.Amount) {
	high, low := value.Bits()
	slots := counts[len(p.counted)+limbs*int(sum):][:limbs]
	slots[0] += int64(uint32(low))
	slots[1] += int64(low >> 32)
	slots[2] += int64(uint32(high))
	slots[3] += high >> 32
}

// Sum returns a total that the plan asked for.
func (a *Answer) Sum(sum Sum) (total amount.Amount) {
	for limb := limbs - 1; limb >= 0; limb-- {
		total = total.Times(1 << 32).Plus(amount.Millionths(a.counts[a.firstSum+limbs*int(sum)+limb]))
	}
	return total
}

// summed returns the sum of an input that the index has, so that its totals need no reading.
func (t *task) summed(in input) (sum amount.Amount, known bool) {
	if in.reading == nil || in.reading.yields != unsummedValues || t.surveys[in.sets[0].name] == nil {
		return sum, false
	}
	return t.surveys[in.sets[0].name].Entries[in.sets[0].set].Sum(in.reading.column)
}

// addSummed adds the sums that a task's indexes have to the answer.
func (w *worker) addSummed(t *task) {
	for _, term := range w.prog.terms {
		if sum, known := t.summed(w.prog.inputs[w.prog.nodes[term.column].a]); known {
			w.prog.addTo(w.answer.counts, term.out, sum)
		}
	}
}

// addTable is add for an input that is made from totals.
func (o *operand) addTable(table *ledger.Table, r *reading) {
	if o.rows.Add(table, r.column, r.accepts); r.yields != foldedDoers {
		return
	}
	if width := o.rows.Width(); width > 0 {
		o.own(width)
		for start := 0; start < width; start += bitmap.Block {
			o.rows.Mark(start/bitmap.Block, o.plain[start:])
		}
	}
	o.rows.Reset()
}

// readBlock is operand.block for an input that is made from totals.
func (m *machine) readBlock(o *operand, r *reading, stripe int, buffer func() []byte) []byte {
	if !r.isSet() || o.rows.Rows(stripe) == 0 {
		return nil
	}
	block := buffer()
	if clear(block); r.yields == doers {
		o.rows.Mark(stripe, block)
		return block
	}
	o.rows.MarkPassing(stripe, r.test, block, &m.adder.scratch)
	return block
}
