package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// goList runs go list in a folder, and returns the lines that it prints.
func goList(dir string, args ...string) ([]string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n"), nil
}

// newImporter reads the types of the given packages from Go's build cache, which compiles those that it lacks.
func newImporter(dir string, paths []string) (types.Importer, error) {
	files := map[string]string{}
	if len(paths) > 0 {
		lines, err := goList(dir, append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			path, file, _ := strings.Cut(line, " ")
			files[path] = file
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }
	return importer.ForCompiler(token.NewFileSet(), "gc", open), nil
}

// loadPublic returns the path of the module in a folder, and its packages under service/ that are not internal.
func loadPublic(dir string) (module string, public []*types.Package, err error) {
	lines, err := goList(dir, "-f", "{{if .GoFiles}}{{.Module.Path}} {{.ImportPath}}{{end}}", "./"+publicFolder+"/...")
	if err != nil {
		return "", nil, err
	}
	var paths []string
	for _, line := range lines {
		var path string
		if module, path, _ = strings.Cut(line, " "); !slices.Contains(strings.Split(path, "/"), "internal") {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	compiled, err := newImporter(dir, paths)
	if err != nil {
		return "", nil, err
	}
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			return "", nil, err
		}
		public = append(public, pkg)
	}
	return module, public, nil
}

// typeCheck turns each listing into a package. They share their imports, which the module in the folder provides.
func typeCheck(dir string, listings ...[]byte) ([]*types.Package, error) {
	positions := token.NewFileSet()
	var files []*ast.File
	var imports []string
	for _, listing := range listings {
		file, err := parser.ParseFile(positions, "listing", listing, 0)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			imports = append(imports, path)
		}
		files = append(files, file)
	}
	compiled, err := newImporter(dir, imports)
	if err != nil {
		return nil, err
	}
	// Ignoring bodies also lets a function have none.
	config := types.Config{Importer: compiled, IgnoreFuncBodies: true}
	checked := make([]*types.Package, len(files))
	for i, file := range files {
		if checked[i], err = config.Check("api", positions, []*ast.File{file}, nil); err != nil {
			return nil, err
		}
	}
	return checked, nil
}
