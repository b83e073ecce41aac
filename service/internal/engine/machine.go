package engine

import (
	"context"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
	"rollcall/service/internal/store"
)

// machine runs a program on one segment after another, with the same buffers.
type machine struct {
	prog   *program
	counts []int64
	inputs []operand
	// blocks has each node's bytes in the block at hand; nil stands for zeros.
	blocks    [][]byte
	registers [][]byte
	squeezer  squeezer
}

func newMachine(prog *program, counts []int64) *machine {
	return &machine{
		prog:      prog,
		counts:    counts,
		inputs:    make([]operand, len(prog.inputs)),
		blocks:    make([][]byte, len(prog.nodes)),
		registers: make([][]byte, prog.registers),
	}
}

// reset empties the inputs for a segment, and fills those that are ranges of offsets.
func (m *machine) reset(segment store.Segment, loaded []bool) {
	clear(m.blocks)
	for i, in := range m.prog.inputs {
		m.inputs[i].reset()
		if in.sets == nil && loaded[i] {
			first, last := segment.Offset(0), segment.Offset(bitmap.Size-1)
			m.inputs[i].fill(int(max(in.from, first)-first), int(min(in.to, last)-first))
		}
	}
}

// run adds a segment's counts to the machine's, and returns the members that it was to collect.
func (m *machine) run(ctx context.Context, instructions []instruction, collect bool) (bitmap.Set, error) {
	width := 0
	for i := range m.inputs {
		width = max(width, m.inputs[i].width())
	}
	width = min(bitmap.PlainBytes, (width+bitmap.Block-1)/bitmap.Block*bitmap.Block)
	var collected []byte
	if collect {
		collected = make([]byte, width)
	} else {
		width = m.squeezer.squeeze(m.inputs, width, len(instructions))
	}
	for start := 0; start < width; start += bitmap.Block {
		if ctx.Err() != nil {
			break
		}
		m.runBlock(instructions, start, min(width, start+bitmap.Block), collected)
	}
	return bitmap.FromPlain(collected), ctx.Err()
}

func (m *machine) runBlock(instructions []instruction, start, end int, collected []byte) {
	for i := range instructions {
		in := &instructions[i]
		if in.op == opLoad {
			m.blocks[in.out] = m.inputs[in.a].block(start, end, func() []byte { return m.register(in, end-start) })
			continue
		}
		switch a, b := m.blocks[in.a], m.blocks[in.b]; {
		case in.op == opCollect:
			copy(collected[start:], a)
		case in.op != opCount:
			m.blocks[in.out] = m.compute(in, a, b)
		case a != nil && b != nil:
			m.counts[in.out] += int64(kernel.AndCount(a, b))
		}
	}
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
