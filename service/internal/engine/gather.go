package engine

import (
	"encoding/binary"
	"slices"
	"sort"

	"rollcall/service/internal/store"
)

// nameInputs is the sets that a plan reads of one name.
type nameInputs struct {
	record *store.Record
	sets   []store.Set
	// The first sets, up to ordered, came in the order of their parts, as days mostly do. places finds the others.
	ordered int
	places  map[store.Part]int32
	// inputs lists, for each set, the inputs that take it in.
	inputs [][]int32
	// alone has, for each set, the node that loads nothing else, or Empty.
	alone []Node
}

// place finds a set, or adds it.
func (s *nameInputs) place(set *store.Set) (place int32, added bool) {
	switch {
	case s.ordered == len(s.sets) && (s.ordered == 0 || s.sets[s.ordered-1].Part < set.Part):
		s.ordered++
	default:
		at := sort.Search(s.ordered, func(i int) bool { return s.sets[i].Part >= set.Part })
		if at < s.ordered && s.sets[at].Part == set.Part {
			return int32(at), false
		}
		if place, known := s.places[set.Part]; known {
			return place, false
		}
		if s.places == nil {
			s.places = map[store.Part]int32{}
		}
		s.places[set.Part] = int32(len(s.sets))
	}
	s.sets, s.inputs, s.alone = append(s.sets, *set), append(s.inputs, nil), append(s.alone, Empty)
	return int32(len(s.sets) - 1), true
}

type nameKey struct {
	name    string
	outside bool
}

func (s *nameInputs) key() nameKey { return nameKey{s.record.Name, s.record.Outside} }

func (s *nameInputs) sliced() bool { return s.record.Kind == store.Dimension && !s.record.Outside }

// Stored is a set in the store, with the record of its name.
type Stored struct {
	Record *store.Record
	Set    store.Set
}

// Gathering is a union of stored sets under construction.
type Gathering struct {
	plan   *Plan
	refs   []setRef
	offers []offer
}

// Gather begins a union.
func (p *Plan) Gather() Gathering { return Gathering{plan: p} }

// Add adds a set.
func (g *Gathering) Add(record *store.Record, set store.Set) {
	g.refs = append(g.refs, g.plan.ref(Stored{record, set}))
}

// Expect makes room for so many sets of a name, at least one of which must then be added.
func (p *Plan) Expect(record *store.Record, sets int) {
	s := p.names[p.nameOf(record)]
	more := max(0, sets-len(s.sets))
	s.sets, s.inputs, s.alone = slices.Grow(s.sets, more), slices.Grow(s.inputs, more), slices.Grow(s.alone, more)
}

// Len counts the sets that have been added.
func (g *Gathering) Len() int { return len(g.refs) }

// Node is the users of any of the sets.
func (g *Gathering) Node() Node {
	p, refs := g.plan, g.refs
	switch len(refs) {
	case 0:
		return Empty
	case 1:
		alone := &p.names[refs[0].name].alone[refs[0].set]
		if *alone == Empty {
			*alone = p.fold(refs)
		}
		return *alone
	}
	key := make([]byte, 0, 8*len(refs))
	for _, ref := range refs {
		key = binary.LittleEndian.AppendUint64(key, uint64(ref.name)<<32|uint64(ref.set))
	}
	node, known := p.byUnion[string(key)]
	if !known {
		g.addShortcuts(int32(len(p.inputs)))
		node = p.fold(refs)
		p.byUnion[string(key)] = node
	}
	return node
}

// Union is the users of any of some stored sets.
func (p *Plan) Union(sets ...Stored) Node {
	g := p.Gather()
	for _, stored := range sets {
		g.Add(stored.Record, stored.Set)
	}
	return g.Node()
}

// fold adds the input that takes in some sets.
func (p *Plan) fold(refs []setRef) Node {
	only := []int32{int32(len(p.inputs))} // shared by the sets that are in no other input
	for _, ref := range refs {
		if inputs := &p.names[ref.name].inputs[ref.set]; *inputs == nil {
			*inputs = only
		} else {
			*inputs = append(*inputs, only[0])
		}
	}
	p.folds += len(refs)
	return p.load(input{sets: refs})
}
