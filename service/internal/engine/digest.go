package engine

import (
	"hash/maphash"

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

// meanings gives each node a digest that the same expression has in any plan.
func (p *Plan) meanings() []digest {
	type leaf struct {
		nameKey
		part     store.Part
		from, to store.Offset
	}
	type branch struct {
		op   operation
		a, b digest
	}
	meanings := make([]digest, len(p.nodes))
	for id, n := range p.nodes {
		switch n.op {
		case opEmpty:
		case opLoad:
			in := p.inputs[n.a]
			meanings[id] = digestOf(leaf{from: in.from, to: in.to})
			for _, ref := range in.sets {
				s := p.names[ref.name]
				meanings[id] = meanings[id].plus(digestOf(leaf{nameKey: s.key(), part: s.sets[ref.set].Part}))
			}
		case opAndNot:
			meanings[id] = digestOf(branch{n.op, meanings[n.a], meanings[n.b]})
		default:
			meanings[id] = digestOf(branch{op: n.op, a: meanings[n.a].plus(meanings[n.b])})
		}
	}
	return meanings
}

// version is a digest of the stamps of some sets in the task's segment, with their
// bytes. It is zero if a set has members and no stamp.
func (t *task) version(refs []setRef) (version digest, bytes int) {
	type stamped struct {
		part        store.Part
		name, stamp string
	}
	version = digest{1}
	for _, ref := range refs {
		if t.count(ref) == 0 {
			continue
		}
		survey := t.surveys[ref.name]
		entry, set := survey.Entries[ref.set], survey.Sets[ref.set]
		if entry.Stamp == "" {
			return digest{}, 0
		}
		version, bytes = version.plus(digestOf(stamped{set.Part, set.Name, entry.Stamp})), bytes+entry.Bytes
	}
	return version, bytes
}
