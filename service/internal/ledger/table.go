package ledger

import (
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/internal/bitmap"
)

const (
	// StripeSize is the positions that are worked on at a time: those of one bitmap.Block.
	StripeSize = 8 * bitmap.Block
	// Stripes is how many a segment has.
	Stripes = (bitmap.Size + StripeSize - 1) / StripeSize
)

// Table is rows as they are read. It is never changed. A user may have several rows of one combination, which add up.
type Table struct {
	groups  []group
	imports []uint64
	weight  int
}

// group is the rows of one combination in one block, in the order of their users.
type group struct {
	combination Combination
	// columns is those of the block, in which the group begins at the row first.
	columns []column
	first   int
	// places has each user's place in their stripe, and starts the first row of each stripe.
	places []uint16
	starts [Stripes + 1]uint32
}

// groupBytes is about what a group takes beside its rows.
const groupBytes = 256

// Weight is the memory that the table holds, in bytes. A nil table holds none.
func (t *Table) Weight() int {
	if t == nil {
		return 0
	}
	return t.weight
}

// Borrows reports whether encoded totals can only be read with their day's set.
func Borrows(encoded []byte) bool {
	body, _, err := unseal(encoded)
	return err == nil && body[0] == borrowedUsers
}

// decoder has the buffers of Decode.
type decoder struct {
	users           []uint32
	numbers, others []int64
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Decode reads blocks. set is the encoded set of their day, which they may borrow their users from. The table keeps the
// blocks' bytes, and never changes them.
func Decode(encoded, set []byte) (*Table, error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	t := &Table{weight: len(encoded)}
	// clearedBefore has, for a user whose rows were dropped, the first group that came after that.
	var clearedBefore map[uint32]int
	for len(encoded) > 0 {
		body, rest, err := unseal(encoded)
		if err == nil {
			err = d.readUsers(&body, set)
		}
		if err != nil {
			return nil, err
		}
		for _, position := range body.positions(nil, &d.numbers) {
			if clearedBefore == nil {
				clearedBefore = map[uint32]int{}
			}
			clearedBefore[position] = len(t.groups)
		}
		for range body.count() {
			t.imports = append(t.imports, body.word())
		}
		d.readRows(t, &body)
		encoded = rest
	}
	if clearedBefore != nil {
		return t.sheet(func(group int, position uint32) bool { return group >= clearedBefore[position] }).table(), nil
	}
	return t, nil
}

func (d *decoder) readUsers(body *reader, set []byte) (err error) {
	switch {
	case body.bytes(1)[0] == ownUsers:
		d.users = body.positions(d.users[:0], &d.numbers)
	case body.word() == xxhash.Sum64(set):
		d.users, err = bitmap.AppendDecoded(d.users[:0], set)
	default:
		err = errDamaged
	}
	return err
}

// readRows adds a group for each combination of a block.
func (d *decoder) readRows(t *Table, body *reader) {
	combinations := body.combinations()
	packedSizes := body.packed(len(combinations))
	sizes, rows := packedSizes.unpack(&d.numbers, 0, len(combinations)), 0
	for _, size := range sizes {
		rows += int(size)
	}
	rowsOfUser, combinationOfRow := body.packed(len(d.users)), body.packed(rows)
	columns := make([]column, body.count())
	for i := range columns {
		columns[i] = body.column(rows)
	}
	places, first := make([]uint16, rows), 0
	for i, c := range combinations {
		t.groups = append(t.groups, group{combination: c, columns: columns, first: first, places: places[first : first+int(sizes[i])]})
		first, t.weight = first+int(sizes[i]), t.weight+groupBytes+len(c)+2*int(sizes[i])
	}
	if groups := t.groups[len(t.groups)-len(combinations):]; len(groups) == 1 {
		groups[0].fill(d.users)
	} else {
		deal(groups, d.users, rowsOfUser.unpack(&d.numbers, 0, len(d.users)), combinationOfRow.unpack(&d.others, 0, rows))
	}
}

// fill gives a group all the users of its block.
func (g *group) fill(users []uint32) {
	places := g.places[:len(users)]
	for i, position := range users {
		places[i] = uint16(position)
	}
	for stripe := range g.starts {
		at, _ := slices.BinarySearch(users, uint32(stripe*StripeSize))
		g.starts[stripe] = uint32(at)
	}
}

// deal gives each group the users who have a row of its combination.
func deal(groups []group, users []uint32, rowsOfUser, combinationOfRow []int64) {
	user, at, dealt := 0, 0, make([]uint32, len(groups))
	for stripe := range Stripes {
		for ; user < len(users) && int(users[user]/StripeSize) == stripe; user++ {
			for range rowsOfUser[user] {
				c := combinationOfRow[at]
				groups[c].places[dealt[c]] = uint16(users[user])
				dealt[c]++
				at++
			}
		}
		for c := range groups {
			groups[c].starts[stripe+1] = dealt[c]
		}
	}
}

// Users is those who have a row.
func (t *Table) Users() bitmap.Set {
	var users bitmap.Builder
	for i := range t.groups {
		for g, stripe := &t.groups[i], uint32(0); stripe < Stripes; stripe++ {
			for _, place := range g.places[g.starts[stripe]:g.starts[stripe+1]] {
				users.Add(stripe*StripeSize + uint32(place))
			}
		}
	}
	return users.Take()
}

// Sheet returns the rows, to be changed.
func (t *Table) Sheet() *Sheet { return t.sheet(func(int, uint32) bool { return true }) }

// SheetOf is Sheet for the rows of some users.
func (t *Table) SheetOf(users bitmap.Set) *Sheet {
	return t.sheet(func(_ int, position uint32) bool { return users.Contains(position) })
}

// Without returns the table without the rows of some users.
func (t *Table) Without(users bitmap.Set) *Table {
	if users.Len() == 0 || users.Without(t.Users()).Len() == users.Len() {
		return t
	}
	return t.sheet(func(_ int, position uint32) bool { return !users.Contains(position) }).table()
}

func (t *Table) sheet(wanted func(group int, position uint32) bool) *Sheet {
	s := &Sheet{imports: slices.Compact(slices.Sorted(slices.Values(t.imports))), unfolded: true} // several blocks may list a file
	var scratch Scratch
	for i := range t.groups {
		g := &t.groups[i]
		from, number, kept := len(s.rows), s.number(g.combination), make([]int, 0, len(g.places))
		for stripe := range uint32(Stripes) {
			for at := g.starts[stripe]; at < g.starts[stripe+1]; at++ {
				if position := stripe*StripeSize + uint32(g.places[at]); wanted(i, position) {
					s.addRow(position, number)
					kept = append(kept, int(at))
				}
			}
		}
		for c := range g.columns {
			values, into := scratch.read(&g.columns[c], g.first, len(g.places)), s.column(g.columns[c].name)[from:]
			for n, at := range kept {
				into[n] = values[at]
			}
		}
	}
	return s
}

func (s *Sheet) table() *Table {
	t, _ := Decode(s.Encode(), nil) // what was just encoded can be read
	return t
}

// Contents returns the combinations that the rows have, and what is kept of them as far as the rows show it.
func (s *Sheet) Contents() ([]Combination, Keeps) {
	s.fold()
	keeps := Keeps{Times: slices.Contains(s.names, Times), Amounts: slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return name == Times })}
	for _, c := range s.combinations {
		keeps.Properties = c.appendNames(keeps.Properties)
	}
	return s.combinations, keeps
}
