package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const clean = "user_id,date,event,city\n007,2026-04-03 09:50,signin,北京\nNA,2026-04-04,order,New York\n42,2026-04-05,order,\n"

var (
	withCity  = Options{Dimensions: []string{"city"}}
	cleanRead = []string{"007 signin 2026-04-03T09", "NA order 2026-04-04", "42 order 2026-04-05", "007 city=北京", "NA city=New York"}
)

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func encode(t *testing.T, as encoding.Encoding, text string) string {
	encoded, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestEverySavingOfAFileReadsTheSame(t *testing.T) {
	header, rows, _ := strings.Cut(clean, "\n")
	for name, file := range map[string]string{
		"clean":               clean,
		"semicolons":          swap(",", ";"),
		"tabs":                swap(",", "\t"),
		"bars":                swap(",", "|"),
		"full-width commas":   swap(",", "，"),
		"CRLF":                swap("\n", "\r\n"),
		"CR":                  swap("\n", "\r"),
		"no last line end":    strings.TrimSpace(clean),
		"byte-order mark":     "\uFEFF" + clean,
		"UTF-16LE":            encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), swap(",", "\t", "\n", "\r\n")),
		"UTF-16BE":            encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"empty rows":          "\n" + swap("\n", "\n\n  \n,,,\n"),
		"stray spaces":        swap(",", " ,\u00A0", "\n", "\u3000\n"),
		"trailing separator":  swap("\n", ",\n"),
		"short row":           swap("order,\n", "order\n"),
		"all quoted":          `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\""), `"`),
		"spaces by quotes":    `"` + strings.TrimSuffix(swap(",", `" , "`, "\n", "\" \n\""), `"`),
		"title":               "User event report, by date\n\n" + swap(",", ";"),
		"export details":      "User,admin\nDate,2026-04-06\n" + clean,
		"group headers":       "Who,What,,\n" + clean,
		"sep line":            "sep=;\n" + swap(",", ";"),
		"header as words":     "User ID,EVENT DATE,Event Name,City\n" + rows,
		"Chinese header":      "用户ID,日期,事件,city\n" + rows,
		"joined files":        swap("北京\n", "北京\n\uFEFF"+header+"\n"),
		"totals":              clean + "合计,,,3\n",
		"extra column":        swap("city\n", "city,note\n", "北京\n", "北京,5\" disk\n", "York\n", "York,\"a, \"\"b\"\"\nc\"\n"),
		"text formula":        swap("007", `"=""007"""`, "42", "42.0"),
		"lookup without city": swap("order,\n", "order,#N/A\n"),
		"Markdown":            "```\n| user_id | date | event | city |\n|---|:-:|---|---|\n|" + strings.ReplaceAll(strings.ReplaceAll(rows, ",", " | "), "\n", " |\n|") + "\n```\n",
		"date and time apart": "uid,date,time,event,city\n007,2026-04-03,9:50,signin,北京\nNA,2026-04-04,,order,New York\n42,2026-04-05,,order,\n",
		"aligned": "Users by event date\n\n" +
			"User ID  Date              City      Event\n" +
			"-------  ----------------  --------  ------\n" +
			"    007  2026-04-03 09:50  北京      signin\n" +
			"     NA  2026-04-04        New York  order\n" +
			"     42  2026-04-05                  order\n",
		"single spaces": "user_id date event city\n007 2026-04-03 09:50 AM signin 北京\nNA 2026-04-04 order \"New York\"\n42 2026-04-05 order \"\"\n",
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

func TestRightAlignedNumbers(t *testing.T) {
	wantRead(t, " customer_id  date items  price\n 00001 20260101  1   11.77\n 00002 20260112 12 1,200.00\n",
		Options{Event: "buy"}, "00001 buy 2026-01-01", "00002 buy 2026-01-12")
}

func TestEncodings(t *testing.T) {
	gbk := encode(t, simplifiedchinese.GBK, clean)
	wantRead(t, gbk, Options{Dimensions: []string{"city"}, Encoding: "GBK"}, cleanRead...)
	wantRefused(t, gbk, Options{SkipBadRows: true}, "line 2 is not UTF-8 text; name the file's encoding, such as --encoding gbk")
	wantRefused(t, "uid\n\x81\n", Options{Tag: "t", Encoding: "gbk"}, "line 2 is not gbk text")
	wantRefused(t, clean, Options{Encoding: "klingon"}, "not a known encoding")
	wantRefused(t, encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), clean), Options{}, "--encoding utf-16le")
}

func TestDelimiterOption(t *testing.T) {
	wantRead(t, swap(",", "^"), Options{Dimensions: []string{"city"}, Delimiter: "^"}, cleanRead...)
	wantRead(t, "Ann Lee\nBo Li\n", Options{Tag: "t", Delimiter: "tab"}, "Ann Lee #t", "Bo Li #t")
	wantRefused(t, clean, Options{Delimiter: "||"}, "cannot separate columns")
}

func TestUnclosedQuoteIsNeverSkipped(t *testing.T) {
	skip := Options{SkipBadRows: true}
	wantRefused(t, swap("北京", `"北京`), skip, "line 2 opens a quote")
	wantRefused(t, swap("北京", `"北京`, "New York", `"New York"`), skip, "line 2 opens a quote")
	wantRefused(t, clean+`1,2026-04-06,"ord`, Options{}, "line 5: a quote")
	wantRefused(t, clean+strings.Repeat("x", maxRowBytes+1), skip, "line 5 is longer than 1 MiB")
}

func TestFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	broken := errors.New("the disk is gone")
	if _, _, err := readFrom(t, io.MultiReader(strings.NewReader(clean), iotest.ErrReader(broken)), Options{}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestDelimitedReadsWhatCSVWrites(t *testing.T) {
	cell := rapid.StringOf(rapid.SampledFrom([]rune("ab北\",;\t \n")))
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "CRLF")
		var want, got [][]string
		for _, cells := range rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 1, 5).Draw(t, "rows") {
			cells = append(cells, "x")
			_ = writer.Write(cells)
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			want = append(want, cells)
		}
		writer.Flush()
		text := newLines(strings.NewReader(file.String()), "")
		rows, err := newDelimited(text, writer.Comma).sample()
		for _, r := range rows {
			got = append(got, r.cells)
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%q: %v\n%s", file.String(), err, diff)
		}
	})
}

func TestRowsReadAheadKeepTheirOrderAndTheirError(t *testing.T) {
	t.Parallel()
	for _, total := range []int{0, 1, chunkRows, 5*chunkRows + 1} {
		cells, line := make([]string, 1), 0
		rows, stop := source(func() (row, error) {
			if line++; line > total {
				return row{}, io.ErrUnexpectedEOF
			}
			cells[0] = strconv.Itoa(line) // the same slice each time, as a source may
			return row{line: line, cells: cells}, nil
		}).readAhead()
		seen := 0
		err := each(t.Context(), rows, func(r *row) error {
			if seen++; r.line != seen || r.cells[0] != strconv.Itoa(seen) {
				t.Fatalf("row %d is %+v", seen, r)
			}
			return nil
		})
		if stop(); seen != total || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %d of %d rows, and the error %v", seen, total, err)
		}
	}
}
