// Checklayers fails on an import that docs/architecture.md does not allow, and on a package that the page does not list.
// It reads the order of the packages from the page's table of layers, and further bans from its table of rules.
// Test files may import anything.
package main

import (
	"log"
	"os"
	"strings"
)

const (
	module   = "rollcall"
	pagePath = "docs/architecture.md"
)

func main() {
	log.SetFlags(0)
	problems, err := check(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	if len(problems) > 0 {
		log.Fatalf("the imports do not match %s:\n\t%s", pagePath, strings.Join(problems, "\n\t"))
	}
}
