package engine

import (
	"os"
	"runtime"
	"sync"
	"syscall"
)

// bell is a pipe whose reader waits for a byte from itself.
type bell struct {
	in, out *os.File
	poller  syscall.RawConn
}

// bells holds those that are not in use. The collector closes the ones that it drops.
var bells sync.Pool

// yield lets other goroutines run, also those whose bytes have just arrived from the network. runtime.Gosched
// does not: while every processor has something to run, Go polls the network only every 10 ms. So yield waits
// for the poller itself, on a pipe that is ready at once.
func yield() {
	b, ok := bells.Get().(*bell)
	if !ok {
		b = newBell()
	}
	if b == nil || !b.ring() {
		runtime.Gosched()
		return
	}
	bells.Put(b)
}

// newBell returns nil if the process can open no more files.
func newBell() *bell {
	in, out, err := os.Pipe()
	if err != nil {
		return nil
	}
	poller, _ := in.SyscallConn() // it fails only for a nil file
	return &bell{in, out, poller}
}

func (b *bell) ring() bool {
	var sound [1]byte
	var rung bool
	var failure error
	err := b.poller.Read(func(uintptr) (done bool) {
		if rung {
			return true
		}
		_, failure = b.out.Write(sound[:])
		rung = true
		return failure != nil
	})
	if err == nil && failure == nil {
		_, err = b.in.Read(sound[:])
	}
	return err == nil && failure == nil
}
