package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/format"
)

// maxCellBytes is far more than any id, name or value may have. A longer text is cut, and is then refused for its length all the same.
const maxCellBytes = 1 << 10

const (
	secondsPerDay = 24 * 60 * 60
	// julian1970 is the number of 1970-01-01 among the days that an INT96 counts.
	julian1970 = 2_440_588
)

// spell appends the text that a careful export would have for a value.
func (t *valueType) spell(to, value []byte) []byte {
	switch t.kind {
	case text:
		return appendCut(to, value)
	case boolean:
		return strconv.AppendBool(to, value[0] != 0)
	case uuid:
		for _, part := range [...][]byte{value[:4], value[4:6], value[6:8], value[8:10]} {
			to = append(hex.AppendEncode(to, part), '-')
		}
		return hex.AppendEncode(to, value[10:])
	case date:
		return appendDay(to, time.Unix(integer(value)*secondsPerDay, 0).UTC())
	case clock:
		return appendClock(to, t.time(value))
	case timestamp:
		when := t.time(value)
		if to = appendClock(append(appendDay(to, when), ' '), when); t.utc {
			to = append(to, 'Z')
		}
	case decimal:
		return t.appendDecimal(to, value)
	case unsigned:
		return strconv.AppendUint(to, uint64(integer(value))&(math.MaxUint64>>(64-8*len(value))), 10)
	case float:
		return appendFloat(to, value)
	case opaque:
	}
	return to
}

func appendCut(to, value []byte) []byte {
	if len(value) > maxCellBytes {
		if value = bytes.TrimRight(value, " \x00"); len(value) > maxCellBytes { // a wide CHAR column is padded
			return append(append(to, bytes.ToValidUTF8(value[:maxCellBytes], nil)...), "…"...)
		}
	}
	return append(to, value...)
}

// integer reads a value of four or eight bytes.
func integer(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

func (t *valueType) time(value []byte) time.Time {
	switch {
	case t.physical == format.Int96:
		return time.Unix((integer(value[8:])-julian1970)*secondsPerDay, integer(value[:8])).UTC()
	case t.unit == time.Millisecond:
		return time.UnixMilli(integer(value)).UTC()
	case t.unit == time.Microsecond:
		return time.UnixMicro(integer(value)).UTC()
	}
	return time.Unix(0, integer(value)).UTC()
}

// appendDay and appendClock are several times faster than a layout.
func appendDay(to []byte, when time.Time) []byte {
	year, month, day := when.Date()
	if year < 0 || year > 9999 {
		return when.AppendFormat(to, time.DateOnly)
	}
	to = appendPair(appendPair(to, year/100), year%100)
	return appendPair(append(appendPair(append(to, '-'), int(month)), '-'), day)
}

func appendClock(to []byte, when time.Time) []byte {
	hour, minute, second := when.Clock()
	to = appendPair(append(appendPair(append(appendPair(to, hour), ':'), minute), ':'), second)
	if fraction := when.Nanosecond(); fraction != 0 {
		point := len(to)
		to = strconv.AppendInt(to, int64(1e9+fraction), 10)
		to[point] = '.'
		return bytes.TrimRight(to, "0")
	}
	return to
}

func appendPair(to []byte, n int) []byte { return append(to, byte('0'+n/10), byte('0'+n%10)) }

func (t *valueType) appendDecimal(to, value []byte) []byte {
	first := len(to)
	switch {
	case t.isInteger():
		to = strconv.AppendInt(to, integer(value), 10)
	case len(value) == 0 || len(value) > maxDecimalBytes:
		return append(to, '?')
	default:
		to = appendBigEndian(to, value)
	}
	if t.scale == 0 {
		return to
	}
	if to[first] == '-' {
		first++
	}
	for len(to)-first <= t.scale {
		to = slices.Insert(to, first, '0')
	}
	return slices.Insert(to, len(to)-t.scale, '.')
}

// appendBigEndian reads a number in two's complement.
func appendBigEndian(to, value []byte) []byte {
	small, fits := int64(int8(value[0])), true
	for _, b := range value[1:] {
		fits = fits && small<<8>>8 == small
		small = small<<8 | int64(b)
	}
	if fits {
		return strconv.AppendInt(to, small, 10)
	}
	number := new(big.Int).SetBytes(value)
	if int8(value[0]) < 0 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	return number.Append(to, 10)
}

// appendFloat gives the shortest digits that stand for the value, and none for NaN, which is how pandas writes NULL.
// A number too large to have all its whole digits keeps an exponent, by which a rounded id is refused.
func appendFloat(to, value []byte) []byte {
	var number, exact float64
	if len(value) == 4 {
		number, exact = float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 1<<24
	} else {
		number, exact = math.Float64frombits(binary.LittleEndian.Uint64(value)), 1<<53
	}
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return to
	case size == 0:
		return append(to, '0')
	case size >= exact || size < 1e-20:
		return strconv.AppendFloat(to, number, 'E', -1, 8*len(value))
	}
	return strconv.AppendFloat(to, number, 'f', -1, 8*len(value))
}
