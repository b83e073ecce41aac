package main

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// check returns a line for each way in which the module's files and its page disagree.
func check(files fs.FS) ([]string, error) {
	page, err := fs.ReadFile(files, pagePath)
	if err != nil {
		return nil, err
	}
	order, err := readOrder(string(page))
	if err != nil {
		return nil, err
	}
	rules, err := readRules(string(page))
	if err != nil {
		return nil, err
	}
	imports, err := readImports(files)
	if err != nil {
		return nil, err
	}
	problems := append(checkOrder(imports, order), checkExist(imports, order)...)
	for _, rule := range rules {
		problems = slices.Concat(problems, checkRule(imports, rule), checkExist(imports, rule.packages.included))
	}
	slices.Sort(problems)
	return problems, nil
}

func checkOrder(imports graph, order []pattern) (problems []string) {
	for pkg := range imports {
		place := position(order, pkg)
		if place < 0 {
			problems = append(problems, pkg+" is missing from the table of layers")
		}
		for _, imported := range imports[pkg] {
			if other := position(order, imported); other >= 0 && other < place {
				problems = append(problems, fmt.Sprintf("%s imports %s, which stands before it", pkg, imported))
			}
		}
	}
	return problems
}

// checkExist finds the names that a move or a deletion has left behind on the page.
func checkExist(imports graph, patterns []pattern) (problems []string) {
	packages := slices.Collect(maps.Keys(imports))
	for _, p := range patterns {
		if !slices.ContainsFunc(packages, p.matches) {
			problems = append(problems, fmt.Sprintf("%s is on the page, but there is no such package", p))
		}
	}
	return problems
}

func checkRule(imports graph, r rule) (problems []string) {
	for pkg := range imports {
		if !r.packages.has(pkg) {
			continue
		}
		for _, imported := range imports[pkg] {
			if r.neverImport.has(imported) {
				problems = append(problems, fmt.Sprintf("%s may not import %s", pkg, imported))
			}
		}
		if chain := imports.chain(pkg, r.neverReach); chain != nil {
			problems = append(problems, fmt.Sprintf("%s may not reach %s: %s", pkg, chain[len(chain)-1], strings.Join(chain, " > ")))
		}
	}
	return problems
}
