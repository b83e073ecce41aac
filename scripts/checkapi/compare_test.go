package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// declarations is a released package in small. The tests change it.
var declarations = strings.ReplaceAll(`
const Limit, Ratio, Mark, Unit, Advice = 10, 2.0, 'x', "day", "Ask again."

type Scope struct {
	From string ´json:"from" form:"from" help:"The first day."´
	Days int
	note string
}

func (Scope) Check() error { return nil }

type paging struct{ After string ´json:"after"´ }

func (*paging) Next() {}

type Request struct {
	Scope
	paging
	Steps []Page[step]
}

type step struct{ Users int ´json:"users"´ }

type Page[T any] struct{ Rows map[string]T }

func (Page[T]) First() (first T) { return }

type Node interface{ node() }

type Leaf struct{}

func (Leaf) node() {}
`, "´", "`")

// face makes the declarations public from an internal package.
const face = `package service

import "example/service/internal/work"

const Limit, Ratio, Mark, Unit, Advice = work.Limit, work.Ratio, work.Mark, work.Unit, work.Advice

type (
	Scope   = work.Scope
	Request = work.Request
	Page[T any] = work.Page[T]
	Node    = work.Node
	Leaf    = work.Leaf
)
`

// user is a second public package, which mentions a type of the first and one of another module.
const user = `package report

import (
	"example/service"
	"unicode"
)

func Save[T ~int | string](T, service.Scope, ...*unicode.RangeTable) {}
`

// list writes a module with the declarations in package service, or behind its aliases, and returns its folder and listing.
func list(t *testing.T, declarations string, aliased bool) (string, []byte) {
	t.Helper()
	files := fstest.MapFS{
		"go.mod":                   {Data: []byte("module example\n\ngo 1.26\n")},
		"service/report/report.go": {Data: []byte(user)},
		"service/service.go":       {Data: []byte("package service\n" + declarations)},
	}
	if aliased {
		files["service/service.go"].Data = []byte(face)
		files["service/internal/work/work.go"] = &fstest.MapFile{Data: []byte("package work\nfunc Unreached() {}\n" + declarations)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	listing, err := listModule(dir)
	if err != nil {
		t.Fatal(err)
	}
	return dir, listing
}

func TestOnlyAChangeThatBreaksACallerIsReported(t *testing.T) {
	_, released := list(t, declarations, false)
	for _, c := range []struct {
		name, old, new string
		want           []string
	}{
		{"nothing", "", "", nil},
		{"a new field and method", "note string\n}", "note string\nTo string\n}\nfunc (Scope) Len() int { return 0 }", nil},
		{"help and an unexported field", "The first day.\"`\n\tDays int\n\tnote string", "A day.\"`\nDays int", nil},
		{"a removed method", "func (Scope) Check", "func (Scope) check", []string{"Service_Request.Check: removed", "Service_Scope.Check: removed"}},
		{"a removed promoted method", "Next()", "next()", []string{"(*Service_Request).Next: removed"}},
		{"a field's type", "Days int", "Days int64", []string{"Service_Scope.Days: changed from int to int64"}},
		{"a json tag", `json:"from"`, `json:"since"`, []string{"Service_Scope.From: tag changed from `json:\"from\" form:\"from\"` to `json:\"since\" form:\"from\"`"}},
		{"a form tag", ` form:"from"`, "", []string{"Service_Scope.From: tag changed from `json:\"from\" form:\"from\"` to `json:\"from\"`"}},
		{"a promoted field's tag", `"after"`, `"next"`, []string{"Service_Request.After: tag changed from `json:\"after\" is:\"promoted\"` to `json:\"next\" is:\"promoted\"`"}},
		{"the tag of a type with no public name", `"users"`, `"n"`, []string{"service_step.Users: tag changed from `json:\"users\"` to `json:\"n\"`"}},
		{"no longer comparable", "note string", "notes []string", []string{"Service_Scope: old is comparable, new is not"}},
		{"no longer embedded", "\tScope\n", "\tScope Scope\n", []string{"Service_Request.Check: removed", "Service_Request.Scope: tag changed from `is:\"embedded\"` to ``"}},
		{"no longer implements", "func (Leaf) node() {}", "", []string{"Service_Leaf: no longer implements Service_Node"}},
		{"a reworded sentence", "Ask again.", "Try later.", nil},
		{"a word", `"day"`, `"days"`, []string{`Service_Unit: value changed from "day" to "days"`}},
		{"a number", "= 10,", "= 9,", []string{"Service_Limit: value changed from 10 to 9"}},
	} {
		for _, aliased := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, aliased %t", c.name, aliased), func(t *testing.T) {
				t.Parallel()
				if !strings.Contains(declarations, c.old) {
					t.Fatalf("the declarations lack %q", c.old)
				}
				dir, current := list(t, strings.Replace(declarations, c.old, c.new, 1), aliased)
				got, err := compare(dir, released, current)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(c.want, got); diff != "" {
					t.Errorf("-want +got:\n%s\n%s", diff, current)
				}
			})
		}
	}
}
