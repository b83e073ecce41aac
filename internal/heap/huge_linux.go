package heap

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// mostAdvised keeps the request below what the kernel would refuse to promise.
const mostAdvised = 2 << 30

// preferHugePages asks for 2 MB pages under the heap's next bytes. With 4 KB ones, half the
// time of a cold question goes to page faults. Go has no call for it, but the advice stays
// with the addresses of a freed block, and the block takes no memory, since it is never touched.
func preferHugePages(bytes int64) {
	_ = unix.Madvise(make([]byte, min(bytes, mostAdvised)), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
