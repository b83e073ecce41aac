package sample

import "math/rand/v2"

// dice calls its generator directly, not through the interface in rand.Rand: a
// large product takes billions of throws.
type dice struct{ rand.PCG }

// seedFor gives the throws that belong to one user and one occasion.
func (d *dice) seedFor(seed uint64, id, occasion int) {
	const odd = 0x9E3779B97F4A7C15 // spreads neighbours apart
	d.Seed(seed^uint64(id)*odd, uint64(occasion+1)*odd)
}

// fraction is at least 0 and below 1.
func (d *dice) fraction() float32 { return float32(d.Uint64()>>40) / (1 << 24) }

func (d *dice) chance(p float32) bool { return d.fraction() < p }

func pick[T any](d *dice, from []T) T { return from[d.Uint64()>>32*uint64(len(from))>>32] }
