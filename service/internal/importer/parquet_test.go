package importer

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// parquetFile is one that DuckDB wrote, by the specimens.sql beside it.
func parquetFile(t *testing.T, name string) string {
	data, err := os.ReadFile("../parquet/testdata/" + name + ".parquet")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestParquetTimesAreInstantsOrClocks(t *testing.T) {
	t.Parallel()
	file := parquetFile(t, "types")
	first := func(options Options, want string) {
		t.Helper()
		options.Event, options.SkipBadRows = "e", true
		if got, _, err := readFrom(t, strings.NewReader(file), options); err != nil || got[0] != want {
			t.Errorf("%+v gave %q, %v; want %s first", options, got, err, want)
		}
	}
	first(Options{UserColumn: "u64", TimeColumn: "day"}, "18446744073709551615 e 2026-04-03")
	first(Options{UserColumn: "id", TimeColumn: "ns"}, "123e4567-e89b-12d3-a456-426614174000 e 2026-04-03T23")
	first(Options{UserColumn: "name", TimeColumn: "ms", FileTimezone: "UTC"}, "北京 e 2026-04-04T07")
	first(Options{UserColumn: "u8", TimeColumn: "utc", FileTimezone: "Europe/Paris"}, "255 e 2026-04-03T23")
	first(Options{UserColumn: "u8", TimeColumn: "day", Amounts: []string{"d32", "f32"}, Properties: []string{"yes"}}, "255 -0.05 19.99 yes=true")

	_, summary, err := readFrom(t, strings.NewReader(file), Options{Tag: "t", UserColumn: "f64", SkipBadRows: true})
	if err != nil || len(summary.BadRows) != 2 || !strings.Contains(summary.BadRows[1].Error(), "line 3, column 21 (f64): a spreadsheet has rounded") {
		t.Errorf("a null id and one beyond a double's digits gave %+v, %v", summary.BadRows, err)
	}
	wantRefused(t, file, Options{Tag: "t", UserColumn: "u8", Dimensions: []string{"span"}}, "column 22 (span) holds no text, number or time")
}

func TestParquetPathsAreAsInJSON(t *testing.T) {
	t.Parallel()
	file := parquetFile(t, "nested")
	options := Options{Event: "e", UserColumn: "person.id", Amounts: []string{"paid.eur.net"}, Properties: []string{"Properties.$OS=os", "items.1.sku=sku"}}
	wantRead(t, file, options, "1 1.5 os=ios sku=B", "2 none os= sku=", "3 2.5 os=web sku=C")
	wantRefused(t, file, Options{Event: "e"}, "no column of user ids was found")
	wantRefused(t, file, Options{Event: "e", UserColumn: "person"}, "name a value inside it by its path")
}

func TestParquetFromAStreamOrAFolder(t *testing.T) {
	t.Parallel()
	file, late := parquetFile(t, "groups"), Options{Dimensions: []string{"more.late=late"}}
	for _, content := range []io.Reader{strings.NewReader(file), struct{ io.Reader }{strings.NewReader(file)}, strings.NewReader(gzipped(t, file))} {
		if got, summary, err := readFrom(t, content, late); err != nil || summary.Rows != 5000 || !slices.Equal(got, []string{"151 late=yes"}) {
			t.Errorf("%T gave %q, %v", content, got, err)
		}
	}
	into, summary, err := readFiles(t, Options{Amounts: []string{"paid"}, Properties: []string{"shop"}},
		"event=order/shop=a/0", parquetFile(t, "empty"), "event=order/shop=a/1", file, "event=order/shop=b/0", "uid,date,paid\n9,2026-04-03,1\n")
	if err != nil || summary.Amounts[0].Total.String() != "312188.5" || into.added[4999] != "5000 124.875 shop=a" {
		t.Errorf("a folder gave %+v, %v", summary.Amounts, err)
	}
	wantRefused(t, file[:len(file)/2], late, "the Parquet file is cut short")
	wantRefused(t, "PARE\x20\x00\x00\x00", late, "the Parquet file is encrypted")
	wantRead(t, "PAR1\nPAR2\n", Options{Tag: "t"}, "PAR1 #t", "PAR2 #t")
}

func TestParquetIsNeverAddedTwice(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	svc, err := service.Open(ctx, service.Config{Redis: redistest.Single(t).URL, Now: testNow.UTC})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = svc.Close() })
	add := func(name string, options Options, want UserDays) {
		t.Helper()
		options.Event, options.Add = "order", true
		if summary, err := Import(ctx, svc, strings.NewReader(parquetFile(t, name)), options, nil); err != nil || *summary.Totals != want {
			t.Errorf("%s gave %+v, %v; want %+v", name, summary.Totals, err, want)
		}
	}
	add("snappy", Options{Amounts: []string{"paid"}}, UserDays{Written: 200})
	add("zstd", Options{Amounts: []string{"paid"}}, UserDays{Repeated: 200})
	add("gzip", Options{}, UserDays{Repeated: 200})
	add("groups", Options{Amounts: []string{"paid"}}, UserDays{Written: 4800, Changed: 200})

	file := parquetFile(t, "nested")
	sample, err := Preview(ctx, svc, io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))), Options{Event: "e"})
	column := slices.IndexFunc(sample.Columns, func(c Column) bool { return c.Header == "properties.$os" })
	if _, asks := errors.AsType[openChoices](err); !asks || column < 0 || sample.First[2].Cells[column] != "web" {
		t.Errorf("the preview is %+v, %v", sample.First, err)
	}
}
