package sample

import "math/rand/v2"

// dice calls its generator directly, not through the interface in rand.Rand: a
// large product takes billions of throws.
type dice struct{ rand.PCG }

// fraction is at least 0 and below 1.
func (d *dice) fraction() float32 { return float32(d.Uint64()>>40) / (1 << 24) }

func (d *dice) chance(p float32) bool { return d.fraction() < p }

func pick[T any](d *dice, from []T) T { return from[d.Uint64()>>32*uint64(len(from))>>32] }
