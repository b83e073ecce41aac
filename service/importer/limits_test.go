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
