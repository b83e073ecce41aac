package importer

import (
	"cmp"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// fingerprints hashes all that a file says in a row, whichever columns are used.
type fingerprints struct {
	// ofLine is nil unless the file knows them, because its rows have only the cells that are used.
	ofLine func(line int) (uint64, error)
	// partitions is the hash of the file's folders. ownWidth is 0 unless some of them are columns, which come after that many.
	partitions uint64
	ownWidth   int
	hashed     []byte
}

func (f *fingerprints) of(r *row) (hash uint64, err error) {
	switch {
	case f.ofLine != nil:
		hash, err = f.ofLine(r.line)
	case r.stored != nil && r.stored.object != "":
		hash = xxhash.Sum64String(r.stored.object)
	default:
		own := row{cells: r.cells[:cmp.Or(f.ownWidth, len(r.cells))]}
		f.hashed = f.hashed[:0]
		for _, cell := range own.cells[:own.width()] {
			f.hashed = append(binary.AppendUvarint(f.hashed, uint64(len(cell))), cell...)
		}
		hash = xxhash.Sum64(f.hashed)
	}
	return hash + f.partitions, err
}
