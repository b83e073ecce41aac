//go:build unix

package importer

import (
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files makes writes fail as a full disk does. It holds
// for the whole process, so this test must not run in parallel.
func TestAWorkbookIsReadWholeOnAFullDisk(t *testing.T) {
	// Past 16 MiB of texts, excelize would keep them in a temporary file.
	filler := strings.Repeat("<si><t>"+strings.Repeat("x", 30_000)+"</t></si>", 600)
	file := rawWorkbook(t, `<row><c><v>1</v></c><c t="s"><v>600</v></c></row>`, filler+"<si><t>Oslo</t></si>")

	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 8 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
			t.Error(err)
		}
	})
	wantRead(t, file, Options{Tag: "t", UserColumn: "1", Dimensions: []string{"2=city"}}, "1 #t", "1 city=Oslo")
}
