package main

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var page = strings.ReplaceAll(layersHeader+`
| --- | --- | --- |
| Program | ´main´, ´e2e/...´ | |
| Handlers | ´handlers/api´, ´pages´ | not ´this´ |
| Views | ´views/ui´, ´paths´ | |
| Service | ´service´ | |

`+rulesHeader+`
| --- | --- | --- |
| ´handlers/api´ | | ´views/...´ except ´views/paths´ |
| ´views/...´ | ´os/...´ | ´example.com/echo/...´ |
`, "´", "`")

func importing(path string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("package p\nimport _ \"" + path + "\"\n")}
}

// soundModule agrees with its page.
func soundModule() fstest.MapFS {
	return fstest.MapFS{
		pagePath:                  {Data: []byte(page)},
		"main.go":                 importing("rollcall/handlers/api"),
		"e2e/cli/cli_test.go":     importing("os"),
		"handlers/api/api.go":     importing("rollcall/views/paths"),
		"handlers/pages/pages.go": importing("rollcall/views/ui"),
		"views/ui/ui.go":          importing("rollcall/service"),
		"views/paths/paths.go":    importing("net/url"),
		"service/service.go":      importing("os"),
	}
}

func TestAnImportAgainstThePageIsReported(t *testing.T) {
	for _, c := range []struct{ name, file, imports, want string }{
		{"downwards", "handlers/api/a.go", "rollcall/service", ""},
		{"upwards in a test", "service/a_test.go", "rollcall/handlers/api", ""},
		{"upwards", "service/a.go", "rollcall/views/paths", "service imports views/paths, which stands before it"},
		{"upwards on another system", "service/a_windows.go", "rollcall/e2e/cli", "service imports e2e/cli, which stands before it"},
		{"backwards in a row", "handlers/pages/a.go", "rollcall/handlers/api", "handlers/pages imports handlers/api, which stands before it"},
		{"a new package", "service/mail/a.go", "os", "service/mail is missing from the table of layers"},
		{"a banned import", "views/ui/a.go", "os/exec", "views/ui may not import os/exec"},
		{"a view through another package", "handlers/api/a.go", "rollcall/handlers/pages", "handlers/api may not reach views/ui: handlers/api > handlers/pages > views/ui"},
		{"a library through another package", "service/a.go", "example.com/echo/v4", "views/ui may not reach example.com/echo/v4: views/ui > service > example.com/echo/v4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := soundModule()
			files[c.file] = importing(c.imports)
			expect(t, files, c.want)
		})
	}
}

func TestAPackageThatIsGoneIsReported(t *testing.T) {
	files := soundModule()
	delete(files, "handlers/pages/pages.go")
	expect(t, files, "handlers/pages is on the page, but there is no such package")
}

func TestAPageWithoutATableIsAnError(t *testing.T) {
	for _, header := range []string{layersHeader, rulesHeader} {
		files := soundModule()
		files[pagePath].Data = []byte(strings.Replace(page, header, "| A | B | C |", 1))
		if _, err := check(files); err == nil || !strings.Contains(err.Error(), header) {
			t.Errorf("without %q, the error is %v", header, err)
		}
	}
}

func expect(t *testing.T, files fstest.MapFS, want string) {
	t.Helper()
	problems, err := check(files)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, strings.Join(problems, "\n")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
