package engine

import (
	"hash/maphash"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

// digest tells expressions, or versions of their data, apart within this process.
// It has 128 bits, since a collision would give a wrong count.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf[T comparable](value T) digest {
	return digest{maphash.Comparable(seeds[0], value), maphash.Comparable(seeds[1], value)}
}

// plus combines digests in no order.
func (d digest) plus(other digest) digest { return digest{d[0] + other[0], d[1] + other[1]} }

// with is a digest of a text under this digest. It is quicker than digestOf, for what is done for every set.
func (d digest) with(text string) digest {
	return digest{bitmap.Mix(d[0] + maphash.String(seeds[0], text)), bitmap.Mix(d[1] + maphash.String(seeds[1], text))}
}

// digestSets gives each set of each name a digest that it has in any plan.
func (p *Plan) digestSets() [][]digest {
	all, rest := make([][]digest, len(p.names)), make([]digest, p.sets)
	for i, s := range p.names {
		name := digestOf(s.key())
		all[i], rest = rest[:len(s.sets)], rest[len(s.sets):]
		for j := range s.sets {
			all[i][j] = name.with(string(s.sets[j].Part))
		}
	}
	return all
}

// meanings gives each node a digest that the same expression has in any plan.
func (prog *program) meanings() []digest {
	type branch struct {
		op   operation
		a, b digest
	}
	meanings := make([]digest, len(prog.nodes))
	for id, n := range prog.nodes {
		switch n.op {
		case opEmpty:
		case opLoad:
			in := prog.inputs[n.a]
			meanings[id] = digestOf([2]store.Offset{in.from, in.to})
			for _, ref := range in.sets {
				meanings[id] = meanings[id].plus(prog.setMeanings[ref.name][ref.set])
			}
			if in.reading != nil {
				meanings[id] = meanings[id].with(in.reading.meaning)
			}
			if in.sample != nil {
				meanings[id] = digestOf([2]digest{meanings[id], digestOf(*in.sample)})
			}
		case opAndNot:
			meanings[id] = digestOf(branch{n.op, meanings[n.a], meanings[n.b]})
		default:
			meanings[id] = digestOf(branch{op: n.op, a: meanings[n.a].plus(meanings[n.b])})
		}
	}
	return meanings
}

// version is a digest of the stamps of some sets in the task's segment. It is zero if a set has members and
// no stamp, or if they have fewer bytes than are worth the trouble.
func (w *worker) version(t *task, refs []setRef, worth int) digest {
	for _, ref := range refs {
		if worth > 0 && t.surveys[ref.name] != nil {
			worth -= t.surveys[ref.name].Entries[ref.set].Bytes
		}
	}
	if worth > 0 {
		return digest{}
	}
	version := digest{1}
	for _, ref := range refs {
		if t.count(ref) == 0 {
			continue
		}
		stamp := t.surveys[ref.name].Entries[ref.set].Stamp
		if stamp == "" {
			return digest{}
		}
		version = version.plus(w.prog.setMeanings[ref.name][ref.set].with(stamp))
	}
	return version
}
