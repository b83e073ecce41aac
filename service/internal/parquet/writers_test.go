package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// The tests here are of what Spark, Hive and Arrow write, and DuckDB does not.

func written[Row any](t testing.TB, rows []Row, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	if err := library.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestInt96IsAnInstant(t *testing.T) {
	type row struct{ At deprecated.Int96 }
	const nanoseconds uint64 = (9*3600+50*60+7)*1e9 + 5
	// 2451545 is the Julian day of the year 2000's first noon.
	wantColumns(t, written(t, []row{{deprecated.Int96{uint32(nanoseconds & math.MaxUint32), uint32(nanoseconds >> 32), 2451545}}}),
		map[string]string{"At": "2000-01-01 09:50:07.000000005Z"})
}

func TestDecimalsOfAnyLength(t *testing.T) {
	cents := valueType{physical: format.ByteArray, kind: decimal, scale: 2}
	for value, want := range map[string]string{
		"\x00": "0.00", "\xff": "-0.01", "\x00\x80": "1.28", "\x80": "-1.28", strings.Repeat("\xff", 31) + "\x9c": "-1.00",
		"\x00\x80\x00\x00\x00\x00\x00\x00\x00": "92233720368547758.08", "\xff\x7f\xff\xff\xff\xff\xff\xff\xff": "-92233720368547758.09",
	} {
		if got := string(cents.spell(nil, []byte(value))); got != want {
			t.Errorf("%x is %s; want %s", value, got, want)
		}
	}
}

// pagedFile has pages of a few rows each, in the encodings of the format's second version.
func pagedFile(t testing.TB, version int) ([]byte, map[string]string) {
	type row struct {
		ID    int32    `parquet:"id,delta"`
		Name  string   `parquet:"name,delta"`
		Long  string   `parquet:"long"`
		Paid  float32  `parquet:"paid,split"`
		Kind  string   `parquet:"kind,dict"`
		Yes   *bool    `parquet:"yes,optional"`
		Items []string `parquet:"items,list"`
	}
	var rows []row
	cells := map[string][]string{}
	for i := range 500 {
		r := row{ID: int32(i * i * 40_009), Name: fmt.Sprint("user-", i), Paid: float32(i) / 10, Kind: fmt.Sprint(i % 7), Items: []string{"a", "b", "c"}[:i%4]}
		shown := map[string]string{"id": fmt.Sprint(r.ID), "name": r.Name, "paid": fmt.Sprint(float64(i) / 10), "kind": r.Kind, "long": "", "yes": "", "items.2": ""}
		if i%5 > 0 {
			r.Yes, shown["yes"] = new(i%2 == 0), fmt.Sprint(i%2 == 0)
		}
		if i%4 == 3 {
			shown["items.2"] = "c"
		}
		if i == 9 {
			r.Long, shown["long"] = strings.Repeat("x", 2*maxCellBytes), strings.Repeat("x", maxCellBytes)+"…"
		}
		rows = append(rows, r)
		for name, cell := range shown {
			cells[name] = append(cells[name], cell)
		}
	}
	columns := map[string]string{}
	for name := range cells {
		columns[name] = strings.Join(cells[name], "|")
	}
	return written(t, rows, library.DataPageVersion(version), library.PageBufferSize(256), library.MaxRowsPerRowGroup(300), library.Compression(&library.Snappy)), columns
}

func TestManyPagesOfEitherVersion(t *testing.T) {
	for _, version := range []int{1, 2} {
		data, columns := pagedFile(t, version)
		whole := wantColumns(t, data, columns, "items.2")
		for _, window := range []int64{1, 64, 101} {
			if got, err := readAll(t, data, window); err != nil || !slices.Equal(got.hashes, whole.hashes) {
				t.Errorf("windows of %d rows change the hashes: %v", window, err)
			}
		}
	}
}

func TestHashesIgnoreTheOrderOfColumnsAndNulls(t *testing.T) {
	type first struct{ A, B int64 }
	type second struct {
		B, A int64
		C    *int64
	}
	a, errA := readAll(t, written(t, []first{{A: 1, B: 2}, {A: 2, B: 1}}), windowRows)
	b, errB := readAll(t, written(t, []second{{A: 1, B: 2}, {A: 2, B: 1}}), windowRows)
	if errA != nil || errB != nil || !slices.Equal(a.hashes, b.hashes) || a.hashes[0] == a.hashes[1] {
		t.Errorf("got %x, %v and %x, %v", a.hashes, errA, b.hashes, errB)
	}
}

func TestHadoopsLZ4(t *testing.T) {
	want := bytes.Repeat([]byte("signin"), 50)
	block := make([]byte, lz4.CompressBlockBound(len(want)))
	n, err := lz4.CompressBlock(want, block, nil)
	if err != nil {
		t.Fatal(err)
	}
	framed := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(want))), uint32(n)), block[:n]...)
	page := make([]byte, 2*len(want))
	if err := unpack(format.Lz4, page, bytes.Repeat(framed, 2)); err != nil || !bytes.Equal(page, bytes.Repeat(want, 2)) {
		t.Errorf("got %q, %v", page, err)
	}
}

func TestEncryptedFilesAreNamed(t *testing.T) {
	type row struct{ ID int64 }
	for _, footerToo := range []bool{true, false} {
		secret := &library.EncryptionConfig{FooterKey: make([]byte, 16), EncryptedFooter: footerToo}
		wantRefused(t, written(t, []row{{1}}, library.WithEncryption(secret)), "is encrypted")
	}
}
