//go:build linux || darwin

package kernel

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// A load past the end changes no result, so only a page that cannot be read shows one.
func TestNothingPastTheEndIsTouched(t *testing.T) {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 2*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	for _, set := range supported() {
		for length := range 1100 {
			edge := memory[page-length : page]
			for _, op := range operations {
				op.run(set, edge, edge, edge)
			}
			if got := set.count(edge) + set.andCount(edge, edge); got != 0 {
				t.Fatalf("%s: counted %d bits in %d empty bytes", set, got, length)
			}
		}
	}
}
