package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/format"
)

// millionthsOf is the millionths in one unit of a decimal, by its scale.
var millionthsOf = [...]int64{1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// number is that of a Cell.
func (t *valueType) number(value []byte) int64 {
	switch {
	case t.kind == date:
		return product(integer(value), secondsPerDay*1e9)
	case t.kind == timestamp && t.physical == format.Int64:
		return product(integer(value), int64(t.unit))
	case t.kind == timestamp:
		if midnight, clock := product(integer(value[8:])-julian1970, secondsPerDay*1e9), integer(value[:8]); midnight > 0 && clock >= 0 {
			return max(midnight+clock, 0)
		}
	case t.kind == decimal && t.isInteger() && t.scale < len(millionthsOf):
		return product(integer(value), millionthsOf[t.scale])
	case t.physical == format.Double && t.kind == float:
		// No two decimals of up to 15 digits are the same double, so one that gives it back is its shortest.
		number := math.Float64frombits(binary.LittleEndian.Uint64(value))
		if millionths := math.Round(number * 1e6); math.Abs(millionths) < 1e15 && millionths/1e6 == number {
			return int64(millionths)
		}
	}
	return 0
}

// product is 0 if it would overflow, or come near that.
func product(a, b int64) int64 {
	if math.Abs(float64(a)*float64(b)) > 9e18 {
		return 0
	}
	return a * b
}
