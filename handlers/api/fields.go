package api

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// fields are those of a struct, by the names that a URL or JSON gives them.
type fields map[string]field

type field struct {
	reflect.StructField
	// optional says that it may be left out.
	optional bool
}

// fieldsOf reads one kind of tag: form, json or path.
func fieldsOf(structure reflect.Type, tag string) fields {
	found := fields{}
	for _, f := range reflect.VisibleFields(structure) {
		if name, options, _ := strings.Cut(f.Tag.Get(tag), ","); name != "" && name != "-" {
			found[name] = field{f, strings.Contains(options, "omit")}
		}
	}
	return found
}

func (f fields) names() []string { return slices.Sorted(maps.Keys(f)) }
