package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"rollcall/service/fault"
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
})

// unpack fills a page, and fails unless the packed bytes make exactly that much. It never allocates more.
func unpack(codec format.CompressionCodec, page, packed []byte) error {
	var whole bool
	switch codec {
	case format.Uncompressed:
		whole = copy(page, packed) == len(page)
	case format.Snappy:
		if size, err := snappy.DecodedLen(packed); err == nil && size == len(page) {
			_, err = snappy.Decode(page, packed)
			whole = err == nil
		}
	case format.Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return err
		}
		made, err := decoder.DecodeAll(packed, page[:0:len(page)])
		whole = err == nil && len(made) == len(page) && copy(page, made) == len(page)
	case format.Gzip:
		stream, err := gzip.NewReader(bytes.NewReader(packed))
		whole = err == nil && fills(page, stream)
	case format.Brotli:
		whole = fills(page, brotli.NewReader(bytes.NewReader(packed)))
	case format.Lz4Raw:
		whole = fillsLZ4(page, packed)
	case format.Lz4:
		whole = fillsHadoopLZ4(page, packed) || fillsLZ4(page, packed) // writers disagree on what this codec is
	case format.LZO:
		return fault.New(fault.InvalidInput, "the Parquet file is compressed with LZO; export it with snappy or zstd")
	}
	if !whole {
		return errDamaged()
	}
	return nil
}

// fills reads on to the end of the stream, where its checksum is.
func fills(page []byte, stream io.Reader) bool {
	if _, err := io.ReadFull(stream, page); err != nil {
		return false
	}
	_, err := io.ReadFull(stream, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

func fillsLZ4(page, packed []byte) bool {
	n, err := lz4.UncompressBlock(packed, page[:len(page):len(page)])
	return err == nil && n == len(page)
}

// fillsHadoopLZ4 reads blocks that each begin with their two sizes.
func fillsHadoopLZ4(page, packed []byte) bool {
	for len(packed) >= 8 {
		size, packedSize := int(binary.BigEndian.Uint32(packed)), int(binary.BigEndian.Uint32(packed[4:]))
		if packed = packed[8:]; size > len(page) || packedSize > len(packed) || !fillsLZ4(page[:size], packed[:packedSize]) {
			return false
		}
		page, packed = page[size:], packed[packedSize:]
	}
	return len(page) == 0
}
