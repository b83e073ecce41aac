package parquet

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// kind is what a column's values mean.
type kind uint8

const (
	// opaque is the kinds that no cell can show, such as intervals and shapes.
	opaque kind = iota
	text
	boolean
	uuid
	date
	clock
	timestamp
	// The kinds from here on are numbers.
	decimal
	unsigned
	float
)

// maxDecimalBytes and maxScale are those of the widest decimals that warehouses have, of 256 bits.
const (
	maxDecimalBytes = 32
	maxScale        = 76
)

// valueType says how to read a column's values. A signed integer is a decimal without a scale.
type valueType struct {
	physical format.Type
	// size is the bytes of each value, or 0 if they differ.
	size int
	kind kind
	// scale is a decimal's, and unit what a time or a timestamp counts. utc says that a timestamp is an instant, and no reading of a clock.
	scale int
	unit  time.Duration
	utc   bool
}

var physicalTypes = map[format.Type]valueType{
	format.Boolean: {size: 1, kind: boolean},
	format.Int32:   {size: 4, kind: decimal},
	format.Int64:   {size: 8, kind: decimal},
	// Hive and Spark, which write these, move their times to UTC.
	format.Int96:             {size: 12, kind: timestamp, utc: true},
	format.Float:             {size: 4, kind: float},
	format.Double:            {size: 8, kind: float},
	format.ByteArray:         {kind: text},
	format.FixedLenByteArray: {kind: text},
}

func typeOf(element format.SchemaElement) (valueType, error) {
	t, known := physicalTypes[element.Type.V]
	if t.physical = element.Type.V; t.physical == format.FixedLenByteArray {
		t.size = int(element.TypeLength.V)
		known = t.size > 0
	}
	if !known {
		return t, errDamaged()
	}
	whole, bytes := t.isInteger(), t.kind == text
	// become takes an annotation only if the physical type can have it.
	become := func(k kind, fits bool) {
		if t.kind = opaque; fits {
			t.kind = k
		}
	}
	switch logical := logicalType(element).(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType, *format.NullType:
	case *format.IntType:
		if !logical.IsSigned {
			become(unsigned, whole)
		}
	case *format.DecimalType:
		t.scale = int(logical.Scale)
		become(decimal, (whole || bytes) && t.scale >= 0 && t.scale <= maxScale)
	case *format.UUIDType:
		become(uuid, bytes && t.size == 16)
	case *format.DateType:
		become(date, t.physical == format.Int32)
	case *format.TimeType:
		t.unit = duration(logical.Unit)
		become(clock, whole && t.unit > 0)
	case *format.TimestampType:
		t.unit, t.utc = duration(logical.Unit), logical.IsAdjustedToUTC
		become(timestamp, t.physical == format.Int64 && t.unit > 0)
	default:
		t.kind = opaque
	}
	return t, nil
}

func (t *valueType) isInteger() bool { return t.physical == format.Int32 || t.physical == format.Int64 }

func duration(unit format.TimeUnit) time.Duration {
	if unit.Value == nil {
		return 0
	}
	return unit.Value.Duration()
}

// logicalType is an element's annotation, or what the format says that its older one stands for.
func logicalType(element format.SchemaElement) format.LogicalTypeValue {
	if element.LogicalType.Value != nil || !element.ConvertedType.Valid {
		return element.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}
	switch element.ConvertedType.V { //nolint:exhaustive // the others leave the physical type as it is
	case deprecated.Decimal:
		return &format.DecimalType{Scale: element.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{Unit: millis, IsAdjustedToUTC: true}
	case deprecated.TimestampMicros:
		return &format.TimestampType{Unit: micros, IsAdjustedToUTC: true}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	case deprecated.Bson, deprecated.Interval:
		return &format.BsonType{} // both are opaque
	}
	return nil
}
