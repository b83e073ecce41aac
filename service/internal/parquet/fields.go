package parquet

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// maxOfferedKeys bounds the keys of maps that Fields lists. Find takes any other.
const maxOfferedKeys = 1 << 10

// Field is a column of cells: a field of the root, or a value within one by its path, such as properties.$os or items.0.sku.
type Field struct {
	Name string
	// leaf is nil for a field of the root that is a struct, a list or a map.
	leaf *leaf
	// key chooses the value in a map, and position that in a list.
	key      string
	position int
}

// IsPlain reports whether a cell can show the field's values. The cells of any other are empty.
func (f Field) IsPlain() bool { return f.leaf != nil && f.leaf.kind != opaque }

// IsNested reports whether the name is a path.
func (f Field) IsNested() bool { return f.leaf != nil && f.leaf.nested }

// IsNumber reports whether the cells are numbers, with a decimal point if any, and not text.
func (f Field) IsNumber() bool { return f.leaf != nil && f.leaf.kind >= decimal }

// IsDate reports whether the cells are days.
func (f Field) IsDate() bool { return f.leaf != nil && f.leaf.kind == date }

// IsTimestamp reports whether the cells are days with a time.
func (f Field) IsTimestamp() bool { return f.leaf != nil && f.leaf.kind == timestamp }

// IsInstant reports whether the cells are timestamps in UTC, and not readings of some clock.
func (f Field) IsInstant() bool { return f.IsTimestamp() && f.leaf.utc }

// Fields is those of the root, then those of structs, and the keys that maps have in the first rows.
func (f *File) Fields(ctx context.Context, rows int) ([]Field, error) {
	fields, p, offered := slices.Clone(f.top), &pass{File: f, ctx: ctx}, 0
	for _, l := range f.leaves {
		switch {
		case l.nested && l.repeated == 0:
			fields = append(fields, Field{Name: l.path, leaf: l})
		case l.isItem() && l.keys != nil && offered < maxOfferedKeys:
			for _, key := range p.firstKeys(l.keys, rows, maxOfferedKeys-offered) {
				fields = append(fields, Field{Name: l.path + "." + key + l.inner, leaf: l, key: key})
				offered++
			}
		}
	}
	return fields, p.err
}

// isItem reports whether the leaf is a value in one list or map. Those in lists of lists have no paths.
func (l *leaf) isItem() bool {
	return l.repeated == 1 && !l.isKey && (l.keys == nil || l.keys.repeated == 1)
}

func (p *pass) firstKeys(l *leaf, rows, limit int) (keys []string) {
	c, seen := p.cursor(l), map[string]bool{}
	defer c.park()
	var key []byte
	for range min(int64(rows), p.rows) {
		c.eachItem(func(_ int, value []byte) {
			if value == nil || len(keys) == limit {
				return
			}
			if key = l.spell(key[:0], value); !seen[string(key)] {
				seen[string(key)], keys = true, append(keys, string(key))
			}
		})
	}
	return keys
}

// eachItem visits those of the next row's list or map. The value is nil for a null.
func (c *cursor) eachItem(visit func(position int, value []byte)) {
	definition, value := c.next()
	for position := 0; ; position++ {
		if definition >= c.item {
			visit(position, value)
		}
		if !c.continues() {
			return
		}
		definition, value = c.take()
	}
}

// Find gives the value at a path into a map or a list.
func (f *File) Find(path string) (Field, bool) {
	var found Field
	for _, l := range f.leaves {
		rest, begins := strings.CutPrefix(path, l.path+".")
		step, ends := strings.CutSuffix(rest, l.inner)
		position, err := strconv.Atoi(step)
		if l.isItem() && begins && ends && (l.keys != nil || err == nil && position >= 0) && (found.leaf == nil || len(step) < len(found.key)) {
			found = Field{Name: path, leaf: l, key: step, position: position}
		}
	}
	return found, found.leaf != nil
}
