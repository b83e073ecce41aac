package importer

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWorkbookHasUpTo200MB(t *testing.T) {
	start := zipped(t, "xl/workbook.xml", 0)
	wantRefused(t, start+strings.Repeat("\x00", 200<<20+1-len(start)), Options{Tag: "t"}, "archive of over 200 MiB")
	wantRefused(t, zipped(t, "xl/workbook.xml", 200<<20+1), Options{Tag: "t"}, "200 MiB beside its sheets")
}

func TestAJSONFileHasUpTo4096Keys(t *testing.T) {
	cityAt := func(place int) string {
		var others strings.Builder
		for n := range place - 2 {
			fmt.Fprintf(&others, `"k%d":0,`, n)
		}
		return `{"uid":2,` + others.String() + `"city":"Oslo"}`
	}
	wantRead(t, cityAt(4096), withCity, "2 city=Oslo")
	wantRefused(t, cityAt(4097), withCity, `"city"`)
}

func TestARowHasUpTo16384Columns(t *testing.T) {
	t.Parallel()
	formats := map[string]func(columns int) string{
		"commas":     func(n int) string { return "uid" + strings.Repeat(",", n-1) + "\n1\n" },
		"semicolons": func(n int) string { return "uid" + strings.Repeat(";", n-1) + "\n1" + strings.Repeat(";", n-1) },
		"quoted":     func(n int) string { return "uid\n\"1\"" + strings.Repeat(",", n-1) },
		"empty row":  func(n int) string { return "uid\n1\n" + strings.Repeat(",", n-1) },
		"spaces":     func(n int) string { return "uid" + strings.Repeat(" x", n-1) + "\n1" + strings.Repeat(" x", n-1) },
		"JSON":       func(n int) string { return `{"uid":1` + strings.Repeat(`,"":0`, n-1) + "}" },
		"workbook": func(n int) string {
			return rawWorkbook(t, `<row><c><v>1</v></c>`+strings.Repeat("<c/>", n-1)+"</row>", "")
		},
	}
	for name, file := range formats {
		t.Run(name, func(t *testing.T) {
			wantRead(t, file(16_384), asVIP, "1 #vip")
			wantRefused(t, gzipped(t, file(16_385)), Options{Tag: "t", SkipBadRows: true}, "more than 16,384 columns")
		})
	}
}
