package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"rollcall/service/fault"
)

// values gives those of a page in turn, each as its plain encoding has it but for a length, and valid until the next.
// It gives nil once the page has no more.
type values func() []byte

// decoder gives the values of a page that has count entries, nulls included.
func (c *cursor) decoder(encoding format.Encoding, data []byte, count int) values {
	size, isBytes := c.size, c.physical == format.ByteArray || c.physical == format.FixedLenByteArray
	switch {
	case encoding == format.Plain && c.physical == format.Boolean:
		return booleans(runs{pass: c.pass, width: 1, left: 8 * len(data), packed: data})
	case encoding == format.RLE && c.physical == format.Boolean:
		levels, _ := cutSized(data)
		return booleans(runs{pass: c.pass, width: 1, data: levels})
	case encoding == format.Plain:
		return func() (value []byte) {
			value, data = cutPlain(data, size)
			return value
		}
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // DuckDB and Spark still write it
		indexes := runs{pass: c.pass}
		if len(data) > 0 {
			indexes.width, indexes.data = int(data[0]), data[1:]
		}
		return func() []byte { return c.dictionary.at(int(indexes.next()), size) }
	case encoding == format.ByteStreamSplit && size > 0:
		return splitValues(data, size)
	case encoding == format.DeltaBinaryPacked && c.isInteger():
		numbers, _ := c.deltas(data, count)
		return integers(numbers, size)
	case encoding == format.DeltaLengthByteArray && size == 0:
		return sizedValues(c.deltas(data, count))
	case encoding == format.DeltaByteArray && isBytes:
		prefixes, rest := c.deltas(data, count)
		return prefixedValues(prefixes, sizedValues(c.deltas(rest, count)), size)
	}
	c.fail(errEncoding(encoding))
	return nil
}

func errEncoding(encoding format.Encoding) error {
	return fault.New(fault.InvalidInput, "the Parquet file is damaged, or has an encoding (%d) that cannot be read; export it again", int(encoding))
}

// cutPlain takes off a value of a size, or for 0 one that follows its length. The value is nil if the data is too short.
func cutPlain(data []byte, size int) (value, rest []byte) {
	if size == 0 {
		return cutSized(data)
	}
	return cut(data, size)
}

func cutSized(data []byte) (value, rest []byte) {
	if len(data) < 4 {
		return nil, nil
	}
	return cut(data[4:], int(binary.LittleEndian.Uint32(data)))
}

func cut(data []byte, size int) (value, rest []byte) {
	if size < 0 || size > len(data) {
		return nil, nil
	}
	return data[:size], data[size:]
}

// dictionary is the values that a chunk's pages give by number.
type dictionary struct {
	data []byte
	// starts is where each value's length stands, if their lengths differ.
	starts []uint32
}

func (d *dictionary) index() {
	for value, rest := []byte{}, d.data; len(rest) > 0 && value != nil; value, rest = cutSized(rest) {
		d.starts = append(d.starts, uint32(len(d.data)-len(rest)))
	}
}

func (d *dictionary) at(index, size int) (value []byte) {
	switch {
	case size > 0 && (index+1)*size <= len(d.data):
		value = d.data[index*size:][:size]
	case index < len(d.starts):
		value, _ = cutSized(d.data[d.starts[index]:])
	}
	return value
}

func booleans(bits runs) values {
	value := make([]byte, 1)
	return func() []byte {
		value[0] = byte(bits.next())
		return value
	}
}

// splitValues reads a page that has the first byte of every value, then the second, and so on.
func splitValues(data []byte, size int) values {
	var value []byte
	at, count := 0, len(data)/size
	return func() []byte {
		if at == count {
			return nil
		}
		value = value[:0]
		for i := range size {
			value = append(value, data[i*count+at])
		}
		at++
		return value
	}
}

func integers(numbers []int64, size int) values {
	value := make([]byte, 8)
	return func() []byte {
		if len(numbers) == 0 {
			return nil
		}
		binary.LittleEndian.PutUint64(value, uint64(numbers[0]))
		numbers = numbers[1:]
		return value[:size]
	}
}

func sizedValues(sizes []int64, data []byte) values {
	return func() (value []byte) {
		if len(sizes) > 0 {
			value, data = cut(data, int(int32(sizes[0])))
			sizes = sizes[1:]
		}
		return value
	}
}

// prefixedValues reads values that each begin with a part of the one before.
func prefixedValues(prefixes []int64, suffixes values, size int) values {
	value := []byte{}
	return func() []byte {
		suffix := suffixes()
		if suffix == nil || len(prefixes) == 0 || int(uint32(prefixes[0])) > len(value) {
			return nil
		}
		if value, prefixes = append(value[:uint32(prefixes[0])], suffix...), prefixes[1:]; size > 0 && len(value) != size {
			return nil
		}
		return value
	}
}

// deltas decodes up to limit integers, and gives the data after them. Those of 32 bits are the lower halves.
func (c *cursor) deltas(data []byte, limit int) (numbers []int64, rest []byte) {
	count, size := measureDeltas(data)
	if size == 0 || count > limit || !c.hold(&c.pageBytes, 8*count) {
		return nil, nil // which is damage only if the page has a value that is not null
	}
	numbers, err := new(delta.BinaryPackedEncoding).DecodeInt64(nil, data[:size])
	if err != nil {
		return nil, nil
	}
	return numbers, data[size:]
}

// measureDeltas gives how many integers the data begins with, and their bytes, or 0 if it is damaged.
func measureDeltas(data []byte) (count, size int) {
	var header [4]uint64 // the size of a block, its miniblocks, the count, and the first integer
	for i := range header {
		var n int
		if header[i], n = binary.Uvarint(data[size:]); n <= 0 || i < 3 && header[i] > maxRun {
			return 0, 0
		}
		size += n
	}
	block, minis, count := int(header[0]), int(header[1]), int(header[2])
	if minis == 0 || block < minis || block%(32*minis) != 0 {
		return 0, 0
	}
	for left := count - 1; left > 0; {
		_, n := binary.Uvarint(data[min(size, len(data)):]) // the least delta
		if n <= 0 || size+n+minis > len(data) {
			return 0, 0
		}
		widths := data[size+n:][:minis]
		for size += n + minis; len(widths) > 0 && left > 0; widths = widths[1:] {
			if widths[0] > 64 {
				return 0, 0
			}
			size, left = size+block/minis*int(widths[0])/8, left-block/minis
		}
	}
	return count, min(size, len(data)) // some writers leave out the padding of the last miniblock
}
