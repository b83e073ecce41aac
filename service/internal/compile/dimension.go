package compile

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"rollcall/service/internal/engine"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

func (c *Compiler) bindDimension(ctx context.Context, q *Query, name string, values []query.Value) error {
	record := c.records[name]
	if record == nil {
		return c.unknownName(ctx, q.blame, name, store.Dimension)
	}
	if record.Kind != store.Dimension {
		return q.blame.errorf("%s is %s, not a dimension, so it has no values", query.Quote(name), record.Kind.WithArticle())
	}
	q.records = []*store.Record{record}
	if len(values) == 0 {
		return nil
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.Text
	}
	codes, err := c.View.Codes(ctx, record, texts)
	if err != nil {
		return err
	}
	for i, code := range codes {
		if code != 0 {
			q.codes = append(q.codes, code)
		} else if err := c.unknownValue(ctx, q.blame.at(values[i].Position()), record, values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Compiler) unknownValue(ctx context.Context, at blame, dimension *store.Record, value query.Value) error {
	name := query.Quote(dimension.Name)
	if c.OneUser {
		c.Remark(message.New("No user has had %s = %s yet.", name, value))
		return nil
	}
	known, err := c.View.Values(ctx, dimension)
	switch {
	case err != nil:
		return err
	case len(known) < dimension.Values:
		return at.errorf("the list of the values of %s was lost from Redis; import it again", name)
	}
	return at.errorf("%s", NoSuchValue(dimension.Name, value.Text, slices.Collect(maps.Keys(known))))
}

// slices is the users whose code has any of the bits from one up to another.
func (c *Compiler) slices(dimension *store.Record, from, to int) engine.Node {
	var sets []engine.Stored
	for bit := from; bit < to; bit++ {
		sets = append(sets, engine.Stored{Record: dimension, Set: dimension.Slice(bit)})
	}
	return c.plan.Union(sets...)
}

// Valued is the users with any value.
func (c *Compiler) Valued(dimension *store.Record) Set {
	if dimension.Attached != nil {
		return Set{c.valueKeys(dimension, dimension.Attached.Values...), undated(dimension)}
	}
	return Set{c.slices(dimension, 0, store.Slices), undated(dimension)}
}

// withCode narrows a set to one value, going down the bits so that values share
// the steps of their common beginning. width is the bits that the known codes need.
func (c *Compiler) withCode(within engine.Node, dimension *store.Record, code store.Code, width int) engine.Node {
	if dimension.Attached != nil && code == 0 {
		return c.plan.AndNot(within, c.Valued(dimension).Node)
	} else if dimension.Attached != nil {
		return c.plan.And(within, c.valueKey(dimension, code))
	}
	within = c.plan.AndNot(within, c.slices(dimension, width, store.Slices))
	for bit := width - 1; bit >= 0; bit-- {
		if slice := c.slices(dimension, bit, bit+1); code>>bit&1 == 1 {
			within = c.plan.And(within, slice)
		} else {
			within = c.plan.AndNot(within, slice)
		}
	}
	return within
}

// fewValues take two slices, which are as quickly read as a set made from them.
const fewValues = 3

func (c *Compiler) match(q *Query, negated bool) Set {
	if len(q.records) == 0 {
		return Set{}
	}
	dimension := q.records[0]
	matched := Set{basis: undated(dimension)}
	for _, code := range q.codes {
		if dimension.Attached != nil {
			matched = c.Or(matched, Set{Node: c.valueKey(dimension, code)})
			continue
		}
		top := bits.Len32(uint32(code))
		node := c.withCode(c.slices(dimension, top-1, top), dimension, code, max(top, bits.Len(uint(dimension.Values))))
		matched = c.Or(matched, Set{Node: node})
	}
	if dimension.Attached == nil && dimension.Values > fewValues {
		c.plan.Keep(matched.Node)
	}
	if negated {
		return c.AndNot(c.Valued(dimension), matched)
	}
	return matched
}

// Dimension is a dimension with all its values.
type Dimension struct {
	Name string
	// Values is sorted.
	Values []string

	record *store.Record
	codes  map[string]store.Code
	width  int
	basis  *basis
	// slices has the nodes, in plan, of the bits that the known codes need, and beyond that of all the others.
	plan   *engine.Plan
	slices []engine.Node
	beyond engine.Node
}

// Dimension looks up the dimension that a parameter names.
func (c *Compiler) Dimension(ctx context.Context, field, name string) (*Dimension, error) {
	q, err := c.Bind(ctx, field, query.Has{Dimension: name})
	if err != nil {
		return nil, err
	}
	codes, err := c.View.Values(ctx, q.records[0])
	if err != nil {
		return nil, err
	}
	d := &Dimension{Name: name, Values: slices.Sorted(maps.Keys(codes)), record: q.records[0], codes: codes, basis: undated(q.records[0])}
	for _, code := range codes {
		d.width = max(d.width, bits.Len32(uint32(code)))
	}
	if len(codes) < d.record.Values {
		d.basis = &basis{known: lost | flawed}
		c.Remark(message.New("The list of the values of %s was lost from Redis, so some are left out; import it again.", query.Quote(name)))
	}
	return d, nil
}

// Having narrows a set to the users with a value, or with none if that is nil.
func (c *Compiler) Having(within Set, d *Dimension, value *string) Set {
	if !c.step() {
		return Set{}
	}
	return c.coded(Set{c.withCode(within.Node, d.record, d.code(value), d.width), both(within.basis, d.basis)}, within, d, value)
}

// code is 0 for no value.
func (d *Dimension) code(value *string) store.Code {
	if value == nil {
		return 0
	}
	return d.codes[*value]
}

// coded tells the plan that a set is the users of another who have a value, and returns it.
func (c *Compiler) coded(set, within Set, d *Dimension, value *string) Set {
	if d.record.Attached != nil {
		return set
	}
	if d.plan != c.plan {
		d.plan, d.slices, d.beyond = c.plan, make([]engine.Node, d.width), c.slices(d.record, d.width, store.Slices)
		for bit := range d.slices {
			d.slices[bit] = c.slices(d.record, bit, bit+1)
		}
	}
	c.plan.IsCoded(set.Node, engine.Coded{Within: c.plan.AndNot(within.Node, d.beyond), Slices: d.slices, Code: uint32(d.code(value))})
	return set
}

// Among is Having for a question that splits many sets by the same values, whose users it finds once.
func (c *Compiler) Among(within Set, d *Dimension, value *string) Set {
	valued := Set{c.Valued(d.record).Node, d.basis}
	if value == nil {
		return c.coded(c.AndNot(within, valued), within, d, nil)
	}
	if d.record.Attached != nil {
		return c.Having(within, d, value)
	}
	return c.coded(c.And(within, c.Having(valued, d, value)), within, d, value)
}

// Bits is the sets that spell a user's code, from its lowest bit.
func (c *Compiler) Bits(d *Dimension) []Set {
	if d.record.Attached != nil {
		return c.attachedBits(d)
	}
	sets := make([]Set, store.Slices)
	for bit := range sets {
		sets[bit] = Set{c.slices(d.record, bit, bit+1), d.basis}
	}
	return sets
}

// Value is the value of a code, if it has one.
func (d *Dimension) Value(code store.Code) (string, bool) {
	at := slices.IndexFunc(d.Values, func(value string) bool { return d.codes[value] == code })
	if at < 0 {
		return "", false
	}
	return d.Values[at], true
}
