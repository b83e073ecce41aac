package importer

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const cleanJSON = `{"user_id":"007","date":"2026-04-03 09:50","event":"signin","city":"北京"}
{"city":"New York","event":"order","date":20260404,"user_id":"NA"}
{"user_id":42,"date":"2026-04-05","event":"order"}
`

func TestEverySavingOfJSONReadsTheSame(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanJSON) }
	array := "[" + strings.TrimSuffix(swap("\n", ",\n"), ",\n") + "]"
	for name, file := range map[string]string{
		"clean":             cleanJSON,
		"CR":                swap("\n", "\r"),
		"empty lines":       "\n" + swap("\n", "\r\n  \r\n"),
		"byte-order mark":   "\uFEFF" + cleanJSON,
		"UTF-16":            encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanJSON),
		"escapes":           swap("北京", `\u5317\u4eac`),
		"null":              swap(`"order"}`, `"order","city":null}`),
		"Python's NaN":      swap(`"order"}`, `"order","city":NaN,"a":-Infinity,"b":"NaN,}"}`),
		"trailing commas":   swap("}", ", },"),
		"comments":          "# exported\n// today\n" + swap("42,", "42, ") + "# end\n",
		"fence":             "```json\n" + cleanJSON + "```\n",
		"unused nesting":    swap("}", `,"cart":{"user_id":9,"items":[1]}}`),
		"another spelling":  swap(`"user_id":42`, `"userId":42.0`),
		"Java's double":     swap(":42", ":4.2E1"),
		"line break":        swap("New York", `New\r\nYork`),
		"array":             array,
		"array on one line": strings.ReplaceAll(array, "\n", ""),
		"indented objects":  swap("{", "{\n  ", ",", ",\n  ", "}", "\n}"),
	} {
		t.Run(name, func(t *testing.T) {
			wantRead(t, file, withCity, cleanRead...)
			got, _, err := readFrom(t, iotest.OneByteReader(strings.NewReader(file)), withCity)
			if diff := cmp.Diff(cleanRead, got); err != nil || diff != "" {
				t.Errorf("a byte at a time: %v\n%s", err, diff)
			}
		})
	}
}

func TestJSONNumbersStayExact(t *testing.T) {
	tag := Options{Tag: "t"}
	wantRead(t, "{\"id\":1234567890123456789}\n{\"id\":98765432109876543210}", tag, "1234567890123456789 #t", "98765432109876543210 #t")
	for _, rounded := range []string{"1.23457E+17", "1.23457e11", "1e3", "1.2345678901234568e+16"} {
		wantRefused(t, `{"id":`+rounded+`}`, tag, "has rounded the id")
	}
}

func TestBadJSONNamesItsCause(t *testing.T) {
	for file, cause := range map[string]string{
		`{"uid":{"id":1}}`:                        `line 1, column 1 (uid): {"id":1} is a nested object`,
		"{\"uid\":1}\n{\"other\":2}":              "line 2, column 1 (uid): the user id is empty",
		"{\"uid\":1}\n{\"uid\":":                  "line 2: the line is not one whole JSON object",
		"{\"uid\":1}\n{\"uid\":2}{\"uid\":3}":     "line 2: the line is not one whole JSON object",
		`{'uid':1}`:                               "line 1: the line is not one whole JSON object",
		`{"uid":1,"uid":2}`:                       "this key twice",
		"[\n{\"uid\":1},\n{\n\"uid\":[2]}]":       "line 3, column 1 (uid)",
		"[\n{\"uid\":1},\n{\"uid\":2}":            "the JSON is",
		"[\n{\"uid\":1},\n{\"uid\":2":             "cut short",
		"[\n{\"uid\":1},\n{uid:2}]":               "the JSON is broken",
		"[1,2]\n[3,4]":                            "more follows the JSON array on line 2",
		`{"data":[{"uid":1}]}`:                    `nested under the key "data"`,
		`[]`:                                      "the file is empty",
		"[\"\xb1\xb1\"]":                          "--encoding gbk",
		`["` + strings.Repeat("x", 2*maxRowBytes): "longer than 1 MiB",
	} {
		wantRefused(t, file, Options{Tag: "t"}, cause)
	}
	wantRead(t, "{\"uid\":\n{\"uid\":2}\n", Options{Tag: "t", SkipBadRows: true}, "2 #t")
}

func TestNestedValueIsFoundInARowThatWaitsForItsDate(t *testing.T) {
	file := `{"uid":1,"date":"03/04/2026"}` + "\n" + `{"uid":[2],"date":"03/04/2026"}` + "\n" + `{"uid":3,"date":"13/04/2026"}`
	wantRefused(t, file, Options{Event: "e"}, "line 2, column 1 (uid): [2] is a nested")
}

func TestAKeyMayFirstAppearLate(t *testing.T) {
	early := strings.Repeat("{\"uid\":1}\n", 2*sampleRows)
	wantRead(t, early+`{"uid":2,"City":"Oslo"}`, withCity, "2 city=Oslo")
	wantRefused(t, early, withCity, `no object in the file has the key "city"`)
}
