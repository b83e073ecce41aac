package compile

import (
	"rollcall/service/internal/engine"
	"rollcall/service/internal/store"
)

func gatherTagKeys(sets *engine.Gathering, tag *store.Record) {
	if tag.Attached == nil || !tag.Attached.Standing.Read() {
		return
	}
	for _, part := range tag.Attached.Parts {
		sets.Add(tag.Attached.Keys, store.Set{Name: tag.Name, Part: part})
	}
}

// valueKeys is the users with any of some values of an attached dimension, which has a key for each.
func (c *Compiler) valueKeys(dimension *store.Record, values ...string) engine.Node {
	if !dimension.Attached.Standing.Read() {
		return engine.Empty
	}
	sets := make([]engine.Stored, len(values))
	for i, value := range values {
		sets[i] = engine.Stored{Record: dimension.Attached.Keys, Set: store.Set{Name: dimension.Name, Part: store.ValuePart(value)}}
	}
	return c.plan.Union(sets...)
}

func (c *Compiler) valueKey(dimension *store.Record, code store.Code) engine.Node {
	return c.valueKeys(dimension, dimension.Attached.Values[code-1])
}

// attachedBits spells the first value that a user has, since an application may have left them in several keys.
func (c *Compiler) attachedBits(d *Dimension) []Set {
	sets, taken := make([]Set, store.Slices), engine.Empty
	for bit := range sets {
		sets[bit].basis = d.basis
	}
	for _, value := range d.Values {
		key := c.valueKeys(d.record, value)
		for bit := range sets {
			if d.codes[value]>>bit&1 == 1 {
				sets[bit].Node = c.plan.Or(sets[bit].Node, c.plan.AndNot(key, taken))
			}
		}
		taken = c.plan.Or(taken, key)
	}
	return sets
}

// causeOfKeys is why attached keys are not complete, given why what is stored beside them is not.
func (j *Judge) causeOfKeys(record *store.Record, standing store.Standing, stored cause) cause {
	for _, note := range record.Attached.Notes {
		j.c.Remark(note)
	}
	switch {
	case stored != none:
		return stored
	case standing == store.Doubtful:
		return doubtful
	case standing == store.Lacking:
		return lacking
	case standing == store.Keyless:
		return keyless
	case standing == store.Unreadable:
		return unreadable
	}
	return none
}
