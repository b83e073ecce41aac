package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/service/period"
)

func TestLengthBeforeAgreesWithTheStringsPackage(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{"1234567", "a", "\x00", "\x0b", "\x0c", "\x8a", "\xff", "北京", "\n", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		for from := range len(text) + 1 {
			if got, want := lengthBefore(text[from:], '\n', '\r'), strings.IndexAny(text[from:]+"\n", "\r\n"); got != want {
				t.Fatalf("%q gave %d; want %d", text[from:], got, want)
			}
		}
	})
}

func TestSplitQuotedAgreesWithEncodingCSV(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]rune(",;\t\v\x01，")).Draw(t, "separator")
		cell := rapid.SampledFrom([]string{"", "7", " a ", `""`, `"a"`, `" 北京 "`, `"a` + string(separator) + `b"`, "\uFEFF", `"a""b"`, `"`, `5"`, ` "a"`, `"a" `})
		for _, cells := range rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 20, 20).Draw(t, "lines") {
			line, d := strings.Join(cells, string(separator)), newCutter(new(lines), separator)
			if trim(line) == "" || !d.splitQuoted(line) {
				continue
			}
			got := slices.Clone(d.cells)
			if want, err := d.readQuoted(line); err != nil || want.flaws != nil || !slices.Equal(got, want.cells) {
				t.Fatalf("%q gave %q; want %+v, %v", line, got, want, err)
			}
		}
	})
}

func TestReadISOAgreesWithTheFullReading(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "number") }
		oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
		cell := fmt.Sprintf("%04d-%02d-%02d%s%02d:%02d:%02d%s%s", upTo(9999), 1+upTo(12), 1+upTo(31), oneOf(" ", "T"), upTo(24), upTo(60), upTo(60),
			oneOf("", ".5", ",123", ".1234567891", "."), oneOf("", "Z", " PM", fmt.Sprintf("%s%02d:%02d", oneOf("+", "-"), upTo(15), upTo(60))))
		cells := []string{cell}
		for at := range len(cell) {
			cells = append(cells, cell[:at], cell[:at]+oneOf("0", "9", " ", "-", ":", "W", "Z")+cell[at+1:])
		}
		for _, cell := range cells {
			var got, want stamp
			if !got.readISO(cell) {
				continue
			}
			err := want.read(cell)
			// The parts matter only while the order is open.
			if want.parts = got.parts; err != nil || got != want {
				t.Fatalf("%q gave %+v; want %+v, %v", cell, got, want, err)
			}
		}
	})
}

func TestATimeIsPlacedAsTheTimePackagePlacesIt(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/St_Johns")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		instant := time.Unix(rapid.Int64Range(-3e9, 3e9).Draw(t, "instant"), 0)
		reader := times{zone: zone, days: map[string]period.Day{}}
		got, err := reader.read(1, instant.UTC().Format(time.RFC3339), "")
		if want := instant.In(zone).Format(time.DateTime); err != nil || got.String() != want {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
	})
}
