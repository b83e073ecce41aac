//go:build !linux

package heap

// grantable is 0, so that there is no reserve where nothing can be asked of its pages.
func grantable(int64) int64 { return 0 }

func adviseHuge([]byte) uintptr { return 0 }

func populate(_, _ uintptr) {}
