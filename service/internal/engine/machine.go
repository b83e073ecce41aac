package engine

import (
	"context"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
	"rollcall/service/internal/ledger"
)

// machine runs a program on one segment after another, with the same buffers.
type machine struct {
	prog   *program
	counts []int64
	// inputs has the plan's, and then one for each kept set.
	inputs []operand
	// keeping has the bytes of the kept sets that the segment computes.
	keeping [][]byte
	// blocks has each node's bytes in the block at hand; nil stands for zeros.
	blocks    [][]byte
	registers [][]byte
	squeezer  squeezer
	ahead     lookahead
	// speller has the block's codes in the dimension spelt.
	spelt   spelling
	speller speller
	adder   adder
	// pool is nil until it is needed.
	pool *ledger.Pool
}

func newMachine(prog *program, counts []int64) *machine {
	return &machine{
		prog:      prog,
		counts:    counts,
		inputs:    make([]operand, len(prog.inputs)+len(prog.kept)),
		keeping:   make([][]byte, len(prog.kept)),
		blocks:    make([][]byte, len(prog.nodes)),
		registers: make([][]byte, prog.registers),
	}
}

// reset empties the inputs for a segment, and fills those that are ranges of offsets or kept sets.
func (m *machine) reset(t *task) {
	clear(m.blocks)
	for i := range m.inputs {
		m.inputs[i].reset()
	}
	for i, k := range t.kept {
		if k.found {
			m.inputs[len(m.prog.inputs)+i].add(k.members)
		}
	}
	for i, in := range m.prog.inputs {
		if in.sets == nil && t.loaded[i] {
			first, last := t.segment.Offset(0), t.segment.Offset(bitmap.Size-1)
			m.inputs[i].fill(int(max(in.from, first)-first), int(min(in.to, last)-first))
		}
	}
}

// run adds a segment's counts to the machine's, and returns the members that it was to collect.
func (m *machine) run(ctx context.Context, instructions []instruction, collect bool) (bitmap.Set, error) {
	width := 0
	for i := range m.inputs {
		m.inputs[i].settle()
		width = max(width, m.inputs[i].width())
	}
	width = min(bitmap.PlainBytes, (width+bitmap.Block-1)/bitmap.Block*bitmap.Block)
	var collected []byte
	keeps, work := false, 0
	for _, in := range instructions {
		if in.op != opLoad && in.op != opRecall {
			work++
		}
		if in.op == opKeep {
			keeps, m.keeping[in.out] = true, slices.Grow(m.keeping[in.out][:0], width)[:width]
		}
	}
	if collect {
		collected = make([]byte, width)
	} else if !keeps {
		width = m.squeezer.squeeze(m.inputs, width, len(instructions))
	}
	pace := paceIn(ctx)
	for start := 0; start < width; start += bitmap.Block {
		if err := pace.giveWay(ctx); err != nil {
			return bitmap.Set{}, err
		}
		m.ahead.aim(m.inputs, start+bitmap.Block, work)
		m.runBlock(instructions, start, min(width, start+bitmap.Block), collected)
	}
	m.tellObservers()
	return bitmap.FromPlain(collected), ctx.Err()
}

func (m *machine) runBlock(instructions []instruction, start, end int, collected []byte) {
	stripe := start / bitmap.Block
	m.spelt = spelling{}
	defer m.settleSums(stripe)
	defer m.emptyPool()
	for i := 0; i < len(instructions); i++ {
		in := &instructions[i]
		if in.sifts && m.sift(instructions[i:], start, end) {
			i += 2
			continue
		}
		if in.op == opLoad || in.op == opRecall {
			m.blocks[in.out] = m.loadBlock(in, start, end)
			continue
		}
		m.ahead.advance()
		switch a, b := m.blocks[in.a], m.blocks[in.b]; {
		case in.op == opCollect:
			copy(collected[start:], a)
		case in.op == opKeep:
			block := m.keeping[in.out][start:end]
			clear(block[copy(block, a):])
		case in.op == opSum:
			from := i
			for i+1 < len(instructions) && instructions[i+1].op == opSum && instructions[i+1].b == in.b {
				i++
			}
			m.addSums(instructions[from:i+1], stripe)
		case in.op == opSpell:
			m.spellerOf(m.prog.passes[in.out/mostSlices]).spell(a, int(in.out%mostSlices))
		case in.op == opSumCoded:
			m.addCoded(in, stripe)
		case in.op == opObserve:
			m.observe(in, stripe)
		case in.op == opPool:
			m.addToPool(in, stripe)
		case in.op == opDescribe:
			m.addMoments(in)
		case in.op != opCount:
			m.blocks[in.out] = m.compute(in, a, b)
		case a != nil && b != nil:
			m.counts[in.out] += int64(kernel.AndCount(a, b))
		}
	}
}

func (m *machine) loadBlock(in *instruction, start, end int) []byte {
	buffer := func() []byte { return m.register(in, end-start) }
	if in.op == opRecall {
		return m.inputs[len(m.prog.inputs)+int(in.a)].block(start, end, buffer)
	}
	if r := m.prog.inputs[in.a].reading; r != nil && r.yields != foldedDoers {
		return m.readBlock(&m.inputs[in.a], r, start/bitmap.Block, buffer)
	}
	return m.inputs[in.a].block(start, end, buffer)
}

// takeKept returns a kept set that the last segment computed. The buffer is used again unless the set has it.
func (m *machine) takeKept(k Node) bitmap.Set {
	members := bitmap.FromPlain(m.keeping[k])
	if members.Plain() != nil {
		m.keeping[k] = nil
	}
	return members
}

func (m *machine) compute(in *instruction, a, b []byte) []byte {
	if a == nil && (b == nil || in.op == opAndNot) || in.op == opAnd && (a == nil || b == nil) {
		return nil
	}
	out := m.register(in, max(len(a), len(b)))
	switch {
	case a == nil: // copied, since the operand's register may be handed on before this node's
		copy(out, b)
	case b == nil:
		copy(out, a)
	case in.op == opAnd:
		kernel.And(out, a, b)
	case in.op == opOr:
		kernel.Or(out, a, b)
	case in.op == opXor:
		kernel.Xor(out, a, b)
	default:
		kernel.AndNot(out, a, b)
	}
	return out
}

func (m *machine) register(in *instruction, length int) []byte {
	if m.registers[in.register] == nil {
		m.registers[in.register] = make([]byte, bitmap.Block)
	}
	return m.registers[in.register][:length]
}
