package kernel

// Prefetch has the processor begin to load some bytes from memory, and does not wait for them.
//
//go:noescape
func Prefetch(a []byte)
