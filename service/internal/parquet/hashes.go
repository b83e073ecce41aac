package parquet

import (
	"context"
	"io"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// windowRows is how many rows are hashed at a time. The columns take turns, so a file of any width holds one page.
const windowRows = 1 << 20

// hashedBytes is how much of a value is hashed, beside its length. A dictionary can repeat a huge one for nothing.
const hashedBytes = 64 << 10

// Hashes gives a hash of all the values in each row, some rows at a time, and then io.EOF. Encodings, compression,
// row groups, the order of columns and columns of nulls make no difference. Stores remember these hashes, so they must never change.
func (f *File) Hashes(ctx context.Context) func(*[]uint64) error { return f.hashes(ctx, windowRows) }

func (f *File) hashes(ctx context.Context, window int64) func(*[]uint64) error {
	p := &pass{File: f, ctx: ctx}
	cursors := make([]*cursor, len(f.leaves))
	for i, l := range f.leaves {
		cursors[i] = p.cursor(l)
	}
	groups, left := f.groups, int64(0)
	return func(into *[]uint64) error {
		if left == 0 {
			if len(groups) == 0 {
				return io.EOF
			}
			left, groups = groups[0].Rows, groups[1:]
		}
		*into = append((*into)[:0], make([]uint64, min(left, window))...)
		left -= int64(len(*into))
		for _, c := range cursors {
			c.addHashes(*into)
			c.park()
		}
		return p.err
	}
}

func (c *cursor) addHashes(sums []uint64) {
	seed := xxhash.Sum64String(c.path + c.inner)
	if c.isKey {
		seed = mix(seed) // a map's keys have the path of its values
	}
	for i := 0; i < len(sums) && c.err == nil; i++ {
		if i%blockRows == 0 {
			c.fail(c.ctx.Err())
		}
		_, value := c.next()
		for hash := seed; ; _, value = c.take() {
			if hash = mix(hash + uint64(len(value))); value != nil {
				hash = mix(hash ^ xxhash.Sum64(value[:min(len(value), hashedBytes)]))
				sums[i] += hash
			}
			if c.repeated == 0 || !c.continues() {
				break
			}
		}
	}
}

// mix spreads each bit over all the others.
func mix(word uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(word+golden, golden)
	return high ^ low
}
