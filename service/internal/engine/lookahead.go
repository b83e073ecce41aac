package engine

import (
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
)

// mostAhead is the most blocks that fit in a processor's cache beside those at hand.
const mostAhead = 48

// lookahead loads the operands' next blocks from memory, a little after each
// instruction, so that waiting for memory and computing overlap.
type lookahead struct {
	blocks [][]byte
	at     int
	step   int
}

// aim picks the blocks that begin at start, and spreads them over some instructions.
func (l *lookahead) aim(operands []operand, start, instructions int) {
	l.blocks, l.at = l.blocks[:0], 0
	for i := 0; i < len(operands) && len(l.blocks) < mostAhead; i++ {
		if plain := operands[i].plain; start < len(plain) && operands[i].shared {
			l.blocks = append(l.blocks, plain[start:min(len(plain), start+bitmap.Block)])
		}
	}
	const line = 64
	l.step = (len(l.blocks)*bitmap.Block/line/max(1, instructions) + 1) * line
}

func (l *lookahead) advance() {
	if l.at == len(l.blocks) {
		return
	}
	block := l.blocks[l.at]
	n := min(len(block), l.step)
	kernel.Prefetch(block[:n])
	if l.blocks[l.at] = block[n:]; n == len(block) {
		l.at++
	}
}
