package bitmap

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/RoaringBitmap/roaring/v2"

	"rollcall/service/message"
)

// A stored segment is a string whose bytes tell its encoding:
//
//   - exactly PlainBytes long: a plain bitmap, as SETBIT orders it;
//   - else, with a first byte below 0x10: ascending positions of 3 bytes each,
//     big-endian (the highest position is 0x0F423F);
//   - else Roaring's portable format, whose first byte is 0x3A or 0x3B.
//
// A script can change the first two in place.

// MaxList is the most members that a stored list has.
const MaxList = 4000

var errDamaged = message.Errorf("the bytes are not a segment")

// Live encodes the set so that a script can add as many members as there is room for.
// A plain bitmap is allocated whole, since one that grows bit by bit takes nearly twice the memory in Redis.
func (s Set) Live(room int) []byte {
	if s.count+room > MaxList {
		return s.Expand()
	}
	return AppendList(nil, s.Members())
}

// Packed gives the smallest encoding. That of an empty set is empty.
func (s Set) Packed() []byte {
	liveBytes := PlainBytes
	if s.count <= MaxList {
		liveBytes = 3 * s.count
	}
	packed := s.Roaring()
	packed.RunOptimize()
	if int(packed.GetSerializedSizeInBytes()) < liveBytes {
		encoded, _ := packed.ToBytes() // writing to memory cannot fail
		return encoded
	}
	if len(s.plain) == PlainBytes {
		return s.plain
	}
	return s.Live(0)
}

// AppendList appends positions as 3 bytes each.
func AppendList(encoded []byte, positions []uint32) []byte {
	for _, p := range positions {
		encoded = append(encoded, byte(p>>16), byte(p>>8), byte(p))
	}
	return encoded
}

// Decode reads a stored segment. It may keep the bytes, and never changes them.
func Decode(encoded []byte) (Set, error) {
	switch {
	case len(encoded) == 0:
		return Set{}, nil
	case len(encoded) == PlainBytes:
		return FromPlain(encoded), nil
	case encoded[0] < 0x10:
		return decodeList(encoded)
	default:
		return decodeRoaring(encoded)
	}
}

// AppendDecoded appends the members of a stored segment that is known to be undamaged, in ascending order.
func AppendDecoded(positions []uint32, encoded []byte) ([]uint32, error) {
	switch {
	case len(encoded) == PlainBytes:
		return AppendMembers(positions, encoded), nil
	case len(encoded) == 0 || encoded[0] < 0x10:
		set, err := decodeList(encoded)
		return append(positions, set.Members()...), err
	}
	packed := roaring.New()
	if _, err := packed.FromBuffer(encoded); err != nil {
		return nil, errDamaged
	}
	from, count := len(positions), int(packed.GetCardinality())
	positions = slices.Grow(positions, count)[:from+count]
	packed.ManyIterator().NextMany(positions[from:])
	return positions, nil
}

func decodeList(encoded []byte) (Set, error) {
	if len(encoded)%3 != 0 {
		return Set{}, errDamaged
	}
	positions := make([]uint32, len(encoded)/3)
	for i := range positions {
		positions[i] = uint32(encoded[3*i])<<16 | uint32(encoded[3*i+1])<<8 | uint32(encoded[3*i+2])
		if positions[i] >= Size || i > 0 && positions[i] <= positions[i-1] {
			return Set{}, errDamaged
		}
	}
	return FromList(positions), nil
}

func decodeRoaring(encoded []byte) (Set, error) {
	packed := roaring.New()
	read, err := packed.FromBuffer(encoded)
	if err != nil || int(read) != len(encoded) || packed.Validate() != nil || packed.IsEmpty() || packed.Maximum() >= Size {
		return Set{}, errDamaged
	}
	width := widthFor(int(packed.Maximum())/8 + 1)
	if count := int(packed.GetCardinality()); sparse(count, width) {
		return Set{list: packed.ToArray(), count: count}, nil
	}
	// The words are turned round where they lie, since fresh memory is most of the cost.
	words := make([]uint64, width/8)
	packed.WriteDenseTo(words)
	plain := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), width)
	for i, word := range words {
		binary.BigEndian.PutUint64(plain[8*i:], bits.Reverse64(word))
	}
	return FromPlain(plain), nil
}

// Roaring converts the set.
func (s Set) Roaring() *roaring.Bitmap {
	if s.plain == nil {
		return roaring.BitmapOf(s.list...)
	}
	// Roaring counts bits from the other end of each byte.
	words := make([]uint64, len(s.plain)/8)
	for i := range words {
		words[i] = bits.Reverse64(binary.BigEndian.Uint64(s.plain[8*i:]))
	}
	return roaring.FromDense(words, false)
}
