package main

import (
	"cmp"
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	module        = "rollcall/"
	messageFolder = "service/message"
)

// unshipped matches the packages that are no part of the program.
var unshipped = regexp.MustCompile(`^(e2e|scripts)/|/(redistest|model)$`)

// extract lists every use of a message in the module at root, by package and then in the order of the code.
func extract(root string) ([]source, error) {
	e := extraction{files: token.NewFileSet()}
	mode := packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: root, Fset: e.files}, "./...")
	if err != nil {
		return nil, err
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return cmp.Compare(a.PkgPath, b.PkgPath) })
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		if folder := strings.TrimPrefix(p.PkgPath, module); !unshipped.MatchString(folder) {
			e.read(code{folder, p.Syntax, p.TypesInfo})
		}
	}
	if len(e.mistakes) > 0 {
		return nil, errors.New(strings.Join(e.mistakes, "\n"))
	}
	return e.sources, nil
}
