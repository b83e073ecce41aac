// Checkapi fails if the exported names under service/ have changed in a way that breaks a program written against
// the last release. service/api.txt lists that release's names; with -write, it is written anew from the code.
//
// It lists the code's names in the same form, type-checks both listings and gives them to apidiff. A listing is a single
// package, since apidiff does not look inside a type that an alias takes from another package.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
)

const (
	publicFolder = "service"
	listingPath  = publicFolder + "/api.txt"
)

func main() {
	log.SetFlags(0)
	write := flag.Bool("write", false, "write "+listingPath+" anew")
	flag.Parse()
	run := check
	if *write {
		run = writeListing
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func writeListing() error {
	listing, err := listModule(".")
	if err != nil {
		return err
	}
	return os.WriteFile(listingPath, listing, 0o644)
}

func check() error {
	released, err := os.ReadFile(listingPath)
	if err != nil {
		return err
	}
	current, err := listModule(".")
	if err != nil {
		return err
	}
	breaks, err := compare(".", released, current)
	if err != nil || len(breaks) == 0 {
		return err
	}
	return fmt.Errorf("these changes break programs that use the names in %s:\n\t%s", listingPath, strings.Join(breaks, "\n\t"))
}
