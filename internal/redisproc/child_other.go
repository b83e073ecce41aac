//go:build !linux

package redisproc

import "os/exec"

// dieWithParent has no means here. The child still gets its terminal's Ctrl-C.
func dieWithParent(*exec.Cmd) {}
