package ledger

// Builder gathers rows in little more memory than they take once they are added up and encoded. The zero Builder is
// ready to use.
type Builder struct {
	pending Sheet
	blocks  []byte
	// folded is the length of blocks when they were last made into one.
	folded int
}

const (
	// pendingRows is how many rows wait to be encoded. An import may have tens of thousands of builders.
	pendingRows = 256
	// leastFolded is the fewest bytes that are worth making into one block.
	leastFolded = 64 << 10
)

// Add adds a row.
func (b *Builder) Add(position uint32, c Combination, cells ...Cell) {
	if b.pending.Add(position, c, cells...); b.pending.Len() < pendingRows {
		return
	}
	b.blocks, b.pending = append(b.blocks, b.pending.Encode()...), Sheet{}
	if len(b.blocks) > leastFolded+3*b.folded {
		b.blocks = b.Sheet().Encode()
		b.folded = len(b.blocks)
	}
}

// Sheet returns a copy of the rows.
func (b *Builder) Sheet() *Sheet {
	t, _ := Decode(b.blocks, nil) // they have never left this process
	s := t.Sheet()
	b.pending.Move(func(position uint32) (*Sheet, uint32) { return s, position })
	return s
}

// BuilderOf returns a builder with the rows of a sheet.
func BuilderOf(s *Sheet) *Builder {
	blocks := s.Encode()
	return &Builder{blocks: blocks, folded: len(blocks)}
}
