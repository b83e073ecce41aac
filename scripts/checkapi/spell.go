package main

import (
	"fmt"
	"go/types"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// The keys of the struct tags that are part of the promise.
var promisedTags = []string{"json", "form"}

// placeTag is a tag of the listing's own. A listing embeds nothing, because an embedded field would take its name from the
// listing's name for its type. So it marks a field as "embedded", or as "promoted" from an unexported embedded one.
const placeTag = "is"

// spell writes a type as the listing names it. Aliases give way to what they stand for.
func (l *lister) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return l.typeName(t.Obj()) + bracketed(t.TypeArgs().Types(), l.spell)
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Chan:
		keyword := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()]
		return keyword + " (" + l.spell(t.Elem()) + ")"
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.Struct:
		return l.structType(t)
	case *types.Interface:
		return l.interfaceType(t)
	case *types.Union:
		var terms []string
		for term := range t.Terms() {
			if term.Tilde() {
				terms = append(terms, "~"+l.spell(term.Type()))
			} else {
				terms = append(terms, l.spell(term.Type()))
			}
		}
		return strings.Join(terms, " | ")
	default: // a basic type or a type parameter
		return t.String()
	}
}

func (l *lister) typeName(name *types.TypeName) string {
	switch {
	case name.Pkg() == nil: // error or comparable
		return name.Name()
	case !l.owns(name):
		return l.importName(name.Pkg()) + "." + name.Name()
	case l.names[name] == "":
		l.names[name] = l.flatName(name)
		l.hidden = append(l.hidden, name)
	}
	return l.names[name]
}

func (l *lister) importName(pkg *types.Package) string {
	if l.imports[pkg.Path()] == "" {
		name := pkg.Name()
		for slices.Contains(slices.Collect(maps.Values(l.imports)), name) {
			name += "_"
		}
		l.imports[pkg.Path()] = name
	}
	return l.imports[pkg.Path()]
}

// bracketed writes [a, b], or nothing if there are no items.
func bracketed[T any](items iter.Seq[T], spell func(T) string) string {
	var spelt []string
	for item := range items {
		spelt = append(spelt, spell(item))
	}
	if len(spelt) == 0 {
		return ""
	}
	return "[" + strings.Join(spelt, ", ") + "]"
}

func (l *lister) typeParams(params *types.TypeParamList) string {
	return bracketed(params.TypeParams(), func(p *types.TypeParam) string { return p.String() + " " + l.spell(p.Constraint()) })
}

func (l *lister) signature(s *types.Signature) string {
	var params, results []string
	for param := range s.Params().Variables() {
		params = append(params, l.spell(param.Type()))
	}
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	for result := range s.Results().Variables() {
		results = append(results, l.spell(result.Type()))
	}
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

// method writes a method's name and signature. The signature of an unexported one is no part of the promise.
func (l *lister) method(method *types.Func) string {
	if !method.Exported() {
		return method.Name() + "()"
	}
	return method.Name() + l.signature(method.Signature())
}

func (l *lister) interfaceType(t *types.Interface) string {
	if t.Empty() {
		return "any"
	}
	var lines []string
	for embedded := range t.EmbeddedTypes() {
		if inner, isInterface := embedded.Underlying().(*types.Interface); !isInterface || !inner.IsMethodSet() {
			lines = append(lines, l.spell(embedded))
		}
	}
	for method := range t.Methods() {
		lines = append(lines, l.method(method))
	}
	return "interface {\n" + strings.Join(lines, "\n") + "\n}"
}

// structType writes the exported fields, and one blank field if the struct cannot be compared.
func (l *lister) structType(t *types.Struct) string {
	lines := l.fields(t, t)
	if !types.Comparable(t) {
		lines = append(lines, "_ [0]func() // not comparable")
	}
	if len(lines) == 0 {
		return "struct{}"
	}
	return "struct {\n" + strings.Join(lines, "\n") + "\n}"
}

// fields writes the exported fields of inner, which is outer itself or an unexported struct that is embedded in it.
func (l *lister) fields(outer, inner *types.Struct, enclosing ...*types.Struct) (lines []string) {
	for i := range inner.NumFields() {
		field := inner.Field(i)
		if !field.Exported() {
			if embedded := embeddedStruct(field); embedded != nil && !slices.Contains(enclosing, embedded) {
				lines = append(lines, l.fields(outer, embedded, append(enclosing, embedded)...)...)
			}
			continue
		}
		if selected, _, _ := types.LookupFieldOrMethod(outer, true, nil, field.Name()); selected != field {
			continue // another of the same name hides it
		}
		var tags []string
		for _, key := range promisedTags {
			if value, has := reflect.StructTag(inner.Tag(i)).Lookup(key); has {
				tags = append(tags, fmt.Sprintf("%s:%q", key, value))
			}
		}
		if field.Embedded() {
			tags = append(tags, placeTag+`:"embedded"`)
		} else if inner != outer {
			tags = append(tags, placeTag+`:"promoted"`)
		}
		line := field.Name() + " " + l.spell(field.Type())
		if len(tags) > 0 {
			line += " `" + strings.Join(tags, " ") + "`"
		}
		lines = append(lines, line)
	}
	return lines
}

// embeddedStruct returns the struct that a field embeds, by value or by pointer, or nil.
func embeddedStruct(field *types.Var) *types.Struct {
	if !field.Embedded() {
		return nil
	}
	t := field.Type().Underlying()
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = pointer.Elem().Underlying()
	}
	embedded, _ := t.(*types.Struct)
	return embedded
}
