package heap

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// resident counts the bytes of a reserve that the system has provided, but for a page at each end of a piece.
func resident(t *testing.T, r reserve) (bytes int) {
	page := uintptr(os.Getpagesize())
	for _, piece := range r.pieces {
		pages := make([]byte, pieceBytes/page-1)
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, (piece+page-1)/page*page, pieceBytes-page, uintptr(unsafe.Pointer(&pages[0])))
		if errno != 0 {
			t.Fatal(errno)
		}
		for _, flags := range pages {
			bytes += int(flags&1) * int(page)
		}
	}
	return bytes
}

func TestAReserveTakesNoMemoryUntilItIsTouched(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(123))
	r := newReserve(8 * pieceBytes)
	if got := resident(t, r); len(r.pieces) != 8 || got > pieceBytes {
		t.Fatalf("%d pieces take %d bytes", len(r.pieces), got)
	}
	if got := debug.SetGCPercent(123); got != 123 {
		t.Errorf("the collector is left at %d%%", got)
	}
	if err := r.touch(8*pieceBytes, func() error { return context.Canceled }); !errors.Is(err, context.Canceled) || resident(t, r) > pieceBytes {
		t.Errorf("a touch that was stopped got %v", err)
	}

	inUse := slices.Repeat([]byte{7}, pieceBytes/4)
	if _, _, errno := unix.Syscall(unix.SYS_MADVISE, 0, 0, unix.MADV_POPULATE_WRITE); errno != 0 {
		t.Skip("this kernel cannot populate memory")
	}
	if err := r.touch(3*pieceBytes, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	debug.FreeOSMemory()
	if got := resident(t, r); got < 2*pieceBytes || got > 4*pieceBytes {
		t.Errorf("after touching %d bytes, and a collection, %d are resident", 3*pieceBytes, got)
	}
	if slices.ContainsFunc(inUse, func(b byte) bool { return b != 7 }) {
		t.Error("memory in use has changed")
	}
}
