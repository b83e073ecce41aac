package importer

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// readFiles takes a path and a content in turn. It fails if two files are open at once.
func readFiles(t *testing.T, options Options, pairs ...string) (*recorder, *Summary, error) {
	var files []File
	open := 0
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, File{Name: pair[0], Folder: path.Dir(pair[0]), Open: func() (io.Reader, func(), error) {
			if open++; open > 1 {
				t.Errorf("%s was opened beside another file", pair[0])
			}
			return strings.NewReader(pair[1]), func() { open-- }, nil
		}})
	}
	into, summary := &recorder{values: map[string]string{}}, newSummary(options.DryRun)
	return into, summary, read(t.Context(), files, options, testNow, into, new(logs), summary)
}

func wantFiles(t *testing.T, options Options, want string, pairs ...string) *Summary {
	t.Helper()
	into, summary, err := readFiles(t, options, pairs...)
	if err != nil {
		t.Fatalf("%s was refused: %v", pairs[0], err)
	}
	if diff := cmp.Diff(strings.Split(want, "|"), into.shown()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", pairs[0], diff)
	}
	return summary
}

func wantFilesRefused(t *testing.T, options Options, words string, pairs ...string) {
	t.Helper()
	if _, _, err := readFiles(t, options, pairs...); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want an error with %q", err, words)
	}
}

func TestEachFileHasItsOwnForm(t *testing.T) {
	t.Parallel()
	summary := wantFiles(t, Options{Event: "order", Amounts: []string{"paid"}}, "1 1.5|2 2.25|3 1000.5|4 4",
		"a.csv", "uid,date,paid\n1,2026-04-03,1.50\n",
		"empty.csv", "",
		"b.csv.gz", gzipped(t, "Paid;User ID;Day\n2,25;2;13/04/2026\n1.000,5;3;01/04/2026\n"),
		"header.csv", "uid,date,paid\n",
		"c.jsonl", `{"paid":4,"user_id":4,"time":1775181000}`)
	if summary.Files != 3 || summary.Rows != 4 || summary.Amounts[0].Total.String() != "1008.25" || summary.Preview[3].File != "c.jsonl" {
		t.Errorf("the summary is %+v", summary)
	}
	wantNote(t, summary, "passed over: empty.csv, header.csv.")
	wantNote(t, summary, "b.csv.gz: Dates like 13/04/2026")
}

func TestTheLatestValueWinsAcrossFiles(t *testing.T) {
	t.Parallel()
	summary := wantFiles(t, withCity, "1 city=Paris", "a", "uid,date,city\n1,2026-04-05,Paris\n", "b", "uid,date,city\n1,2026-04-03,Rome\n")
	wantFiles(t, withCity, "1 city=Paris", "dt=2026-04-05/a", "uid,city\n1,Paris\n", "dt=2026-04-03/b", "uid,city\n1,Rome\n")
	if len(summary.Notes) > 1 {
		t.Errorf("the notes are %q", summary.Notes)
	}
	wantNote(t, wantFiles(t, withCity, "1 city=Paris|2 city=PARIS", "a", "uid,city\n1,Paris\n", "b", "uid,city\n2,PARIS\n"), `b: "Paris" and "PARIS"`)
}

func TestAKeyMayBeNullInAWholeFileOfJSON(t *testing.T) {
	t.Parallel()
	const plain = `{"uid":1}`
	wantNote(t, wantFiles(t, withCity, "2 city=Rome", "a", plain, "b", `{"uid":2,"city":"Rome"}`), "a: No row had a value for city.")
	wantFilesRefused(t, withCity, `no object in any file has the key "city"`, "a", plain, "b", "", "c", plain)
}

func TestErrorsNameTheirFile(t *testing.T) {
	t.Parallel()
	const good, bad = "uid,date,paid\n1,2026-04-03,$5\n", "uid,date,paid\n2,soon,5\n"
	order := Options{Event: "order", Amounts: []string{"paid"}}
	wantFilesRefused(t, order, `b.csv: line 2, column 2 (date): "soon"`, "a.csv", good, "b.csv", bad)
	wantFilesRefused(t, order, `b.csv: --amount: the file has no column "paid"`, "a.csv", good, "b.csv", "uid,date\n1,2026-04-03\n")
	wantFilesRefused(t, order, "b.gz: the gzip file is cut short", "a.csv", good, "b.gz", gzipped(t, good)[:30])
	wantFilesRefused(t, order, "a.csv has $, but b.csv has €", "a.csv", good, "b.csv", strings.Replace(good, "$", "€", 1))
	wantFilesRefused(t, order, "none of the files has rows", "a.csv", "", "b.json", "[]")
	wantFilesRefused(t, Options{Event: "order", Amounts: []string{"3"}}, `b.csv: the amounts and properties are "tax" here, but "paid"`,
		"a.csv", good, "b.csv", strings.Replace(good, "paid", "tax", 1))

	order.DryRun = true
	wantFilesRefused(t, order, "the files would be refused for 2 bad rows", "a.csv", bad, "b.csv", good, "c.csv", bad)
	order.SkipBadRows = true
	summary := wantFiles(t, order, "1 5", "a.csv", bad, "b.csv", good, "c.csv", bad)
	if got := summary.BadRowMessages()[1].String(); !strings.HasPrefix(got, "c.csv: line 2, column 2") || summary.BadRows[0].File != "a.csv" {
		t.Errorf("the bad rows are %+v, and the last reads %q", summary.BadRows, got)
	}
}

func TestManyFilesMakeFewNotes(t *testing.T) {
	t.Parallel()
	var pairs []string
	for i := range 30 {
		pairs = append(pairs, fmt.Sprint("part-", i), "Visits\n\nuid,date\n1,2026-04-03\n")
	}
	_, summary, err := readFiles(t, Options{Event: "signin"}, pairs...)
	want := []string{"part-0, and likewise 29 other files: The header is on line 3; the text above it was passed over."}
	if err != nil || !slices.Equal(summary.Notes, want) || len(summary.Preview) != previewRows {
		t.Errorf("got %q, %d rows to show, %v", summary.Notes, len(summary.Preview), err)
	}
}

func TestPartitionsGiveTheDay(t *testing.T) {
	t.Parallel()
	signin := Options{Event: "signin"}
	for _, folder := range []string{
		"dt=2026-12-01", "dt=20261201", "ds=20261201/hour=03", "pt=2026-12-01", "DT=2026%2F12%2F01", "day=2026-12-01", "log_date=2026-12-01",
		"year=2026/month=12/day=1", "year=2026/month=12/day=01/os=ios", "pt=ios/ds=20261201", "dt=2026-01-01/copy/dt=2026-12-01",
	} {
		for _, file := range []string{"42\n", "uid,city\n42,Paris\nuid,city\n", `{"user_id":42}`} {
			wantFiles(t, signin, "42 signin 2026-12-01", "/warehouse/"+folder+"/part-0", file)
		}
	}
	const dated = "uid,created_at\n42,2026-04-03\n"
	wantFiles(t, signin, "42 signin 2026-04-03", "dt=2026-12-01/a", dated)
	wantFiles(t, signin, "42 signin 2026-04-03", "dt=2026-12-01/a", "uid,dt\n42,2026-04-03\n")
	wantFiles(t, Options{Event: "signin", TimeColumn: "dt"}, "42 signin 2026-12-01", "dt=2026-12-01/a", dated)
	wantFiles(t, Options{Event: "signin", Date: "2026-04-03"}, "42 signin 2026-04-03", "dt=2026-12-01/a", "42\n")
	wantFiles(t, Options{Tag: "vip"}, "42 #vip", "dt=2026-12-01/event=order/a", "42\n")
	wantFilesRefused(t, signin, "could be meant", "dt=2026-12-01/a", "uid,created_at,updated_at\n42,2026-04-03,2026-04-04\n")
	wantFilesRefused(t, signin, "column 2 (dt): the date is empty", "dt="+nullPartition+"/a", "42\n")
	wantFilesRefused(t, signin, `"2026-02-30" is not a day`, "year=2026/month=02/day=30/a", "42\n")
	wantFilesRefused(t, signin, "no column of dates was found", "year=2026/month=02/a", "42\n")
}

func TestPartitionsAreColumns(t *testing.T) {
	t.Parallel()
	wantFiles(t, Options{}, "1 order 2026-12-01|2 加 购 2026-12-02", "event=order/dt=2026-12-01/a", "1\n", "dt=2026-12-02/event_name=%E5%8A%A0%20购/a", "2\n")
	wantFiles(t, Options{}, "1 refund 2026-12-01", "event=order/dt=2026-12-01/a", "uid,action\n1,refund\n")
	wantFiles(t, Options{EventColumn: "kind", UserColumn: "who"}, "7 order 2026-12-01", "kind=order/who=7/dt=2026-12-01/a", `{"sku":1}`)
	split := Options{Event: "order", Amounts: []string{"paid"}, Properties: []string{"os"}}
	wantFiles(t, split, "1 5 os=ios|2 none os=5%|3 7 os=",
		"dt=2026-12-01/os=ios/a", "uid,paid\n1,5\n", "dt=2026-12-01/os=5%/a", "uid,paid\n2\n", "dt=2026-12-01/os="+nullPartition+"/a", "uid,paid\n3,7\n")
	wantFilesRefused(t, split, "line 2: the row has", "dt=2026-12-01/os="+nullPartition+"/a", "uid,paid\n1,1,234\n")
	if _, summary, err := readFiles(t, split, "dt=2026-12-01/os=ios/a", strings.Repeat(`{"uid":1,"paid":2}`+"\n", 2*sampleRows)); err != nil || summary.Rows != 2*sampleRows {
		t.Errorf("%d rows of JSON were read: %v", summary.Rows, err)
	}
}

func TestHiveTextHasNoHeader(t *testing.T) {
	t.Parallel()
	byPosition := Options{UserColumn: "1", EventColumn: "2"}
	wantFiles(t, byPosition, "alice action 2026-12-01|u2 open 2026-12-01", "dt=20261201/000000_0", "alice\x01action\x01a,b,c,d,e\nu2\x01open\x01a,b,c,d,e\n")
	wantFiles(t, Options{Event: "e", UserColumn: "1", Amounts: []string{"2=paid"}}, "1 none|2 2.5", "dt=20261201/000000_0", "1\x01\\N\n2\x012.5\n")
	wantFiles(t, Options{Event: "e"}, "1 e 2026-12-01", "dt=20261201/000000_0", "t.user_id\x01t.city\n1\x01Paris\n")
}

func TestFingerprintsTellPartitionsApart(t *testing.T) {
	t.Parallel()
	printOf := func(folder string, options Options) uint64 {
		t.Helper()
		options.Event, options.Times = "order", true
		into, _, err := readFiles(t, options, folder+"/a", "uid,note\n1,\n")
		if err != nil {
			t.Fatal(err)
		}
		return into.fingerprints[0]
	}
	ios := printOf("dt=2026-12-01/os=ios", Options{})
	if ios == printOf("dt=2026-12-01/os=android", Options{}) {
		t.Error("the same row in two partitions has one fingerprint")
	}
	if ios != printOf("os=ios/dt=20261201", Options{Properties: []string{"os"}}) {
		t.Error("the fingerprint depends on the options, or on the order of the folders")
	}
	if printOf("dt=2026-12-01", Options{}) != printOf("copy", Options{Date: "2026-12-01"}) {
		t.Error("the fingerprint depends on where the day comes from")
	}
}
