package main

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/exp/apidiff"
)

// compare returns a line for each change from one listing to the other that can break a caller.
func compare(dir string, released, current []byte) ([]string, error) {
	checked, err := typeCheck(dir, released, current)
	if err != nil {
		return nil, err
	}
	before, after := checked[0], checked[1]
	tags := tagCheck{listing: before, seen: map[*types.Named]bool{}}
	for _, object := range exported(before) {
		if now := after.Scope().Lookup(object.Name()); now != nil {
			tags.walk(object.Name(), object.Type(), now.Type())
		}
	}
	breaks := tags.breaks
	for _, change := range apidiff.Changes(before, after).Changes {
		if !change.Compatible {
			breaks = append(breaks, change.Message)
		}
	}
	slices.Sort(breaks)
	return breaks, nil
}

// tagCheck finds changed struct tags, which apidiff ignores.
type tagCheck struct {
	listing *types.Package
	seen    map[*types.Named]bool
	breaks  []string
}

// walk goes through a released type and the current one in step. Where they differ in shape it stops: apidiff reports that.
func (c *tagCheck) walk(name string, before, after types.Type) {
	before, after = types.Unalias(before), types.Unalias(after)
	if reflect.TypeOf(before) != reflect.TypeOf(after) {
		return
	}
	switch before := before.(type) {
	case *types.Named:
		c.walkNamed(before, after.(*types.Named))
	case *types.Struct:
		c.walkStruct(name, before, after.(*types.Struct))
	case *types.Interface:
		for method := range before.Methods() {
			c.walkMethod(name, method, after)
		}
	case *types.Signature:
		c.walk(name, before.Params(), after.(*types.Signature).Params())
		c.walk(name, before.Results(), after.(*types.Signature).Results())
	case *types.Tuple:
		after := after.(*types.Tuple)
		for i := range min(before.Len(), after.Len()) {
			c.walk(name, before.At(i).Type(), after.At(i).Type())
		}
	case container:
		c.walk(name, before.Elem(), after.(container).Elem())
	}
}

// container is a pointer, slice, array, map or channel.
type container interface{ Elem() types.Type }

func (c *tagCheck) walkNamed(before, after *types.Named) {
	name := before.Obj().Name()
	for i := range min(before.TypeArgs().Len(), after.TypeArgs().Len()) {
		c.walk(name, before.TypeArgs().At(i), after.TypeArgs().At(i))
	}
	if before = before.Origin(); before.Obj().Pkg() != c.listing || c.seen[before] {
		return
	}
	c.seen[before] = true
	c.walk(name, before.Underlying(), after.Origin().Underlying())
	for method := range before.Methods() {
		c.walkMethod(name, method, after.Origin())
	}
}

func (c *tagCheck) walkMethod(name string, method *types.Func, after types.Type) {
	if now, _, _ := types.LookupFieldOrMethod(after, true, nil, method.Name()); now != nil {
		c.walk(name+"."+method.Name(), method.Type(), now.Type())
	}
}

func (c *tagCheck) walkStruct(name string, before, after *types.Struct) {
	for i := range before.NumFields() {
		field := before.Field(i)
		j := slices.IndexFunc(slices.Collect(after.Fields()), func(now *types.Var) bool { return now.Name() == field.Name() })
		if j < 0 {
			continue
		}
		if was, is := before.Tag(i), after.Tag(j); was != is {
			c.breaks = append(c.breaks, fmt.Sprintf("%s.%s: tag changed from `%s` to `%s`", name, field.Name(), was, is))
		}
		c.walk(name+"."+field.Name(), field.Type(), after.Field(j).Type())
	}
}
