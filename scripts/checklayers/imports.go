package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// graph gives the imports of each package of the module. The module's packages go by their folders, and its root by "main".
type graph map[string][]string

// readImports parses the files itself, since go list would leave out those that are built only on other systems.
func readImports(files fs.FS) (graph, error) {
	imports := graph{}
	return imports, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go":
			return nil
		}
		pkg := path.Dir(name)
		if pkg == "." {
			pkg = "main"
		}
		var added []string
		if !strings.HasSuffix(name, "_test.go") {
			added, err = importsOf(files, name)
		}
		imports[pkg] = slices.Compact(slices.Sorted(slices.Values(append(imports[pkg], added...))))
		return err
	})
}

func importsOf(files fs.FS, name string) (imports []string, err error) {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		imports = append(imports, strings.TrimPrefix(imported, module+"/"))
	}
	return imports, nil
}

// chain returns the shortest chain of imports from a package to one of the targets, or nil if there is none.
func (g graph) chain(from string, targets selection) []string {
	seen := map[string]bool{from: true}
	for queue := [][]string{{from}}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range g[queue[0][len(queue[0])-1]] {
			if seen[imported] {
				continue
			}
			seen[imported] = true
			longer := append(slices.Clone(queue[0]), imported)
			if targets.has(imported) {
				return longer
			}
			queue = append(queue, longer)
		}
	}
	return nil
}
