package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"rollcall/service/fault"
)

const (
	maxColumns   = 1 << 14
	maxPathBytes = 1 << 10
)

// schema is the tree of a file's fields, flattened.
type schema struct {
	// top is the fields of the root. leaves is the columns that hold the values, in the order of a row group's chunks.
	top    []Field
	leaves []*leaf
}

// leaf is a column of values.
type leaf struct {
	place
	valueType
	index int
}

// place is where a node lies in the tree.
type place struct {
	// path leads to the node, or to the list or map that it lies in. Then inner leads on from an item, and begins with a dot.
	path, inner string
	// defined and repeated are the highest definition and repetition levels.
	defined, repeated uint32
	// item is the definition level from which the list or map has an item.
	item uint32
	// keys is those of the map, and nil in a list. isKey says that the node is a map's key, or lies within one.
	keys  *leaf
	isKey bool
	// nested says that the node lies below a field of the root.
	nested bool
}

func (p place) below(name string) place {
	if p.nested = true; p.repeated > 0 {
		p.inner += "." + name
	} else {
		p.path += "." + name
	}
	return p
}

// schemaReader takes the nodes off a list that has each before its children.
type schemaReader struct {
	schema
	rest []format.SchemaElement
}

func readSchema(elements []format.SchemaElement) (schema, error) {
	if len(elements) == 0 {
		return schema{}, errDamaged()
	}
	if len(elements) > 1+maxColumns {
		return schema{}, fault.New(fault.TooLarge, "the Parquet file has more than 16,384 fields, the limit")
	}
	r := &schemaReader{rest: elements[1:]}
	for range elements[0].NumChildren.V {
		if len(r.rest) == 0 {
			return schema{}, errDamaged()
		}
		field, first := Field{Name: r.rest[0].Name}, len(r.leaves)
		if err := r.node(place{path: field.Name}, plainGroup); err != nil {
			return schema{}, err
		}
		if len(r.leaves) > first && !r.leaves[first].nested && r.leaves[first].repeated == 0 {
			field.leaf = r.leaves[first]
		}
		r.top = append(r.top, field)
	}
	return r.schema, nil
}

// role is what a node is to its parent.
type role int

const (
	plainGroup role = iota
	// listWrapper is the repeated group around a list's element, and mapEntry that around a key and its value. Neither shows in a path.
	listWrapper
	mapEntry
)

func (r *schemaReader) node(at place, as role) error {
	element := r.rest[0]
	r.rest = r.rest[1:]
	if len(at.path)+len(at.inner) > maxPathBytes {
		return fault.New(fault.TooLarge, "a field of the Parquet file has a path of over 1,024 bytes, the limit")
	}
	if element.RepetitionType.V != format.Required {
		at.defined++
	}
	if element.RepetitionType.V == format.Repeated {
		at.repeated, at.item = at.repeated+1, at.defined
	}
	if element.Type.Valid && element.NumChildren.V == 0 {
		kind, err := typeOf(element)
		r.leaves = append(r.leaves, &leaf{at, kind, len(r.leaves)})
		return err
	}
	first := len(r.leaves)
	for i := range element.NumChildren.V {
		if len(r.rest) == 0 {
			return errDamaged()
		}
		child, wraps := at, roleBelow(element, r.rest[0])
		switch child.nested = true; {
		case as == mapEntry && i == 0:
			child.isKey = true
		case as == mapEntry && len(r.leaves) > first:
			child.keys = r.leaves[first]
		case as == plainGroup && !isCollection(element, r.rest[0]):
			child = at.below(r.rest[0].Name)
		}
		if err := r.node(child, wraps); err != nil {
			return err
		}
	}
	return nil
}

// isCollection reports whether a group is a list or a map, whose one child is repeated.
func isCollection(group, child format.SchemaElement) bool {
	return (isList(group) || isMap(group)) && group.NumChildren.V == 1 && child.RepetitionType.V == format.Repeated
}

// roleBelow follows the format's rules for older lists, whose repeated group is the element itself.
func roleBelow(group, child format.SchemaElement) role {
	switch {
	case !isCollection(group, child):
		return plainGroup
	case isMap(group):
		return mapEntry
	case child.NumChildren.V == 1 && child.Name != "array" && child.Name != group.Name+"_tuple":
		return listWrapper
	}
	return plainGroup
}

func isList(group format.SchemaElement) bool {
	_, is := group.LogicalType.Value.(*format.ListType)
	return is || group.ConvertedType.Valid && group.ConvertedType.V == deprecated.List
}

func isMap(group format.SchemaElement) bool {
	_, is := group.LogicalType.Value.(*format.MapType)
	return is || group.ConvertedType.Valid && (group.ConvertedType.V == deprecated.Map || group.ConvertedType.V == deprecated.MapKeyValue)
}
