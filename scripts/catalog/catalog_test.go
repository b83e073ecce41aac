package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"rollcall/locale"
)

func TestEveryCatalogHasJustTheMessagesOfTheCode(t *testing.T) {
	const root = "../.."
	sources, err := extract(root)
	if err != nil {
		t.Fatal(err)
	}
	paths := catalogPaths(root)
	if len(paths) == 0 || len(distinct(sources)) < 2000 {
		t.Fatalf("found %d catalogs and %d messages", len(paths), len(distinct(sources)))
	}
	for _, path := range paths {
		catalog, err := read(path)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for _, problem := range compare(sources, catalog) {
			t.Errorf("%s: %s", path, problem)
		}
		if stored, _ := os.ReadFile(path); !slices.Equal(stored, layOut(sources, catalog)) {
			t.Errorf("%s is out of step with the code; run make catalog", path)
		}
	}
}

func TestWhatACatalogMayNotHave(t *testing.T) {
	sources := []source{{key: "%s has %d keys", format: "%s has %d keys", folder: "a"}}
	for _, c := range []struct{ messages, want string }{
		{`{"a": {"%s has %d keys": "%[2]d 个键属于 %[1]s"}}`, ""},
		{`{"a": {}}`, "has no translation"},
		{`{"a": {"%s has %d keys": ""}}`, "has no translation"},
		{`{"a": {"%s has %d keys": "%s 有键"}}`, "has the slots"},
		{`{"a": {"%s has %d keys": "%d 个键属于 %s"}}`, "has the slots"},
		{`{"a": {"%s has %d keys": "%s 有 %d 个键 %s"}}`, "has the slots"},
		{`{"a": {"%s has %d keys": {"one": "%s 有一个键", "other": "%s 有 %d 个键"}}}`, "has the slots"},
		{`{"a": {"%s has %d keys": "%s 有 %d 个键", "Gone": "没了"}}`, "the code does not say it"},
		{`{"a": {"%s has %d keys": "%s 有 %d 个键"}, "b": {"%s has %d keys": "%s 有 %d 个键"}}`, "is listed twice"},
	} {
		var catalog locale.Catalog
		if err := json.Unmarshal([]byte(c.messages), &catalog.Messages); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(compare(sources, catalog), "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s gives %q, want %q", c.messages, got, c.want)
		}
	}
}

func TestExtractionFindsConstantFormatsAndRefusesOthers(t *testing.T) {
	e := extraction{files: token.NewFileSet()}
	file, err := parser.ParseFile(e.files, "page.go", `package page
func say(format string, args ...any) {}
func sayIn(sense, format string, args ...any) { say(format, args...) }
type flags struct{ Days int `+"`help:\"100% of them. Default: ${default}.\"`"+` }
func draw(name string) {
	say("Hello, " + "%s.", name)
	sayIn("verb", "Share")
	say("%s", name)
	say("By " + name)
}`, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check(module+"page", e.files, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	e.read(code{"page", []*ast.File{file}, info})
	var keys []string
	for _, s := range e.sources {
		keys = append(keys, s.key)
	}
	if want := []string{"100%% of them. Default: %s.", "Hello, %s.", "verb|Share"}; !slices.Equal(keys, want) {
		t.Errorf("found %q, want %q", keys, want)
	}
	if len(e.mistakes) != 1 || !strings.HasPrefix(e.mistakes[0], "page.go:9:") {
		t.Errorf("the mistakes are %q, want one in line 9", e.mistakes)
	}
}
