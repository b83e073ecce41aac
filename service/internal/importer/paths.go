package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A value inside a nested object is a column too, named by its path: properties.$os.
// Those of the first objects are offered within these bounds; an option can name any other.
const (
	offeredPaths = 1 << 10
	offeredDepth = 4
	maxPathBytes = 256
)

// eachInside visits the members of an object, or the items of a list from 0, with their paths.
func eachInside(path string, parent gjson.Result, visit func(path string, value gjson.Result)) {
	index := 0
	parent.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if parent.IsArray() {
			name = strconv.Itoa(index)
			index++
		}
		if len(path)+len(name) < maxPathBytes {
			visit(path+"."+name, value)
		}
		return true
	})
}

// learnPaths adds columns for what lies inside a value. depth is that of its members, from 2.
func (t *objectTable) learnPaths(path string, parent gjson.Result, depth int) {
	if parent.Type != gjson.JSON {
		return
	}
	eachInside(path, parent, func(path string, value gjson.Result) {
		offered := depth <= offeredDepth && parent.IsObject() && len(t.nested) < offeredPaths
		if slices.Contains(t.typed, path) || offered && value.Type != gjson.JSON {
			t.addPath(path)
		}
		if offered || slices.ContainsFunc(t.typed, func(typed string) bool { return strings.HasPrefix(typed, path+".") }) {
			t.learnPaths(path, value, depth+1)
		}
	})
}

// addPath gives a path a column. It shares that of a key that is spelt the same, dots and all.
func (t *objectTable) addPath(path string) {
	if column, known := t.paths[path]; known && column != none {
		return
	}
	column, flat := t.columns[path]
	if !flat {
		column = len(t.header)
		t.header, t.nested[column] = append(t.header, path), true
	}
	t.follow(path, column)
}

// follow has rows filled from a path.
func (t *objectTable) follow(path string, column int) {
	t.paths[path] = column
	for at := range path {
		if _, known := t.paths[path[:at]]; path[at] == '.' && !known {
			t.paths[path[:at]] = none
		}
	}
}

// followOnlyTyped spares the rows after the sample the paths that no option names.
func (t *objectTable) followOnlyTyped() {
	all := t.paths
	t.paths = map[string]int{}
	for path, column := range all {
		named := func(typed string) bool { return typed == strconv.Itoa(column+1) || headerKey(typed) == headerKey(path) }
		if column != none && slices.ContainsFunc(t.typed, named) {
			t.follow(path, column)
		}
	}
}

// fillPaths fills the cells that come from inside a value, unless a key that is spelt like their path has filled them.
func (t *objectTable) fillPaths(r *row, path string, parent gjson.Result) {
	if parent.Type != gjson.JSON {
		return
	}
	if _, followed := t.paths[path]; !followed {
		return
	}
	eachInside(path, parent, func(path string, value gjson.Result) {
		if column, followed := t.paths[path]; followed {
			if column == none || r.cells[column] == "" {
				t.fill(r, column, value)
			}
			t.fillPaths(r, path, value)
		}
	})
}
