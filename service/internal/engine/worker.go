package engine

import (
	"context"
	"slices"

	"rollcall/service/internal/store"
)

// worker reads segments and gives them to its machine.
type worker struct {
	*Engine
	prog    *program
	machine *machine
	answer  *Answer
}

func (e *Engine) newWorker(prog *program) *worker {
	answer := newAnswer(prog.Plan)
	return &worker{Engine: e, prog: prog, machine: newMachine(prog, answer.counts), answer: answer}
}

// task is one segment on its way through a worker.
type task struct {
	segment store.Segment
	// surveys has a read for each name, or nil where the name was never written.
	surveys      []*store.Read
	instructions []instruction
	// loaded marks the inputs that the instructions load.
	loaded []bool
	hits   []hit
	misses int

	// routes takes the place of a name's inputs where stored unions stand in for days, and spared counts, by
	// input, the sets that need no reading for that.
	routes [][][]int32
	spared map[int32]int

	kept []recalled
	// passing marks the inputs whose sets are not cached, since their union is.
	passing []bool
	// whole is the version of all the sets, if the counts are to be cached.
	whole digest
	// unsteady says that a set changed, or proved lost, while it was read.
	unsteady bool
	// moved says that its sets are no longer of one instant, so that it must begin again.
	moved bool
}

// work runs the program on some segments. Their indexes are read together, and
// so are their bitmaps as far as they fit in one fetch.
func (w *worker) work(ctx context.Context, segments []store.Segment, visit Visit) error {
	tasks, err := w.survey(ctx, segments, func(*nameInputs) bool { return true })
	if err != nil {
		return err
	}
	var queue []*miss
	for _, t := range tasks {
		queue = append(queue, w.prepare(t)...)
	}
	for _, t := range tasks {
		rest := queue[t.misses:]
		for err = w.load(ctx, t, queue, visit != nil); err == nil && t.moved; {
			if err = w.hold(ctx, t); err == nil {
				err = w.load(ctx, t, w.prepare(t), visit != nil)
			}
		}
		if queue = rest; err != nil {
			return err
		}
		for counter, ref := range w.prog.indexed {
			w.answer.counts[counter] += int64(t.count(ref))
		}
		if w.addSummed(t); len(t.instructions) > 0 || visit != nil {
			if err := w.compute(ctx, t, visit); err != nil {
				return err
			}
		}
		*t = task{}
	}
	return nil
}

// load gives the machine the sets of a task, whose misses lead the queue. It stops if the task has moved.
func (w *worker) load(ctx context.Context, t *task, queue []*miss, collects bool) (err error) {
	if len(t.instructions) == 0 && !collects {
		return nil
	}
	defer clear(queue[:t.misses])
	w.machine.reset(t)
	for i := 0; i < t.misses && !t.moved; i++ {
		if queue, err = w.next(ctx, queue, func(h hit) { w.fold(t, h, false) }); err != nil {
			return err
		}
	}
	for _, h := range t.hits {
		w.fold(t, h, true)
	}
	for i, in := range w.prog.inputs {
		if in.sample != nil {
			w.machine.inputs[i].narrow(in.sample, t.segment)
		}
	}
	return nil
}

// hold begins a task again, at a new instant.
func (w *worker) hold(ctx context.Context, t *task) error {
	var reads sorted
	for i, survey := range t.surveys {
		if survey != nil && !w.prog.names[i].record.Outside {
			reads.stored = append(reads.stored, survey)
		}
	}
	*t = task{segment: t.segment, surveys: t.surveys}
	return w.send(ctx, reads, func(_ reader, ctx context.Context, reads []*store.Read) error { return w.store.Hold(ctx, reads) })
}

func (w *worker) compute(ctx context.Context, t *task, visit Visit) error {
	var before []int64
	if t.whole != (digest{}) {
		before = slices.Clone(w.answer.counts)
	}
	members, err := w.machine.run(ctx, t.instructions, visit != nil)
	if err != nil {
		return err
	}
	if w.remember(t, before); visit == nil {
		return nil
	}
	return visit(t.segment, members, w.answer)
}

func (w *worker) survey(ctx context.Context, segments []store.Segment, wanted func(*nameInputs) bool) ([]*task, error) {
	tasks := make([]*task, len(segments))
	var reads sorted
	for i, segment := range segments {
		tasks[i] = &task{segment: segment, surveys: make([]*store.Read, len(w.prog.names))}
		for j, s := range w.prog.names {
			if s.record.HasSegment(segment) && wanted(s) {
				tasks[i].surveys[j] = &store.Read{Segment: segment, Sets: s.sets, Tally: w.prog.tallies[j]}
				reads.add(s, tasks[i].surveys[j])
			}
		}
	}
	return tasks, w.send(ctx, reads, reader.Survey)
}

func (w *worker) noteHarm(read *store.Read) {
	for i, entry := range read.Entries {
		if entry.Harm != store.Unharmed && !read.Sets[i].Part.IsUnion() {
			w.answer.noteHarm(read.Sets[i].Name, read.Sets[i].Part, entry.Harm)
		}
	}
}

func (t *task) count(ref setRef) int {
	if t.surveys[ref.name] == nil {
		return 0
	}
	return t.surveys[ref.name].Entries[ref.set].Count
}

// prepare settles what must be computed, and looks for its sets in the cache.
func (w *worker) prepare(t *task) []*miss {
	if len(w.prog.instructions) == 0 || w.recallCounts(t) {
		return nil
	}
	w.cover(t)
	w.recallSets(t)
	t.instructions = w.prog.prune(func(in input) bool { return w.occupied(t, in) }, t.kept)
	t.loaded = make([]bool, len(w.prog.inputs))
	for _, in := range t.instructions {
		if in.op == opLoad {
			t.loaded[in.a] = true
		}
	}
	var misses []*miss
	t.hits = slices.Grow(t.hits, w.prog.sets)
	for i, survey := range t.surveys {
		if survey != nil {
			misses = append(misses, w.misses(t, w.search(t, int32(i)))...)
		}
	}
	// The sets that are likeliest to move come first, before much work is done in vain.
	live := func(m *miss) bool { return slices.ContainsFunc(m.Entries, store.Entry.Live) }
	misses = append(slices.DeleteFunc(slices.Clone(misses), func(m *miss) bool { return !live(m) }), slices.DeleteFunc(misses, live)...)
	t.misses = len(misses)
	w.markPassing(t, misses)
	return misses
}

func (w *worker) occupied(t *task, in input) bool {
	if in.sets == nil {
		return in.from < (t.segment+1).Offset(0) && in.to >= t.segment.Offset(0)
	}
	_, summed := t.summed(in)
	return !summed && slices.ContainsFunc(in.sets, func(ref setRef) bool { return t.count(ref) > 0 })
}

// fold adds a set to its inputs. Only one that is in memory anyway may wait there for others.
func (w *worker) fold(t *task, h hit, mayWait bool) {
	for _, in := range w.inputsOf(t, h.ref) {
		switch operand := &w.machine.inputs[in]; {
		case !t.loaded[in] || t.moved:
		case h.table != nil:
			operand.addTable(h.table, w.prog.inputs[in].reading)
		default:
			if operand.add(h.members); !mayWait {
				operand.settle()
			}
		}
	}
}
