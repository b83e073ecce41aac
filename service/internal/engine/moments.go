package engine

import (
	"math/big"

	"rollcall/service/amount"
	"rollcall/service/internal/ledger"
)

// A plan has one pool, in which each user's total is added up from any number of columns. The moments of a set then
// describe the totals of its users, with no total leaving the processor's cache.

// Pool adds to each user's total a column of those of some occurrences that they had, if they are in a set.
func (p *Plan) Pool(o Occurrences, column string, within Node) {
	if node := p.read(o, reading{yields: values, column: column}); node != Empty && within != Empty {
		p.pooled = append(p.pooled, term{column: node, within: within})
	}
}

// Moments stands for the description of some users' totals. It is the first of several Sums.
type Moments Sum

// The places of those Sums.
const (
	usersMoment = iota
	sumMoment
	squaresMoment
	momentSums = squaresMoment + ledger.SquareWords
)

// Moments asks for those of the pooled totals of a set's users.
func (p *Plan) Moments(users Node) Moments {
	first := p.sums
	if p.sums += momentSums; users != Empty {
		p.described = append(p.described, term{within: users, out: Node(first)})
	}
	return Moments(first)
}

// Moments returns how many of the users have a total, the sum of those, and the sum of their squares.
func (a *Answer) Moments(m Moments) (users int64, sum, squares *big.Rat) {
	squares = new(big.Rat)
	for word := range ledger.SquareWords {
		// Each word was added up as so many millionths, and stands for squares of millionths.
		weight := new(big.Rat).SetFrac(new(big.Int).Lsh(big.NewInt(1), uint(64*word)), big.NewInt(1_000_000))
		squares.Add(squares, weight.Mul(weight, a.Sum(Sum(m)+squaresMoment+Sum(word)).Rat()))
	}
	return a.Sum(Sum(m) + usersMoment).Rat().Num().Int64(), a.Sum(Sum(m) + sumMoment).Rat(), squares
}

func (m *machine) addToPool(in *instruction, stripe int) {
	users := m.blocks[in.b]
	if users == nil && in.a != in.b {
		return
	}
	if m.pool == nil {
		m.pool = new(ledger.Pool)
	}
	m.pool.Add(m.column(in.a), stripe, users, &m.adder.scratch)
}

func (m *machine) addMoments(in *instruction) {
	if m.pool == nil {
		return
	}
	moments := m.pool.Moments(m.blocks[in.a])
	m.prog.addTo(m.counts, in.out+usersMoment, amount.Whole(moments.Users))
	m.prog.addTo(m.counts, in.out+sumMoment, moments.Sum)
	for word, value := range moments.Squares {
		m.prog.addTo(m.counts, in.out+squaresMoment+Node(word), amount.FromBits(0, value))
	}
}

func (m *machine) emptyPool() {
	if m.pool != nil {
		m.pool.Reset()
	}
}
