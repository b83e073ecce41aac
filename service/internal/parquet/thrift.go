package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

const (
	maxThriftDepth = 16
	maxThriftItems = 1 << 20
)

var errThrift = errors.New("no metadata of a Parquet file")

// decodeThrift reads the struct that data begins with, and gives its size. It walks through it
// first, since the decoder allocates as many items as a list claims, and recurses without limit.
func decodeThrift[Struct any](data []byte, into *Struct) (int, error) {
	protocol := new(thrift.CompactProtocol)
	walker := protocol.NewReaderFromBytes(data)
	if err := walk(walker, thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	return walker.BytesRead(), thrift.NewDecoder(protocol.NewReaderFromBytes(data)).Decode(into)
}

func walk(r thrift.Reader, kind thrift.Type, depth int) (err error) {
	if depth > maxThriftDepth {
		return errThrift
	}
	switch kind { //nolint:exhaustive // Parquet uses no other types
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		_, err = r.ReadBytes()
	case thrift.LIST:
		return walkList(r, depth)
	case thrift.STRUCT:
		return walkStruct(r, depth)
	default:
		return errThrift
	}
	return err
}

func walkList(r thrift.Reader, depth int) error {
	list, err := r.ReadList()
	if list.Size > maxThriftItems {
		return errThrift
	}
	for ; list.Size > 0 && err == nil; list.Size-- {
		err = walk(r, list.Type, depth+1)
	}
	return err
}

func walkStruct(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE {
			continue // a field's type is its value
		}
		if err := walk(r, field.Type, depth+1); err != nil {
			return err
		}
	}
}
