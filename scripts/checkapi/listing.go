package main

import (
	"fmt"
	"go/constant"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strings"
)

const preamble = `// The exported names under service/ at the last release. "make lint" fails on a change that breaks them.
// "make api" writes this file, and is run only at a release.
//
// All packages are listed as one: Query_Parse is query.Parse. A type stands under its public name, wherever it is
// defined. One that has no public name, but that a caller can get hold of, begins with a small letter.
package api
`

// opaqueTypes are listed without their contents, which are no part of the promise. Service.Home, Service.Pages and
// Service.Arrivals hand them to Rollcall's own packages.
var opaqueTypes = map[string]bool{"internal_document_Home": true, "internal_analysis_Pages": true, "internal_write_Arrivals": true}

// lister writes the declarations of a listing.
type lister struct {
	module string
	// names gives each of the module's types its name in the listing.
	names map[*types.TypeName]string
	// hidden is the types with no public name that a declaration has mentioned, in the order in which they came up.
	hidden []*types.TypeName
	// sealing is the unexported methods of public interfaces. They decide which types implement those.
	sealing map[string]bool
	// imports gives the name by which the listing knows each package of another module.
	imports map[string]string
	text    strings.Builder
}

// listModule returns the listing of the module in a folder.
func listModule(dir string) ([]byte, error) {
	module, public, err := loadPublic(dir)
	if err != nil {
		return nil, err
	}
	l := lister{module: module, names: map[*types.TypeName]string{}, sealing: map[string]bool{}, imports: map[string]string{}}
	l.nameTypes(public)
	for _, pkg := range public {
		l.printf("\n// Package %s.\n\n", pkg.Path())
		for _, object := range exported(pkg) {
			l.declare(object)
		}
	}
	for i := 0; i < len(l.hidden); i++ { // defining one may add others
		l.define(l.hidden[i])
	}
	var imports strings.Builder
	for _, path := range slices.Sorted(maps.Keys(l.imports)) {
		fmt.Fprintf(&imports, "import %s %q\n", l.imports[path], path)
	}
	return format.Source([]byte(preamble + imports.String() + l.text.String()))
}

func exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

// nameTypes names each type that a public package defines, and then each that is public only through an alias.
func (l *lister) nameTypes(public []*types.Package) {
	for _, aliases := range []bool{false, true} {
		for _, pkg := range public {
			for _, object := range exported(pkg) {
				name, isType := object.(*types.TypeName)
				if !isType || name.IsAlias() != aliases {
					continue
				}
				named := namedBy(name)
				if named == nil || !l.owns(named.Obj()) || l.names[named.Obj()] != "" {
					continue
				}
				l.names[named.Obj()] = l.publicName(name)
				if methods, isInterface := named.Underlying().(*types.Interface); isInterface {
					for method := range methods.Methods() {
						l.sealing[method.Id()] = !method.Exported()
					}
				}
			}
		}
	}
}

// namedBy returns the defined type that a name stands for, or nil if it stands for a type literal or for one instance of a generic type.
func namedBy(name *types.TypeName) *types.Named {
	named, isNamed := types.Unalias(name.Type()).(*types.Named)
	if !isNamed {
		return nil
	}
	if alias, isAlias := name.Type().(*types.Alias); isAlias {
		passedOn := func(param *types.TypeParam, arg types.Type) bool { return param == arg }
		if !slices.EqualFunc(slices.Collect(alias.TypeParams().TypeParams()), slices.Collect(named.TypeArgs().Types()), passedOn) {
			return nil
		}
	}
	return named.Origin()
}

func (l *lister) owns(object types.Object) bool {
	return object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path()+"/", l.module+"/")
}

// flatName joins an object's folder and name: query_Parse for service/query.Parse.
func (l *lister) flatName(object types.Object) string {
	folder := strings.TrimPrefix(strings.TrimPrefix(object.Pkg().Path(), l.module+"/"), publicFolder+"/")
	return strings.ReplaceAll(folder, "/", "_") + "_" + object.Name()
}

func (l *lister) publicName(object types.Object) string {
	name := l.flatName(object)
	return strings.ToUpper(name[:1]) + name[1:]
}

func (l *lister) printf(format string, args ...any) { fmt.Fprintf(&l.text, format, args...) }

func (l *lister) declare(object types.Object) {
	name := l.publicName(object)
	switch object := object.(type) {
	case *types.Const:
		l.printf("const %s %s\n", name, l.constant(object))
	case *types.Var:
		l.printf("var %s %s\n", name, l.spell(object.Type()))
	case *types.Func:
		params := l.typeParams(object.Signature().TypeParams())
		l.printf("func %s%s%s", name, params, l.signature(object.Signature()))
		if params != "" {
			l.printf(" {}") // a generic function must have a body
		}
		l.printf("\n")
	case *types.TypeName:
		if named := namedBy(object); named != nil && l.names[named.Obj()] == name {
			l.define(named.Obj())
		} else {
			l.printf("type %s%s = %s\n", name, l.typeParams(object.Type().(*types.Alias).TypeParams()), l.spell(object.Type()))
		}
	}
}

// constant spells what follows a constant's name. An untyped one keeps its kind: 2.0 is not written as 2.
func (l *lister) constant(c *types.Const) string {
	value := c.Val().ExactString()
	if c.Val().Kind() == constant.Float {
		value = "1.0 * " + value
	} else if strings.Contains(value, " ") && strings.HasSuffix(value, `."`) {
		value = `"a sentence for people"` // which, like any message, may be reworded
	}
	basic, isBasic := c.Type().(*types.Basic)
	switch {
	case !isBasic || basic.Info()&types.IsUntyped == 0:
		return l.spell(c.Type()) + " = " + value
	case basic.Kind() == types.UntypedRune:
		return `= '\x00' + ` + value
	}
	return "= " + value
}

// define writes a type with every method that a caller can reach, also through an embedded field.
func (l *lister) define(name *types.TypeName) {
	named := name.Type().(*types.Named)
	receiver := l.names[name]
	if opaqueTypes[receiver] {
		l.printf("\ntype %s struct{ _ [0]func() } // its contents are not promised\n", receiver)
		return
	}
	l.printf("\ntype %s%s %s\n\n", receiver, l.typeParams(named.TypeParams()), l.spell(named.Underlying()))
	ofValue := types.NewMethodSet(named)
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method := selection.Obj().(*types.Func)
		if !method.Exported() && !l.sealing[method.Id()] {
			continue
		}
		var pointer, params string
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			pointer = "*"
		}
		if named.TypeParams().Len() > 0 {
			params = bracketed(named.TypeParams().TypeParams(), (*types.TypeParam).String)
		}
		l.printf("func (%s%s%s) %s\n", pointer, receiver, params, l.method(method))
	}
	l.printf("\n")
}
