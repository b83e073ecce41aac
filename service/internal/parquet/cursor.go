package parquet

// cursor reads one column from the first row to the last. It holds one page, and its chunk's dictionary.
type cursor struct {
	*pass
	*leaf
	page
	// nextGroup is the row group after that of chunk.
	nextGroup int
	chunk     chunk
	// rowsLeft is the rows of the chunk that are not begun, and unread its entries that lie beyond the page.
	rowsLeft, unread int64
	// pageOffset is that of the page, and offset that of the next.
	pageOffset, offset int64
	dictionary         dictionary
	buffer             []byte
	// pageBytes and dictionaryBytes are its shares of what the pass holds.
	pageBytes, dictionaryBytes int
	// parked says that the cursor has let go of its pages, after reading skip entries of the one at offset.
	parked bool
	skip   int
}

func (p *pass) cursor(l *leaf) *cursor { return &cursor{pass: p, leaf: l} }

// next gives the first entry of the next row: its definition level, and its value or nil. For
// a column within a list or a map, call take for as long as continues reports true.
func (c *cursor) next() (definition uint32, value []byte) {
	if c.rowsLeft == 0 {
		c.beginChunk()
	}
	if c.rowsLeft--; c.left == 0 && !c.load() || c.repetition != 0 {
		c.damaged()
		return 0, nil
	}
	return c.take()
}

// continues reports whether the row has another entry.
func (c *cursor) continues() bool {
	if c.left%(1<<12) == 1 { // one row can have billions
		c.fail(c.ctx.Err())
	}
	return c.err == nil && (c.left > 0 || c.load()) && c.repetition != 0
}

func (c *cursor) take() (definition uint32, value []byte) {
	definition = c.definitions.next()
	if definition >= c.defined {
		if value = c.values(); value == nil || definition > c.defined {
			c.damaged()
		}
	}
	if c.left--; c.repeated > 0 && c.left > 0 {
		c.repetition = c.repetitions.next()
	}
	return definition, value
}

func (c *cursor) beginChunk() {
	if c.left > 0 || c.unread > 0 || c.nextGroup == len(c.groups) {
		c.damaged()
		return
	}
	group := c.groups[c.nextGroup]
	c.nextGroup++
	c.chunk, c.rowsLeft, c.parked = group.Chunks[c.index].Meta, group.Rows, false
	c.unread, c.offset, c.dictionary = c.chunk.Values, c.chunk.start(), dictionary{data: c.dictionary.data[:0]}
	if c.repeated == 0 && c.unread != c.rowsLeft {
		c.damaged()
	}
}

// load reads pages until one has entries. It reports false at the end of the chunk, and after an error.
func (c *cursor) load() bool {
	if c.parked && c.unread > 0 {
		c.resume()
	}
	for c.left == 0 && c.unread > 0 && c.err == nil {
		c.fail(c.ctx.Err())
		c.pageOffset = c.offset
		c.offset = c.readPage(c.offset)
	}
	return c.left > 0 && c.err == nil
}

// park lets go of all memory between two rows, so that any number of columns can take turns.
func (c *cursor) park() {
	if c.left > 0 {
		c.skip, c.offset, c.unread = c.entries-c.left, c.pageOffset, c.unread+int64(c.entries)
	}
	c.release(&c.pageBytes)
	c.release(&c.dictionaryBytes)
	c.page, c.dictionary, c.buffer, c.parked = page{}, dictionary{}, nil, true
}

func (c *cursor) resume() {
	skip := c.skip
	c.parked, c.skip = false, 0
	if header, _ := c.readHeader(c.chunk.start()); header.DictionaryPageHeader.Valid {
		c.readPage(c.chunk.start())
	}
	for ; skip > 0 && (c.left > 0 || c.load()); skip-- {
		c.take()
	}
}
