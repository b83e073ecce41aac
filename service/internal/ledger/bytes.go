package ledger

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/message"
)

var errDamaged = message.Errorf("the bytes are not totals")

// checksumBytes end what is sealed. They also let a reader of packed numbers load a whole word at the last of them.
const checksumBytes = 8

// seal puts a body between its length and its checksum.
func seal(body []byte) []byte {
	sealed := binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen32+len(body)+checksumBytes), uint64(len(body)))
	return binary.LittleEndian.AppendUint64(append(sealed, body...), xxhash.Sum64(body))
}

// unseal checks the first body of some bytes, and returns those that follow it.
func unseal(encoded []byte) (body reader, rest []byte, err error) {
	length, n := binary.Uvarint(encoded)
	if n <= 0 || length > uint64(len(encoded)) || n+int(length)+checksumBytes > len(encoded) {
		return nil, nil, errDamaged
	}
	end := n + int(length)
	if xxhash.Sum64(encoded[n:end]) != binary.LittleEndian.Uint64(encoded[end:]) {
		return nil, nil, errDamaged
	}
	return encoded[n : end+checksumBytes], encoded[end+checksumBytes:], nil
}

// reader is the rest of a body whose checksum has matched, so that it has the form in which it was written.
type reader []byte

func (r *reader) bytes(n int) []byte {
	taken := (*r)[:n]
	*r = (*r)[n:]
	return taken
}

func (r *reader) count() int {
	value, n := binary.Uvarint(*r)
	*r = (*r)[n:]
	return int(value)
}

func (r *reader) word() uint64 { return binary.LittleEndian.Uint64(r.bytes(8)) }

func appendText(encoded []byte, text string) []byte {
	return append(binary.AppendUvarint(encoded, uint64(len(text))), text...)
}

// packed is whole numbers, each stored as its distance from the least in as many bits as the greatest needs.
type packed struct {
	least int64
	width int
	// data runs on to the end of the sealed bytes.
	data []byte
}

// maxWidth is the most bits of a packed number. With more, one load of a word would not reach them all.
const maxWidth = 56

func appendPacked(encoded []byte, numbers []int64) []byte {
	if len(numbers) == 0 {
		return encoded
	}
	least := slices.Min(numbers)
	width := bits.Len64(uint64(slices.Max(numbers) - least))
	encoded = append(binary.AppendVarint(encoded, least), byte(width))
	start, size := len(encoded), (len(numbers)*width+7)/8
	encoded = slices.Grow(encoded, size+8)[:start+size+8]
	at, pending, held := start, uint64(0), 0
	for _, n := range numbers {
		pending |= uint64(n-least) << held
		binary.LittleEndian.PutUint64(encoded[at:], pending)
		held += width
		at, pending, held = at+held/8, pending>>(held&^7), held%8
	}
	return encoded[:start+size]
}

func (r *reader) packed(count int) packed {
	if count == 0 {
		return packed{}
	}
	least, n := binary.Varint(*r)
	p := packed{least: least, width: int(r.bytes(n + 1)[n])}
	p.data = *r
	r.bytes((count*p.width + 7) / 8)
	return p
}

// unpack returns count numbers from a place on, in a buffer that it grows as needed.
func (p *packed) unpack(buffer *[]int64, from, count int) []int64 {
	*buffer = slices.Grow((*buffer)[:0], count)[:count]
	numbers, data, least := *buffer, p.data, p.least
	bit, width, mask := uint(from*p.width), uint(p.width), uint64(1)<<p.width-1
	for i := range numbers {
		at := bit >> 3
		numbers[i] = least + int64(binary.LittleEndian.Uint64(data[at:at+8])>>(bit&7)&mask)
		bit += width
	}
	return numbers
}

// appendPositions packs ascending positions as the gaps between them.
func appendPositions(encoded []byte, positions []uint32) []byte {
	gaps, last := make([]int64, len(positions)), uint32(0)
	for i, position := range positions {
		gaps[i], last = int64(position-last), position
	}
	return appendPacked(binary.AppendUvarint(encoded, uint64(len(gaps))), gaps)
}

func (r *reader) positions(into []uint32, buffer *[]int64) []uint32 {
	count := r.count()
	gaps, position := r.packed(count), uint32(0)
	for _, gap := range gaps.unpack(buffer, 0, count) {
		position += uint32(gap)
		into = append(into, position)
	}
	return into
}
