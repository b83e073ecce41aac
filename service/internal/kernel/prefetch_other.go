//go:build !amd64

package kernel

// Prefetch does nothing here.
func Prefetch([]byte) {}
