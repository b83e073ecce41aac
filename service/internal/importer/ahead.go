package importer

import (
	"sync"
	"sync/atomic"
)

// A chunk of rows that were read ahead ends at either size.
const (
	chunkRows  = 1024
	chunkBytes = 256 << 10
)

// chunk is rows, and the error that came after them.
type chunk struct {
	rows []row
	// cells is the memory that the rows' cells share.
	cells []string
	err   error
}

// cacheLine is the bytes that a processor may fetch together.
const cacheLine = 128

// cursor is the loader's position in a chunk. It changes with every row, so the
// padding keeps it out of any cache line that the reading processor uses.
type cursor struct {
	_ [cacheLine]byte
	chunk
	at int
	_  [cacheLine]byte
}

// readAhead cuts lines into cells on another processor while the rows before them
// are loaded. Call stop when done; it returns once the file is no longer being read.
func (next source) readAhead() (rows stream, stop func()) {
	const chunks = 8
	var (
		filled, free = make(chan chunk, chunks), make(chan chunk, chunks)
		stopped      atomic.Bool
		reader       sync.WaitGroup
	)
	for range chunks - 1 {
		free <- chunk{}
	}
	reader.Go(func() {
		for c := range free {
			c.fill(next, &stopped)
			if filled <- c; c.err != nil {
				return
			}
		}
	})
	c := new(cursor)
	rows = func() (*row, error) {
		for c.at == len(c.rows) {
			if c.err != nil {
				return nil, c.err
			}
			free <- c.chunk
			c.chunk, c.at = <-filled, 0
		}
		c.at++
		return &c.rows[c.at-1], nil
	}
	return rows, func() {
		stopped.Store(true)
		close(free)
		reader.Wait()
	}
}

func (c *chunk) fill(next source, stopped *atomic.Bool) {
	// Clearing takes the memory back from the other processor's cache in one sweep. Row by row, each write would wait for that.
	clear(c.rows)
	clear(c.cells)
	rows, cells := c.rows[:0], c.cells[:0]
	for size := 0; len(rows) < chunkRows && size < chunkBytes && !stopped.Load(); {
		r, err := next()
		if err != nil {
			c.err = err
			break
		}
		from := len(cells)
		for _, cell := range r.cells {
			cells, size = append(cells, cell), size+len(cell)+1
		}
		rows = append(rows, row{})
		kept := &rows[len(rows)-1] // filled in place, which is faster than copying a row there
		kept.line, kept.cells, kept.flaws = r.line, cells[from:len(cells):len(cells)], r.flaws
	}
	c.rows, c.cells = rows, cells
}
