package ledger

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
)

// Sheet is rows that can be changed. Rows of the same user and combination add up. The zero Sheet is empty.
type Sheet struct {
	rows         []row
	combinations []Combination
	numbers      map[Combination]uint32
	// columns has a value of each row for each of names.
	names   []string
	columns [][]amount.Amount
	// imports tells which files have been imported into the rows.
	imports []uint64
	// unfolded says that fold has work to do.
	unfolded bool
}

// row has the number of its combination.
type row struct{ position, combination uint32 }

// Cell is what an occurrence adds to a column.
type Cell struct {
	Column string
	Value  amount.Amount
}

// Len counts the rows, of which some may repeat others.
func (s *Sheet) Len() int { return len(s.rows) }

// Add adds a row.
func (s *Sheet) Add(position uint32, c Combination, cells ...Cell) {
	at := s.addRow(position, s.number(c))
	for _, cell := range cells {
		s.column(cell.Column)[at] = cell.Value
	}
}

func (s *Sheet) addRow(position, combination uint32) (at int) {
	for i := range s.columns {
		s.columns[i] = append(s.columns[i], amount.Amount{})
	}
	s.rows, s.unfolded = append(s.rows, row{position, combination}), true
	return len(s.rows) - 1
}

// fewCombinations are searched without a map, which would cost a live write more than its rows do.
const fewCombinations = 12

func (s *Sheet) number(c Combination) uint32 {
	if s.numbers == nil && len(s.combinations) < fewCombinations {
		if !slices.Contains(s.combinations, c) {
			s.combinations = append(s.combinations, c)
		}
		return uint32(slices.Index(s.combinations, c))
	}
	if s.numbers == nil {
		s.numbers = map[Combination]uint32{}
		for number, known := range s.combinations {
			s.numbers[known] = uint32(number)
		}
	}
	number, known := s.numbers[c]
	if !known {
		number = uint32(len(s.combinations))
		s.numbers[c], s.combinations = number, append(s.combinations, c)
	}
	return number
}

// column returns the values of a column, which it adds if there is none.
func (s *Sheet) column(name string) []amount.Amount {
	at := slices.Index(s.names, name)
	if at < 0 {
		at, s.names, s.columns = len(s.names), append(s.names, name), append(s.columns, make([]amount.Amount, len(s.rows)))
	}
	return s.columns[at]
}

// value is 0 in a column that the sheet lacks.
func (s *Sheet) value(column string, at int) amount.Amount {
	if i := slices.Index(s.names, column); i >= 0 {
		return s.columns[i][at]
	}
	return amount.Amount{}
}

// Move adds each row to the sheet, and at the position, that place gives for its user. A nil sheet leaves the row out.
func (s *Sheet) Move(place func(position uint32) (*Sheet, uint32)) {
	for i, r := range s.rows {
		into, position := place(r.position)
		if into == nil {
			continue
		}
		at := into.addRow(position, into.number(s.combinations[r.combination]))
		for c, name := range s.names {
			into.column(name)[at] = s.columns[c][i]
		}
	}
}

// Take adds the rows that another sheet has of some users.
func (s *Sheet) Take(other *Sheet, users bitmap.Set) {
	other.Move(func(position uint32) (*Sheet, uint32) {
		if users.Contains(position) {
			return s, position
		}
		return nil, 0
	})
}

// Inherit notes that the sheet has rows of the files that were imported into another. It lists each as its complement.
func (s *Sheet) Inherit(other *Sheet) {
	for _, file := range other.imports {
		s.imports = append(s.imports, ^file)
	}
}

// Clear drops the rows of some users.
func (s *Sheet) Clear(users bitmap.Set) {
	kept := 0
	for i, r := range s.rows {
		if users.Contains(r.position) {
			continue
		}
		for _, values := range s.columns {
			values[kept] = values[i]
		}
		s.rows[kept], kept = r, kept+1
	}
	for i := range s.columns {
		s.columns[i] = s.columns[i][:kept]
	}
	s.rows, s.unfolded = s.rows[:kept], true
}

// Users is those who have a row.
func (s *Sheet) Users() bitmap.Set {
	positions := make([]uint32, len(s.rows))
	for i, r := range s.rows {
		positions[i] = r.position
	}
	return bitmap.FromList(positions)
}

// Sums adds up each column.
func (s *Sheet) Sums() []Cell {
	sums := make([]Cell, len(s.names))
	for i, name := range s.names {
		sums[i].Column = name
		for _, value := range s.columns[i] {
			sums[i].Value = sums[i].Value.Plus(value)
		}
	}
	return sums
}

// fold sorts the combinations that are in use, sorts the rows by user and combination, and adds up the rows that repeat.
func (s *Sheet) fold() {
	if !s.unfolded {
		return
	}
	folded := Sheet{names: s.names, columns: make([][]amount.Amount, len(s.names)), imports: s.imports, rows: make([]row, 0, len(s.rows))}
	used, renumbered := make([]bool, len(s.combinations)), make([]uint32, len(s.combinations))
	for _, r := range s.rows {
		used[r.combination] = true
	}
	for _, c := range slices.Sorted(slices.Values(s.combinations)) {
		if old := s.number(c); used[old] {
			renumbered[old] = folded.number(c)
		}
	}
	for i := range folded.columns {
		folded.columns[i] = make([]amount.Amount, 0, len(s.rows))
	}
	for _, i := range s.order(renumbered) {
		r := row{s.rows[i].position, renumbered[s.rows[i].combination]}
		last := len(folded.rows) - 1
		if last < 0 || folded.rows[last] != r {
			last = folded.addRow(r.position, r.combination)
		}
		for c, values := range folded.columns {
			values[last] = values[last].Plus(s.columns[c][i])
		}
	}
	*s = folded
	s.unfolded = false
}

// order lists the rows by user, and then by the rank of their combination.
func (s *Sheet) order(ranks []uint32) []uint32 {
	// Plain numbers are sorted several times as fast as by a function, which is left to each user's few rows.
	keys, order := make([]uint64, len(s.rows)), make([]uint32, len(s.rows))
	for i, r := range s.rows {
		keys[i] = uint64(r.position)<<32 | uint64(i)
	}
	slices.Sort(keys)
	for from, to := 0, 0; from < len(keys); from = to {
		for ; to < len(keys) && keys[to]>>32 == keys[from]>>32; to++ {
			order[to] = uint32(keys[to])
		}
		if to-from > 1 {
			slices.SortFunc(order[from:to], func(a, b uint32) int { return cmp.Compare(ranks[s.rows[a].combination], ranks[s.rows[b].combination]) })
		}
	}
	return order
}

// The first byte of a block's body says where its users are.
const (
	ownUsers      = 0
	borrowedUsers = 1
)

// Encode gives the sheet as a block, or no bytes if it has no rows. Blocks that are put one after another add up.
func (s *Sheet) Encode() []byte { return s.EncodeAfter(bitmap.Set{}) }

// EncodeAfter is Encode for a block that first drops the rows which earlier blocks have of some users.
func (s *Sheet) EncodeAfter(cleared bitmap.Set) []byte {
	if len(s.rows)+cleared.Len() == 0 {
		return nil
	}
	return s.encode(cleared, nil)
}

// EncodeBeside is Encode for a sheet whose users are exactly those of an encoded set. It leaves them out, so the block can
// only be read with those very bytes.
func (s *Sheet) EncodeBeside(set []byte) []byte { return s.encode(bitmap.Set{}, set) }

func (s *Sheet) encode(cleared bitmap.Set, set []byte) []byte {
	s.fold()
	var (
		users              []uint32
		rowsOfUser         []int64
		combinationOfRow   = make([]int64, len(s.rows))
		rowsOfCombinations = make([]int64, len(s.combinations))
	)
	for i, r := range s.rows {
		if i == 0 || r.position != s.rows[i-1].position {
			users, rowsOfUser = append(users, r.position), append(rowsOfUser, 0)
		}
		rowsOfUser[len(users)-1]++
		rowsOfCombinations[r.combination]++
		combinationOfRow[i] = int64(r.combination)
	}
	body := make([]byte, 0, 64+8*len(s.rows))
	if set != nil {
		body = binary.LittleEndian.AppendUint64(append(body, borrowedUsers), xxhash.Sum64(set))
	} else {
		body = appendPositions(append(body, ownUsers), users)
	}
	body = binary.AppendUvarint(appendPositions(body, cleared.Members()), uint64(len(s.imports)))
	for _, id := range s.imports {
		body = binary.LittleEndian.AppendUint64(body, id)
	}
	body = appendPacked(appendCombinations(body, s.combinations), rowsOfCombinations)
	body = appendPacked(appendPacked(body, rowsOfUser), combinationOfRow)
	return seal(s.appendColumns(body, rowsOfCombinations))
}

// appendColumns writes the values of one combination after another, so that a filter reads only those that it wants.
func (s *Sheet) appendColumns(body []byte, rowsOfCombinations []int64) []byte {
	body = binary.AppendUvarint(body, uint64(len(s.names)))
	values, next := make([]amount.Amount, len(s.rows)), make([]int64, len(s.combinations))
	for c, name := range s.names {
		start := int64(0)
		for i, rows := range rowsOfCombinations {
			next[i], start = start, start+rows
		}
		for i, r := range s.rows {
			values[next[r.combination]] = s.columns[c][i]
			next[r.combination]++
		}
		body = appendColumn(body, name, values)
	}
	return body
}
