package ledger

import (
	"encoding/binary"

	"rollcall/service/amount"
)

// column is one stored number for each row of a block.
type column struct {
	name string
	// unit is the millionths that 1 stands for in numbers: a power of ten. It is 0 for a column whose values are too large
	// to be packed, which has all 16 bytes of each in wide.
	unit    int64
	numbers packed
	wide    []byte
}

const (
	// maxUnit lets prices in round thousands take no bits for their zeros.
	maxUnit = 1_000_000_000_000
	// maxPacked is the greatest magnitude of a packed number, so that the distance of any two has at most maxWidth bits.
	maxPacked = 1<<(maxWidth-1) - 1
	wideBytes = 16
)

// scaled returns values as whole numbers of the largest unit that they share. The unit is 0 if they are too large.
func scaled(values []amount.Amount) (numbers []int64, unit int64) {
	numbers, unit = make([]int64, len(values)), maxUnit
	for i, value := range values {
		high, low := value.Bits()
		if numbers[i] = int64(low); high != numbers[i]>>63 {
			return nil, 0
		}
		for numbers[i]%unit != 0 {
			unit /= 10
		}
	}
	for i := range numbers {
		if numbers[i] /= unit; numbers[i] > maxPacked || numbers[i] < -maxPacked {
			return nil, 0
		}
	}
	return numbers, unit
}

func appendColumn(encoded []byte, name string, values []amount.Amount) []byte {
	numbers, unit := scaled(values)
	if encoded = binary.AppendUvarint(appendText(encoded, name), uint64(unit)); unit != 0 {
		return appendPacked(encoded, numbers)
	}
	for _, value := range values {
		high, low := value.Bits()
		encoded = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(encoded, low), uint64(high))
	}
	return encoded
}

func (r *reader) column(rows int) column {
	c := column{name: string(r.bytes(r.count())), unit: int64(r.count())}
	if c.unit != 0 {
		c.numbers = r.packed(rows)
	} else {
		c.wide = r.bytes(rows * wideBytes)
	}
	return c
}

// read fills values with those from a row on.
func (c *column) read(values []amount.Amount, from int, buffer *[]int64) {
	if c.unit != 0 {
		for i, n := range c.numbers.unpack(buffer, from, len(values)) {
			values[i] = amount.Millionths(n).Times(c.unit)
		}
		return
	}
	for i := range values {
		value := c.wide[(from+i)*wideBytes:]
		values[i] = amount.FromBits(int64(binary.LittleEndian.Uint64(value[8:])), binary.LittleEndian.Uint64(value))
	}
}

// largest is at least the magnitude of each of the column's millionths.
func (c *column) largest() float64 {
	least := float64(c.numbers.least)
	return max(-least, least+float64(uint64(1)<<c.numbers.width)) * float64(c.unit)
}
