package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"rollcall/service/fault"
)

func wantRefused(t *testing.T, data []byte, words string) {
	t.Helper()
	if _, err := readAll(t, data, windowRows); err == nil || !strings.Contains(err.Error(), words) || !fault.From(err).Code.BadInput() {
		t.Errorf("got %v; want bad input with %q", err, words)
	}
}

// readOrRefuse fails for an error that does not blame the file.
func readOrRefuse(t *testing.T, data []byte) {
	if _, err := readAll(t, data, 1000, "items.1.sku"); err != nil && !fault.From(err).Code.BadInput() {
		t.Errorf("got %v", err)
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	data := specimen(t, "nested")
	for size := range len(data) {
		wantRefused(t, data[:size], "the Parquet file is")
	}
}

func TestNoChangedByteCrashes(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]int{"nested": 1, "types": 3, "lz4": 17} {
		data := specimen(t, name)
		for at := 0; at < len(data); at += step {
			data[at] ^= 0x7f
			readOrRefuse(t, data)
			data[at] ^= 0x7f
		}
	}
}

func TestAChecksumIsChecked(t *testing.T) {
	type row struct{ Name string }
	wantRefused(t, bytes.Replace(written(t, []row{{"a"}, {"mallory"}, {"z"}}), []byte("mallory"), []byte("malloty"), 1), "damaged")
}

func withFooter(pages, footer []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(slices.Concat([]byte("PAR1"), pages, footer), uint32(len(footer))), "PAR1"...)
}

// forged has one column of integers, with one page that claims some rows and a size.
func forged(t *testing.T, codec format.CompressionCodec, encoding format.Encoding, rows int64, size int32, packed []byte) []byte {
	marshal := func(value any) []byte {
		data, err := thrift.Marshal(new(thrift.CompactProtocol), value)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	header := format.PageHeader{
		UncompressedPageSize: size, CompressedPageSize: int32(len(packed)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: int32(rows), Encoding: encoding}),
	}
	return withFooter(append(marshal(&header), packed...), marshal(&format.FileMetaData{
		Schema: []format.SchemaElement{{NumChildren: thrift.New[int32](1)}, {Name: "id", Type: thrift.New(format.Int64)}},
		RowGroups: []format.RowGroup{{NumRows: rows, Columns: []format.ColumnChunk{
			{MetaData: format.ColumnMetaData{Codec: codec, NumValues: rows, DataPageOffset: 4}},
		}}},
	}))
}

func TestClaimsAreNotBelieved(t *testing.T) {
	one := binary.LittleEndian.AppendUint64(nil, 1)
	wantColumns(t, forged(t, format.Uncompressed, format.Plain, 1, 8, one), map[string]string{"id": "1"})

	wantRefused(t, forged(t, format.Uncompressed, format.Plain, 2, 8, one), "damaged")
	wantRefused(t, forged(t, format.Uncompressed, format.Plain, 1<<40, 8, one), "10,000 values for each of its bytes")
	wantRefused(t, forged(t, format.Zstd, format.Plain, 1, 1<<30, one), "over 256 MiB")
	wantRefused(t, forged(t, format.Snappy, format.Plain, 1, 8, binary.AppendUvarint(nil, 1<<31)), "damaged")
	wantRefused(t, forged(t, format.Lz4Raw, format.Plain, 1, 8, []byte{0xff, 0xff}), "damaged")
	wantRefused(t, forged(t, format.LZO, format.Plain, 1, 8, one), "LZO")
	billions := []byte{0x80, 1, 4, 0xff, 0xff, 0xff, 0xff, 7, 0}
	wantRefused(t, forged(t, format.Uncompressed, format.DeltaBinaryPacked, 1, int32(len(billions)), billions), "damaged")

	// A list of two billion row groups, and structs within structs without end.
	wantRefused(t, withFooter(nil, []byte{0x49, 0xfc, 0xff, 0xff, 0xff, 0xff, 7}), "damaged")
	wantRefused(t, withFooter(nil, bytes.Repeat([]byte{0xfc}, 1<<20)), "damaged")
}

func FuzzFile(f *testing.F) {
	for _, name := range append([]string{"types", "nested", "empty"}, codecs...) {
		f.Add(specimen(f, name))
	}
	type row struct {
		ID   int64  `parquet:"id,delta"`
		Name string `parquet:"name,delta"`
	}
	f.Add(written(f, []row{{1, "ab"}, {500, "ac"}, {7, ""}}))
	f.Fuzz(readOrRefuse)
}
