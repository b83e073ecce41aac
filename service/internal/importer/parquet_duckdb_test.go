//go:build servers

package importer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

// seededRows has every type for an id, a time and an amount, with nulls. Hashes of the row's number stand in for chance.
const seededRows = `
SET autoinstall_known_extensions = false;
CREATE MACRO draw(i, salt, below) AS (hash(i, salt) % below)::BIGINT;
CREATE MACRO mostly(i, salt, value) AS CASE WHEN draw(i, salt, 20) > 0 THEN value END;
CREATE TABLE t AS SELECT
	mostly(i, 1, draw(i, 2, 1000)::INTEGER) AS id32, draw(i, 3, 9e18::UBIGINT) - 4e18::BIGINT AS id64, hash(i) AS idu64, draw(i, 4, 4294967295)::UINTEGER AS idu32,
	'用户-' || draw(i, 5, 5000) AS idtext, md5(i::VARCHAR)::UUID AS iduuid, hash(i)::DECIMAL(38, 0) * 1000 AS iddecimal, draw(i, 6, 1e12::UBIGINT)::DOUBLE AS iddouble,
	mostly(i, 7, TIMESTAMP '2026-01-01' + to_microseconds(draw(i, 8, 3e13::UBIGINT))) AS us,
	us::TIMESTAMP_MS AS ms, us::TIMESTAMP_NS AS ns, us::TIMESTAMP_S AS s, us::TIMESTAMPTZ AS utc, us::DATE AS dated, epoch_ms(us) AS unix, strftime(us, '%d/%m/%Y %H:%M') AS spelt,
	mostly(i, 9, (draw(i, 10, 2000000) - 500000)::DECIMAL(9, 0) * 0.01)::DECIMAL(9, 2) AS d32, (draw(i, 11, 1e17::UBIGINT)::DECIMAL(20, 0) * 0.0001)::DECIMAL(18, 4) AS d64,
	((draw(i, 12, 9e18::UBIGINT) - 4e18::BIGINT)::DECIMAL(28, 0) * 0.0000000001)::DECIMAL(38, 10) AS d128,
	d32::DOUBLE AS f64, draw(i, 13, 1e9::UBIGINT) / 7 AS sevenths, (draw(i, 14, 99999) / 100)::FLOAT AS f32, (draw(i, 15, 200) - 100)::TINYINT AS i8, d32::VARCHAR AS typed,
	mostly(i, 16, i % 2 = 0) AS yes, {'os': mostly(i, 17, ['ios', 'web'][1 + i % 2])} AS device,
	mostly(i, 18, map_from_entries(list_transform(range(i % 4), lambda k: ('k' || (k + i) % 5, draw(i, k, 9))))) AS more
FROM range(10000) r(i);
COPY (SELECT * EXCLUDE (device, more), device.os AS "device.os", more['k2'] AS "more.k2" FROM t) TO 'rows.csv';
`

// timedRecorder also shows each occurrence's day and hour.
type timedRecorder struct{ recorder }

func (r *timedRecorder) Add(o service.Occurrence) error {
	o.User = fmt.Sprint(o.User, " ", o.Day, " ", o.Clock, " ", o.Timed)
	return r.recorder.Add(o)
}

func TestParquetReadsAsTheSameCSV(t *testing.T) {
	dir, script := t.TempDir(), seededRows
	forms := []string{
		"COMPRESSION snappy", "COMPRESSION zstd, PARQUET_VERSION v2, ROW_GROUP_SIZE 4096", "COMPRESSION gzip, ROW_GROUP_SIZE 6000",
		"COMPRESSION lz4_raw, PARQUET_VERSION v2", "COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 100000", "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1",
	}
	for i, form := range forms {
		script += fmt.Sprintf("COPY t TO '%d.parquet' (%s);\n", i, form)
	}
	duckDB := exec.CommandContext(t.Context(), "duckdb", "-init", os.DevNull, "-bail")
	duckDB.Dir, duckDB.Stdin = dir, strings.NewReader(script)
	if output, err := duckDB.CombinedOutput(); err != nil {
		t.Fatalf("duckdb: %v: %s", err, output)
	}
	readAs := func(name string, options Options) (shown []string, fingerprints []uint64) {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		into, summary := &timedRecorder{recorder{values: map[string]string{}}}, newSummary(false)
		if err := read(t.Context(), only(file), options, testNow, into, new(logs), summary); err != nil || summary.Rows < 8000 {
			t.Fatalf("%s with %+v gave %d rows, %v", name, options, summary.Rows, err)
		}
		return append(into.shown(), fmt.Sprint(summary.Skipped, summary.Amounts)), into.fingerprints
	}
	ids := strings.Fields("id32 id64 idu64 idu32 idtext iduuid iddecimal iddouble")
	for i, when := range strings.Fields("us ms ns s utc dated unix spelt us utc") {
		options := Options{
			Event: "e", UserColumn: ids[i%len(ids)], TimeColumn: when, SkipBadRows: true, Dimensions: []string{"device.os=os"},
			Amounts: strings.Fields("d32 d64 d128 f64 sevenths f32 i8 typed"), Properties: []string{"yes", "more.k2=k"},
		}
		if i >= len(ids) {
			options.FileTimezone = "America/New_York"
		}
		want, _ := readAs("rows.csv", options)
		var first []uint64
		for form := range forms {
			got, fingerprints := readAs(fmt.Sprint(form, ".parquet"), options)
			for row := range want {
				if row == len(got) || got[row] != want[row] {
					t.Fatalf("%s, by %s and %s: got %q; want %q", forms[form], options.UserColumn, when, got[min(row, len(got)-1)], want[row])
				}
			}
			if form == 0 {
				first = fingerprints
			} else if !slices.Equal(fingerprints, first) {
				t.Errorf("%s changes the fingerprints", forms[form])
			}
		}
	}
}
