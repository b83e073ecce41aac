package write

import (
	"strings"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

// valueColumn is a batch's values of one dimension. Values are numbered from 1 in
// the order they come; the store has its own codes for them.
type valueColumn struct {
	values   []string
	numbers  map[string]uint32
	segments map[store.Segment]*valueSegment
}

// valueSegment is the number of each user's value: in a map while that is smaller than an array.
type valueSegment struct {
	sparse map[uint32]uint32
	dense  []uint32
}

const maxSparseValues = bitmap.Size / 8

// add numbers a new value.
func (c *valueColumn) add(value string) uint32 {
	if c.numbers == nil {
		c.numbers, c.segments = map[string]uint32{}, map[store.Segment]*valueSegment{}
	}
	value = strings.Clone(value)
	c.values = append(c.values, value)
	c.numbers[value] = uint32(len(c.values))
	return c.numbers[value]
}

func (c *valueColumn) set(offset store.Offset, number uint32) {
	segment, position := offset.Split()
	s := c.segments[segment]
	if s == nil {
		s = &valueSegment{sparse: map[uint32]uint32{}}
		c.segments[segment] = s
	}
	if s.dense != nil {
		s.dense[position] = number
		return
	}
	if s.sparse[position] = number; len(s.sparse) > maxSparseValues {
		s.dense = make([]uint32, bitmap.Size)
		for position, number := range s.sparse {
			s.dense[position] = number
		}
		s.sparse = nil
	}
}

// all yields each position that has a value, with its number.
func (s *valueSegment) all(yield func(position, number uint32) bool) {
	for position, number := range s.sparse {
		if !yield(position, number) {
			return
		}
	}
	for position, number := range s.dense {
		if number != 0 && !yield(uint32(position), number) {
			return
		}
	}
}

// changes slices a segment's values, given the store's code for each number.
func (s *valueSegment) changes(dimension *store.Record, codes []store.Code) []*store.Change {
	var (
		users    bitmap.Builder
		builders [store.Slices]bitmap.Builder
		sliced   [store.Slices]bitmap.Set
	)
	for position, number := range s.all {
		users.Add(position)
		for bit, code := 0, codes[number-1]; code != 0; bit, code = bit+1, code>>1 {
			if code&1 == 1 {
				builders[bit].Add(position)
			}
		}
	}
	for bit := range sliced {
		sliced[bit] = builders[bit].Take()
	}
	return dimension.Assign(users.Take(), &sliced)
}
