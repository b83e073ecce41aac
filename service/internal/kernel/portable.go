package kernel

import (
	"encoding/binary"
	"math/bits"
)

// The loops take four words at a time, which pays for one bounds check with 32 bytes.
const stride = 32

func load(block *[stride]byte, word int) uint64 {
	return binary.LittleEndian.Uint64(block[8*word:])
}

func store(block *[stride]byte, word int, value uint64) {
	binary.LittleEndian.PutUint64(block[8*word:], value)
}

func andPortable(dst, a, b []byte) {
	i := 0
	for ; i+stride <= len(dst); i += stride {
		d, x, y := (*[stride]byte)(dst[i:i+stride]), (*[stride]byte)(a[i:i+stride]), (*[stride]byte)(b[i:i+stride])
		store(d, 0, load(x, 0)&load(y, 0))
		store(d, 1, load(x, 1)&load(y, 1))
		store(d, 2, load(x, 2)&load(y, 2))
		store(d, 3, load(x, 3)&load(y, 3))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] & b[i]
	}
}

func orPortable(dst, a, b []byte) {
	i := 0
	for ; i+stride <= len(dst); i += stride {
		d, x, y := (*[stride]byte)(dst[i:i+stride]), (*[stride]byte)(a[i:i+stride]), (*[stride]byte)(b[i:i+stride])
		store(d, 0, load(x, 0)|load(y, 0))
		store(d, 1, load(x, 1)|load(y, 1))
		store(d, 2, load(x, 2)|load(y, 2))
		store(d, 3, load(x, 3)|load(y, 3))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] | b[i]
	}
}

func xorPortable(dst, a, b []byte) {
	i := 0
	for ; i+stride <= len(dst); i += stride {
		d, x, y := (*[stride]byte)(dst[i:i+stride]), (*[stride]byte)(a[i:i+stride]), (*[stride]byte)(b[i:i+stride])
		store(d, 0, load(x, 0)^load(y, 0))
		store(d, 1, load(x, 1)^load(y, 1))
		store(d, 2, load(x, 2)^load(y, 2))
		store(d, 3, load(x, 3)^load(y, 3))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] ^ b[i]
	}
}

func andNotPortable(dst, a, b []byte) {
	i := 0
	for ; i+stride <= len(dst); i += stride {
		d, x, y := (*[stride]byte)(dst[i:i+stride]), (*[stride]byte)(a[i:i+stride]), (*[stride]byte)(b[i:i+stride])
		store(d, 0, load(x, 0)&^load(y, 0))
		store(d, 1, load(x, 1)&^load(y, 1))
		store(d, 2, load(x, 2)&^load(y, 2))
		store(d, 3, load(x, 3)&^load(y, 3))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] &^ b[i]
	}
}

func countPortable(a []byte) int { return andCountPortable(a, a) }

func andCountPortable(a, b []byte) int {
	var i, even, odd int
	for ; i+stride <= len(a); i += stride {
		x, y := (*[stride]byte)(a[i:i+stride]), (*[stride]byte)(b[i:i+stride])
		even += bits.OnesCount64(load(x, 0)&load(y, 0)) + bits.OnesCount64(load(x, 2)&load(y, 2))
		odd += bits.OnesCount64(load(x, 1)&load(y, 1)) + bits.OnesCount64(load(x, 3)&load(y, 3))
	}
	for ; i+8 <= len(a); i += 8 {
		even += bits.OnesCount64(binary.LittleEndian.Uint64(a[i:]) & binary.LittleEndian.Uint64(b[i:]))
	}
	for ; i < len(a); i++ {
		odd += bits.OnesCount8(a[i] & b[i])
	}
	return even + odd
}
