package api

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// fields holds the fields of a struct, by the names that they have in a URL or in JSON.
type fields map[string]field

type field struct {
	reflect.StructField
	// optional says that the field may be left out.
	optional bool
}

// repeats reports whether the field is a list, or points to one.
func (f field) repeats() bool {
	return f.Type.Kind() == reflect.Slice || f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() == reflect.Slice
}

// fieldsOf lists the fields of a struct that have a tag, which is form, json or path.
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
