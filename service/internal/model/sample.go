package model

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"rollcall/service/query"
)

// sample follows the rule of docs/storage.md for one user at a time. It knows no crowds, and no text ids but those of Offsets.
func (m *Model) sample(e query.Sample) Meaning {
	hash := sha256.Sum256([]byte(e.Salt))
	return timeless(func(user string) bool {
		offset, known := m.Offsets[user]
		if !known {
			var err error
			if offset, err = strconv.ParseUint(user, 10, 32); err != nil {
				panic("model: no offset for " + user)
			}
		}
		seed, number := splitMix(binary.BigEndian.Uint64(hash[:]), offset/64), uint64(0)
		for n := range uint64(32) {
			number = 2*number + splitMix(seed, n)>>(63-offset%64)&1
		}
		return number < uint64(e.Share)<<32/10_000
	})
}

func splitMix(seed, n uint64) uint64 {
	x := seed + (n+1)*0x9E3779B97F4A7C15
	x ^= x >> 30
	x *= 0xBF58476D1CE4E5B9
	x ^= x >> 27
	x *= 0x94D049BB133111EB
	return x ^ x>>31
}
