package engine

import (
	"context"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
)

// Probe answers a plan as if the store held one user alone, so each count is 1 or
// 0. Of a plain bitmap that is not cached it reads one bit.
func (e *Engine) Probe(ctx context.Context, p *Plan, user store.Offset) (*Answer, error) {
	if user == store.Unknown {
		return newAnswer(p), nil
	}
	segment, position := user.Split()
	w := &worker{Engine: e, prog: &program{Plan: p, tallies: make([][]bool, len(p.names))}, answer: newAnswer(p)}
	tasks, err := w.survey(ctx, []store.Segment{segment}, func(s *nameInputs) bool { return !s.record.Outside })
	if err != nil {
		return nil, err
	}
	t := tasks[0]
	inputs, err := w.probe(ctx, t, position)
	for err == nil && t.moved {
		if err = w.hold(ctx, t); err == nil {
			inputs, err = w.probe(ctx, t, position)
		}
	}
	if err != nil {
		return nil, err
	}
	holds := p.decide(inputs)
	for _, term := range p.terms {
		if term.within == Everyone || holds[term.within] {
			p.addTo(w.answer.counts, term.out, inputs[p.nodes[term.column].a].total)
		}
	}
	for counter, id := range p.counted {
		if holds[id] {
			w.answer.counts[counter] = 1
		}
	}
	return w.answer, nil
}

// presence says whether an input has a user and, if it is made from totals, what theirs come to.
type presence struct {
	found bool
	total amount.Amount
}

func (p *presence) add(table *ledger.Table, r *reading, position uint32) {
	var rows ledger.Selection
	rows.Add(table, r.column, r.accepts)
	total, found := rows.Of(position)
	p.found, p.total = p.found || found, p.total.Plus(total)
}

// probe says of every input whether it holds a position of the task's segment.
func (w *worker) probe(ctx context.Context, t *task, position uint32) ([]presence, error) {
	p, user := w.prog.Plan, t.segment.Offset(position)
	t.loaded = slices.Repeat([]bool{true}, len(p.inputs))
	inputs := make([]presence, len(p.inputs))
	for i, in := range p.inputs {
		inputs[i].found = in.sets == nil && in.from <= user && user <= in.to
	}
	take := func(h hit) {
		for _, in := range p.names[h.ref.name].inputs[h.ref.set] {
			if h.table != nil {
				inputs[in].add(h.table, p.inputs[in].reading, position)
			} else if sample := p.inputs[in].sample; h.members.Contains(position) && (sample == nil || sample.Has(uint64(user))) {
				inputs[in].found = true
			}
		}
	}
	queue, err := w.probePlain(ctx, t, position)
	if err == nil {
		err = w.probeOutside(ctx, t, position)
	}
	for _, h := range t.hits {
		take(h)
	}
	for len(queue) > 0 && err == nil && !t.moved {
		queue, err = w.next(ctx, queue, take)
	}
	return inputs, err
}

// probePlain reads a bit of each plain bitmap that the cache lacks. It returns
// those misses, met, and then the ones that must be fetched whole.
func (w *worker) probePlain(ctx context.Context, t *task, position uint32) ([]*miss, error) {
	var (
		plain, whole []*miss
		reads        []*store.Read
	)
	for at, survey := range t.surveys {
		if survey == nil {
			continue
		}
		absent := w.search(t, int32(at))
		bits := newMiss(t, survey, len(absent))
		absent = slices.DeleteFunc(absent, func(ref setRef) bool {
			plain := survey.Entries[ref.set].Plain() && !survey.Sets[ref.set].Part.IsTotals()
			if plain {
				bits.add(ref, survey)
			}
			return plain
		})
		if len(bits.refs) > 0 {
			plain, reads = append(plain, bits), append(reads, &bits.Read)
		}
		whole = append(whole, w.misses(t, absent)...)
	}
	err := w.store.Probe(ctx, reads, position)
	for _, m := range plain {
		w.compare(m)
	}
	repacked := slices.DeleteFunc(slices.Clone(plain), func(m *miss) bool { return m.Members != nil })
	return slices.Concat(slices.DeleteFunc(plain, func(m *miss) bool { return m.Members == nil }), repacked, whole), err
}

// probeOutside reads a bit of every attached set, past the cache, and adds them to the task's hits.
func (w *worker) probeOutside(ctx context.Context, t *task, position uint32) error {
	var reads sorted
	var names []int32
	for at, s := range w.prog.names {
		if s.record.Outside {
			reads.add(s, &store.Read{Segment: t.segment, Sets: s.sets})
			names = append(names, int32(at))
		}
	}
	err := w.send(ctx, reads, func(from reader, ctx context.Context, reads []*store.Read) error {
		return from.Probe(ctx, reads, position)
	})
	for i, read := range reads.outside {
		for set, members := range read.Members {
			t.hits = append(t.hits, hit{ref: setRef{names[i], int32(set)}, members: members})
		}
	}
	return err
}

// decide says of every node whether it holds a user, given that of every input.
func (p *Plan) decide(inputs []presence) []bool {
	holds := make([]bool, len(p.nodes))
	for id, n := range p.nodes { // a node comes after its operands
		switch n.op {
		case opLoad:
			r := p.inputs[n.a].reading
			holds[id] = inputs[n.a].found && (r == nil || r.yields != passers || r.test.Passes(inputs[n.a].total))
		case opAnd:
			holds[id] = holds[n.a] && holds[n.b]
		case opOr:
			holds[id] = holds[n.a] || holds[n.b]
		case opXor:
			holds[id] = holds[n.a] != holds[n.b]
		case opAndNot:
			holds[id] = holds[n.a] && !holds[n.b]
		}
	}
	return holds
}
