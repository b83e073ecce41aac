package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func specimen(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name + ".parquet")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// table is the cells of each plain field, with | between them, and the hashes of the rows.
type table struct {
	columns map[string]string
	hashes  []uint64
}

// mostRows keeps a fuzzed file of a hundred million rows from taking a minute.
const mostRows = 10_000

// readAll also reads some paths that Fields may not list, and hashes in windows of a size.
func readAll(t testing.TB, data []byte, window int64, paths ...string) (read table, err error) {
	file, err := Open(section(data))
	if err != nil {
		return read, err
	}
	fields, err := file.Fields(t.Context(), 100)
	if err != nil {
		return read, err
	}
	for _, path := range paths {
		if field, found := file.Find(path); found {
			fields = append(fields, field)
		}
	}
	fields = slices.DeleteFunc(fields, func(field Field) bool { return !field.IsPlain() })
	columns, next := make([][]string, len(fields)), file.Blocks(t.Context(), fields)
	var block Block
	for rows := 0; rows < int(min(file.Rows(), mostRows)); rows += block.Rows {
		if err := next(&block); err != nil {
			return read, err
		}
		for i, cells := range block.Columns {
			for _, cell := range cells[:block.Rows] {
				checkNumber(t, fields[i], cell)
				columns[i] = append(columns[i], cell.Text)
			}
		}
	}
	read.columns = map[string]string{}
	for i, field := range fields {
		read.columns[field.Name] = strings.Join(columns[i], "|")
	}
	for hashes := file.hashes(t.Context(), window); len(read.hashes) < mostRows; {
		var some []uint64
		if err := hashes(&some); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return read, err
		}
		read.hashes = append(read.hashes, some...)
	}
	return read, nil
}

// checkNumber holds a cell's number to its text.
func checkNumber(t testing.TB, field Field, cell Cell) {
	switch {
	case cell.Number == 0:
	case field.IsNumber():
		if parsed, exact := new(big.Rat).SetString(cell.Text); !exact || parsed.Cmp(big.NewRat(cell.Number, 1e6)) != 0 {
			t.Errorf("%s is not %d millionths", cell.Text, cell.Number)
		}
	default:
		when := time.Unix(0, cell.Number).UTC()
		if text := strings.TrimSuffix(cell.Text, "Z"); text != when.Format(time.DateTime+".999999999") && text+" 00:00:00" != when.Format(time.DateTime) {
			t.Errorf("%s is not %s", cell.Text, when)
		}
	}
}

func wantColumns(t *testing.T, data []byte, want map[string]string, paths ...string) table {
	t.Helper()
	got, err := readAll(t, data, windowRows, paths...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got.columns); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	return got
}

func TestEveryTypeIsSpeltExactly(t *testing.T) {
	const times = "2026-04-03 23:59:59.123||1969-12-31 23:59:59.5"
	wantColumns(t, specimen(t, "types"), map[string]string{
		"i8": "-128||7", "i32": "-2147483648||42", "i64": "-9223372036854775808||9007199254740993",
		"u8": "255||0", "u32": "4294967295||1", "u64": "18446744073709551615||2",
		"name": "北京||", "id": "123e4567-e89b-12d3-a456-426614174000||ffffffff-0000-0000-0000-000000000001", "yes": "true||false", "mood": "glad||calm",
		"day": "2026-04-03||1969-12-31", "clock": "09:50:07||23:59:59.5",
		"ms": times, "us": times, "ns": times, "utc": "2026-04-03 15:59:59.123Z||1969-12-31 15:59:59.5Z",
		"d32": "-0.05||1234567.89", "d64": "-0.050000||1234567.890000", "d128": "-1234567890123456789012345678.0123456789||12.5000000000",
		"f32": "19.99||1.2345678E+17", "f64": "19.99||1.2345678E+17",
	})
}

func TestNestedValuesHavePaths(t *testing.T) {
	wantColumns(t, specimen(t, "nested"), map[string]string{
		"person.id": "1|2|3", "person.geo.city": "Paris||Rome", "date": "2026-04-03|2026-04-03|2026-04-04",
		"properties.$os": "ios||web", "properties.a.b": "x||", "properties.none": "||", "paid.eur.net": "1.5||2.5", "paid.usd.net": "||",
		"items.0.sku": "A||", "items.1.sku": "B||C",
	}, "properties.none", "items.0.sku", "items.1.sku", "items.first.sku", "items.0", "deep.0.0")
}

// orders is the first rows of that table in specimens.sql.
func orders(rows int) map[string]string {
	columns := map[string]string{}
	add := func(name string, cell func(i int) string) {
		cells := make([]string, rows)
		for i := range cells {
			cells[i] = cell(i)
		}
		columns[name] = strings.Join(cells, "|")
	}
	add("user_id", func(i int) string { return strconv.Itoa(i + 1) })
	add("time", func(i int) string { return time.Date(2026, 4, 3, 0, i, 0, 0, time.UTC).Format(time.DateTime) })
	add("os", func(i int) string { return []string{"ios", "web", ""}[i%3] })
	add("paid", func(i int) string { return fmt.Sprint(float64(i%1000) / 8) })
	add("note", func(i int) string { return fmt.Sprint("n", i) })
	for key, cells := range map[string]map[bool]string{"a": {false: "b"}, "c": {false: "d"}, "late": {true: "yes"}} {
		add("more."+key, func(i int) string { return cells[i == 150] })
	}
	return columns
}

var codecs = []string{"none", "snappy", "gzip", "zstd", "lz4", "brotli"}

func TestCodecsAndRowGroupsChangeNeitherCellsNorHashes(t *testing.T) {
	whole := wantColumns(t, specimen(t, "groups"), orders(5000), "more.late")
	for _, codec := range codecs {
		if got := wantColumns(t, specimen(t, codec), orders(200), "more.late"); !slices.Equal(got.hashes, whole.hashes[:200]) {
			t.Errorf("%s changes the hashes", codec)
		}
	}
	if got, err := readAll(t, specimen(t, "groups"), 777); err != nil || !slices.Equal(got.hashes, whole.hashes) {
		t.Errorf("windows that end within a page change the hashes: %v", err)
	}
	// A store remembers what it was given by these.
	if first := whole.hashes[0]; first != 0xca763f2654de4e2d {
		t.Errorf("the first row's hash is now %#x", first)
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(whole.hashes)))); distinct != 5000 {
		t.Errorf("5,000 rows have %d hashes", distinct)
	}
}
