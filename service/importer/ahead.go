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

// chunk is rows with cells of their own, and the error that came after them.
type chunk struct {
	rows  []row
	cells []string
	err   error
}

// readAhead cuts lines into cells on another processor while the rows before them
// are loaded. Call stop when done; it returns once the file is no longer being read.
func (next source) readAhead() (rows source, stop func()) {
	const chunks = 3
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
		return c.rows[at-1], nil
	}
	return rows, func() {
		stopped.Store(true)
		close(free)
		reader.Wait()
	}
}

func (c *chunk) fill(next source, stopped *atomic.Bool) {
	c.rows, c.cells = c.rows[:0], c.cells[:0]
	for size := 0; len(c.rows) < chunkRows && size < chunkBytes && !stopped.Load(); {
		r, err := next()
		if err != nil {
			c.err = err
			return
		}
		from := len(c.cells)
		c.cells = append(c.cells, r.cells...)
		r.cells = c.cells[from:len(c.cells):len(c.cells)]
		c.rows = append(c.rows, r)
		for _, cell := range r.cells {
			size += len(cell) + 1
		}
	}
}
