// Rollcall counts users exactly, from bitmaps in Redis: a dashboard, a JSON API
// and a command line in one program.
package main

import (
	"os"

	"rollcall/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
