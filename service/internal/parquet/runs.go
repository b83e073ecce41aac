package parquet

import "encoding/binary"

// runs decodes the mix of repeated and bit-packed numbers in which levels and the indexes into a dictionary
// are written. It gives one at a time, so a run of any length takes no memory.
type runs struct {
	pass *pass
	data []byte
	// width is the bits of each number.
	width int
	// left is how many the current run still has. They are all value, unless they are packed: then the next begins at bit.
	left   int
	value  uint32
	packed []byte
	bit    int
}

// constantRuns is the levels of a column that stores none.
var constantRuns = runs{left: maxRun}

const maxRun = 1 << 31

func (r *runs) next() uint32 {
	if r.left == 0 || r.packed != nil {
		return r.decode()
	}
	r.left--
	return r.value
}

func (r *runs) decode() uint32 {
	for r.left == 0 {
		r.beginRun()
	}
	if r.left--; r.packed == nil {
		return r.value
	}
	var word uint64
	if rest := r.packed[r.bit/8:]; len(rest) >= 8 {
		word = binary.LittleEndian.Uint64(rest)
	} else {
		word = littleEndian(rest)
	}
	word >>= r.bit % 8
	r.bit += r.width
	return uint32(word & (1<<r.width - 1))
}

func (r *runs) beginRun() {
	header, n := binary.Uvarint(r.data)
	count, isPacked := int(min(header>>1, maxRun)), header&1 == 1
	size := (r.width + 7) / 8
	if n <= 0 || r.width > 32 || !isPacked && n+size > len(r.data) {
		r.pass.damaged()
		*r = constantRuns
		return
	}
	data := r.data[n:]
	switch r.value, r.packed, r.bit = 0, nil, 0; {
	case !isPacked:
		r.left, r.value = count, uint32(littleEndian(data[:size]))
	case r.width == 0:
		r.left = 8 * count
	default:
		size = min(count*r.width, len(data)) // some writers leave out the padding of the last run
		r.left, r.packed = 8*size/r.width, data[:size]
	}
	r.data = data[size:]
}

func littleEndian(data []byte) (word uint64) {
	for i, b := range data {
		word |= uint64(b) << (8 * i)
	}
	return word
}
