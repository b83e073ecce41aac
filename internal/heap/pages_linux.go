package heap

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// grantable halves a size until the system would grant twice as much, since Go ends a process that is refused memory.
func grantable(size int64) int64 {
	for size = min(size, math.MaxInt/4); size >= pieceBytes; size /= 2 {
		if trial, err := unix.Mmap(-1, 0, int(2*size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
			_ = unix.Munmap(trial)
			return size
		}
	}
	return 0
}

// adviseHuge asks for huge pages, and returns the memory's address.
func adviseHuge(memory []byte) uintptr {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	advise(address, uintptr(len(memory)), unix.MADV_HUGEPAGE)
	return address
}

// populate changes no byte, so the memory may be in use.
func populate(address, length uintptr) { advise(address, length, unix.MADV_POPULATE_WRITE) }

// advise ignores a refusal, which costs only speed.
func advise(address, length, advice uintptr) {
	within := address % uintptr(unix.Getpagesize()) // the system's pages may be larger than Go's
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, address-within, length+within, advice)
}
