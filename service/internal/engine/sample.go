package engine

import (
	"fmt"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

// stepsPerSample is about how many operations on sets take as long as drawing a sample of one.
const stepsPerSample = 100

// Sample is those users of a union of tags who are in a sample. It reads the same sets as an input of
// its own and narrows that, so its cost follows their members.
func (p *Plan) Sample(union Node, sample bitmap.Sample) Node {
	if union == Empty {
		return Empty
	}
	key := fmt.Sprint("sample ", union, sample)
	if _, known := p.byUnion[key]; !known {
		p.byUnion[key] = p.fold(p.inputs[p.nodes[union].a].sets)
		p.inputs[len(p.inputs)-1].sample = &sample
		p.folds += stepsPerSample
	}
	return p.byUnion[key]
}

// narrow drops the members who are not in a sample. It must come after the last add.
func (o *operand) narrow(sample *bitmap.Sample, segment store.Segment) {
	first := uint64(segment.Offset(0))
	if o.plain != nil {
		o.own(0)
		sample.Narrow(o.plain, first)
	}
	lists := o.lists
	o.lists, o.listed = o.lists[:0], 0
	for _, list := range lists {
		if picked := sample.Pick(list, first); picked != nil {
			o.lists, o.listed = append(o.lists, picked), o.listed+len(picked)
		}
	}
	clear(lists[len(o.lists):])
}
