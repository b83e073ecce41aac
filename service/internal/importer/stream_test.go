package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/write"
)

// openAt opens an empty store whose clock reads *now.
func openAt(t testing.TB, now *time.Time) *service.Service {
	t.Helper()
	svc, err := service.Open(t.Context(), service.Config{Redis: redistest.Single(t).URL, Timezone: "Asia/Shanghai", Now: func() time.Time { return *now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

func newRows(t testing.TB, svc *service.Service, options Options) *Rows {
	t.Helper()
	rows, err := NewRows(t.Context(), svc, options)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// spell shows arrivals, and then an error.
func spell(err error, arrivals ...write.Arrival) string {
	var all []string
	for _, a := range arrivals {
		words := []string{a.User, a.Alias, a.Event, a.Tag}
		if a.Timed {
			words = append(words, a.At.String())
		} else if a.Event != "" {
			words = append(words, a.At.Day.String())
		}
		for _, name := range slices.Sorted(maps.Keys(a.Amounts)) {
			words = append(words, name+"+"+a.Amounts[name].String())
		}
		for _, name := range slices.Sorted(maps.Keys(a.Properties)) {
			words = append(words, "{"+name+"="+a.Properties[name]+"}")
		}
		for _, v := range a.Values {
			words = append(words, v.Dimension+map[bool]string{false: "=", true: "?="}[v.Once]+v.Value)
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	if err != nil {
		all = append(all, "bad: "+err.Error())
	}
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), "; ")
}

// wantMessages takes pairs of a record and what it is read as.
func wantMessages(t *testing.T, rows *Rows, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		arrivals, err := rows.Message(t.Context(), nil, []byte(pair[0]))
		if got := spell(err, arrivals...); got != pair[1] || fault.Passing(err) {
			t.Errorf("%s\n got %s\nwant %s", pair[0], got, pair[1])
		}
	}
}

func TestRowsReadRecords(t *testing.T) {
	svc := openAt(t, &testNow)
	rows := newRows(t, svc, Options{Amounts: []string{"cart.total=revenue"}, Properties: []string{"os"}, Dimensions: []string{"city"}})
	wantMessages(t, rows,
		`{"user_id":42,"event":"order","time":"2026-04-02T16:30:00Z"}`, "42 order 2026-04-03T00",
		`{"user_id":42,"event":"order","time":1775147400,"cart":{"total":1.234}}`, "42 order 2026-04-03T00 revenue+1.234",
		`{"OS":"ios","userId":"007","city":"北京","action":"pay","date":"2026-04-03","tags":[1]}`, "007 pay 2026-04-03 {os=ios} city=北京",
		`{"uid":1,"event":"e","date":"13/04/2026","cart":{"total":"1,50"}}`, "1 e 2026-04-13 revenue+1.5",
		`{"uid":1,"event":"e","date":"04/13/2026","cart":{"total":"$1.50"}}`, "1 e 2026-04-13 revenue+1.5",
		`{"uid":1,"event":"e","date":"03/04/2026","cart":{"total":1}}`,
		`bad: "03/04/2026" does not show the order of day and month; pass --date-order dmy if it is 3 April 2026, or --date-order mdy if it is 4 March 2026`,
		`{"uid":1,"event":"e","date":"2026-04-03","cart":{"total":"1,234"}}`,
		`bad: column 5 (cart.total): "1,234" does not show its decimal mark; pass --decimal point if it is 1234, or --decimal comma if it is 1.234`,
		`{"uid":1,"event":"e","day":"2026-04-03","cart":{"total":"€2"}}`,
		"bad: column 5 (cart.total): the amount is in €, and cannot be added to the earlier ones in $",
		`{"uid":1,"event":"e","date":"2026-04-03","os":{}}`,
		"bad: column 4 (os): {} is a nested object or list; name a value inside it by its path, with dots between the keys",
		`[{"uid":1,"event":"a","date":"2026-04-03"},7,{"uid":2,"event":"b","date":"2026-04-03"}]`,
		"1 a 2026-04-03; 2 b 2026-04-03; bad: the record is not one whole JSON object: 7",
		`{"uid":1,`, `bad: the record is not one whole JSON object: {"uid":1,`,
		"{\"uid\":\"\xff\"}", "bad: the record is not UTF-8 text")
	wantMessages(t, newRows(t, svc, Options{Event: "e", DateOrder: "dmy", Amounts: []string{"n"}, Decimal: "comma"}),
		`{"uid":1,"date":"03/04/2026","n":"1,234"}`, "1 e 2026-04-03 n+1.234")

	if _, err := newRows(t, svc, Options{Dimensions: []string{"city"}}).Message(t.Context(), nil, []byte(`{"city":"Paris"}`)); fault.From(err).Field != "user-column" {
		t.Errorf("a record without a user gave %v", err)
	}
}

func TestRowsWithoutATime(t *testing.T) {
	now := testNow
	svc := openAt(t, &now)
	rows := newRows(t, svc, Options{Event: "e"})
	if _, err := rows.Message(t.Context(), nil, []byte(`{"uid":1}`)); fault.From(err).Field != "time-column" {
		t.Errorf("a stream that knows no times gave %v", err)
	}
	rows.Sent = time.Date(2026, 4, 2, 17, 0, 0, 0, time.UTC)
	wantMessages(t, rows,
		`{"uid":1,"response_time":45000}`, "1 e 2026-04-03T01",
		`{"uid":1,"paid_at":"soon"}`, `bad: column 2 (paid_at): "soon" is not a date; write it like 2026-04-03 or 2026-04-03 09:50`,
		`{"uid":1,"paid_at":"2026-01-05"}`, "1 e 2026-01-05")

	rows = newRows(t, svc, Options{Event: "e", Date: "today"})
	wantMessages(t, rows, `{"uid":1}`, "1 e 2026-12-25")
	now = now.Add(12 * time.Hour)
	wantMessages(t, rows, `{"uid":1}`, "1 e 2026-12-26")
}

func TestRowsReadCells(t *testing.T) {
	svc := openAt(t, &testNow)
	rows := newRows(t, svc, Options{Event: "order", Amounts: []string{"total"}, FileTimezone: "UTC"})
	if err := rows.Header([]string{"id", "user_id", "total"}); fault.From(err).Field != "time-column" {
		t.Errorf("a table without times gave %v", err)
	}
	if err := rows.Header([]string{"id", "user_id", "total", "note", "created_at"}); err != nil || !slices.Equal(rows.Used(), []int{1, 2, 4}) {
		t.Fatalf("got %v", err)
	}
	for cells, want := range map[string]string{
		"9|42|-1.250|x|2026-04-02 16:30:00": "42 order 2026-04-03T00 total+-1.25",
		"9|42|||2026-04-03":                 "42 order 2026-04-03",
		"9||1||2026-04-03":                  "bad: column 2 (user_id): the user id is empty",
	} {
		a, err := rows.Cells(strings.Split(cells, "|"))
		if got := spell(err, a); got != want {
			t.Errorf("%s gave %s, want %s", cells, got, want)
		}
	}
}

func TestRowsReadMessagesOfSDKs(t *testing.T) {
	svc := openAt(t, &testNow)
	declare(t, svc)
	rows := newRows(t, svc, Options{Properties: []string{"context.os.name=os"}, Dimensions: []string{"Plan=plan"}})
	rows.Sent = testNow
	wantMessages(t, rows,
		`{"type":"track","userId":"42","anonymousId":"a1","event":"order","properties":{"revenue":1.5,"sku":"x"},"context":{"os":{"name":"iOS"}}}`,
		"42 anon:a1 order 2026-12-25T12 revenue+1.5 {os=iOS}",
		`{"type":"profile_set_once","distinct_id":"7","properties":{"city":"Rome","plan":"pro"}}`, "7 city?=Rome plan?=pro",
		`{"batch":[{"type":"group","userId":"1"},{"type":"alias","userId":"1","previousId":"b"}]}`, `1 anon:b; bad: messages of the type "group" are not supported`,
		`{"type":"track","userId":"42","event":"order","properties":{"revenue":2,"sku":NaN,}}`, "42 order 2026-12-25T12 revenue+2",
		`{"userId":"42","event":"order","date":"2026-04-03"}`, "42 order 2026-04-03")
	if got := rows.Omitted(); !slices.Equal(got, []Omitted{{Event: "order", Name: "sku"}}) {
		t.Errorf("the fields left out are %v", got)
	}
	wantMessages(t, newRows(t, svc, Options{UserColumn: "anonymousId"}),
		`{"type":"track","userId":"42","anonymousId":"a1","event":"order","timestamp":"2026-04-03"}`, "a1 order 2026-04-03")
}

func TestRowsAskAboutExpectedIDsOnce(t *testing.T) {
	svc := openAt(t, &testNow)
	rows, order := newRows(t, svc, Options{}), sensorsLog[2]
	expect := func() {
		if err := rows.Expect(t.Context(), 1, func(int) string { return order }); err != nil {
			t.Fatal(err)
		}
	}
	wantMessages(t, rows, order, "anon:u-42 order 2026-12-01T11")
	expect()
	importLog(t, svc, Options{Tag: "vip"}, "u-42", "a1")
	wantMessages(t, rows, order, "anon:u-42 order 2026-12-01T11", sensorsLog[0], "a1 order 2026-12-01T09")
	expect()
	wantMessages(t, rows, order, "u-42 order 2026-12-01T11")
}

func TestRowsReadLines(t *testing.T) {
	svc := openAt(t, &testNow)
	for _, c := range []struct {
		options    Options
		text, want string
	}{
		{Options{Event: "e"}, "7\r\n\r\nalice\r8", "7 e 2026-12-25T12|alice e 2026-12-25T12|8 e 2026-12-25T12"},
		{Options{Tag: "vip"}, "\xff\xfeu\x00i\x00d\x00\n\x007\x00\n\x00", "7 vip"},
		{Options{Tag: "vip", Encoding: "gbk"}, "\xd3\xc3\xbb\xa7\n7\n", "7 vip"},
		{Options{UserColumn: "2", EventColumn: "1"}, "a\t7\nb\t8\n", "7 a 2026-12-25T12|8 b 2026-12-25T12"},
		{
			Options{}, "\uFEFFuid,event,paid_at\n1,a,soon\n2,\"b,2026-04-03\n3,\"c\",2026-04-03\nuid,event,paid_at\n\n==> next.csv <==\ndate;action;user\n2026-04-04;d;4\n",
			"bad|bad|3 c 2026-04-03|4 d 2026-04-04",
		},
		{Options{Event: "e", Amounts: []string{"n"}}, "{\"a\nuser,n\nann,1\n{\"uid\":1,\"n\":1,\"a\":1}\nTotal,1\nbob,2\n", "bad|ann e 2026-12-25T12 n+1|bad|bad|bob e 2026-12-25T12 n+2"},
		{Options{Tag: "vip"}, "{\n  \"uid\": 1\n}\n", "bad|bad|bad"},
		{Options{}, "Report for April\nuid,date,event\n1,2026-04-03,a\n", "bad|1 a 2026-04-03"},
		{
			Options{Event: "e"}, "{\"uid\":1}\n2}\n{\"uid\":\"" + strings.Repeat("x", 3*maxRowBytes) + "\"}\n\xff\n{\"uid\":3},\n",
			"1 e 2026-12-25T12|bad|bad|bad|3 e 2026-12-25T12",
		},
	} {
		rows := newRows(t, svc, c.options)
		rows.Sent = testNow
		var got []string
		for line, err := range rows.Lines(strings.NewReader(c.text)) {
			if err != nil {
				t.Fatal(err)
			}
			if arrivals, err := rows.Line(t.Context(), nil, line); err != nil {
				got = append(got, "bad")
			} else if len(arrivals) > 0 {
				got = append(got, spell(nil, arrivals...))
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q gave %q, want %s", shorten(c.text), got, c.want)
		}
	}
}

func TestCheckStream(t *testing.T) {
	for field, options := range map[string]Options{
		"overwrite": {Overwrite: true}, "sheet": {Sheet: "a"}, "dry-run": {DryRun: true}, "date-order": {DateOrder: "x"},
		"event": {Event: strings.Repeat("e", 300)}, "amount": {Amounts: []string{"n=a\x00b"}},
	} {
		if err := CheckStream(options); err == nil || fault.From(err).Field != field {
			t.Errorf("%s gave %v", field, err)
		}
	}
}

func TestRowsForgetOldShapes(t *testing.T) {
	rows := newRows(t, openAt(t, &testNow), Options{Tag: "vip"})
	for i := range 1000 {
		wantMessages(t, rows, fmt.Sprintf(`{"uid":1,"%0300d":1}`, i), "1 vip")
	}
	if n := len(rows.shapes.byKeys); n*300 > shapesBytes {
		t.Errorf("%d shapes are remembered", n)
	}
}

var streamOptions = Options{Amounts: []string{"revenue"}, Properties: []string{"context.os=os"}, Dimensions: []string{"city"}}

const streamRecord = `{"user_id":4242,"event":"order","time":"2026-04-02T16:30:00Z","revenue":19.9,"context":{"os":"ios"}}`

// FuzzMessage checks that no record stalls a stream, or changes how the next is read.
func FuzzMessage(f *testing.F) {
	for _, seed := range []string{streamRecord, "[" + streamRecord + ",{}]", `{"uid":1,"uid":2,"event":"e","paid_at":"03/04/26","revenue":"1,234"}`, sensorsLog[1], segmentLog[2]} {
		f.Add([]byte(seed))
	}
	rows := newRows(f, openAt(f, &testNow), streamOptions)
	f.Fuzz(func(t *testing.T, data []byte) {
		arrivals, err := rows.Message(t.Context(), nil, data)
		if fault.Passing(err) || slices.ContainsFunc(arrivals, func(a write.Arrival) bool { return a.User == "" }) {
			t.Errorf("got %+v, %v", arrivals, err)
		}
		wantMessages(t, rows, streamRecord, "4242 order 2026-04-03T00 revenue+19.9 {os=ios}")
	})
}

func BenchmarkMessage(b *testing.B) {
	rows := newRows(b, openAt(b, &testNow), streamOptions)
	for name, record := range map[string]string{"plain": streamRecord, "segment": segmentLog[2], "sensors": sensorsLog[4]} {
		b.Run(name, func(b *testing.B) {
			var into []write.Arrival
			for data := []byte(record); b.Loop(); {
				var err error
				if into, err = rows.Message(b.Context(), into[:0], data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
