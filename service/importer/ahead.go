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

// chunk is rows, and the error that came after them. It is compact, since every
// byte of it passes from one processor's cache to the other's.
type chunk struct {
	rows  []place
	cells []string
	// flawed has, by position, the few rows that are more than their line and cells.
	flawed map[int]row
	err    error
}

// place is a row's line, and where its cells begin and end in a chunk's.
type place struct {
	line     int
	from, to int32
}

func (c *chunk) row(at int) row {
	if len(c.flawed) > 0 {
		if r, found := c.flawed[at]; found {
			return r
		}
	}
	p := c.rows[at]
	return row{line: p.line, cells: c.cells[p.from:p.to:p.to]}
}

// readAhead cuts lines into cells on another processor while the rows before them
// are loaded. Call stop when done; it returns once the file is no longer being read.
func (next source) readAhead() (rows source, stop func()) {
	const chunks = 8
	var (
		filled, free = make(chan *chunk, chunks), make(chan *chunk, chunks)
		stopped      atomic.Bool
		reader       sync.WaitGroup
	)
	for range chunks - 1 {
		free <- new(chunk)
	}
	reader.Go(func() {
		for c := range free {
			c.fill(next, &stopped)
			if filled <- c; c.err != nil {
				return
			}
		}
	})
	c, at := new(chunk), 0
	rows = func() (row, error) {
		for at == len(c.rows) {
			if c.err != nil {
				return row{}, c.err
			}
			free <- c
			c, at = <-filled, 0
		}
		at++
		return c.row(at - 1), nil
	}
	return rows, func() {
		stopped.Store(true)
		close(free)
		reader.Wait()
	}
}

func (c *chunk) fill(next source, stopped *atomic.Bool) {
	c.rows, c.cells, c.flawed = c.rows[:0], c.cells[:0], map[int]row{}
	for size := 0; len(c.rows) < chunkRows && size < chunkBytes && !stopped.Load(); {
		r, err := next()
		if err != nil {
			c.err = err
			return
		}
		if r.flaw != nil || r.unusable != nil {
			c.flawed[len(c.rows)] = r.clone()
		}
		c.rows = append(c.rows, place{r.line, int32(len(c.cells)), int32(len(c.cells) + len(r.cells))})
		for _, cell := range r.cells {
			c.cells, size = append(c.cells, cell), size+len(cell)+1
		}
	}
}
