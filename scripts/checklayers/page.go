package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The first lines of the page's two tables.
const (
	layersHeader = "| Layer | Packages | Own |"
	rulesHeader  = "| Packages | Never import | Never reach, even through other packages |"
)

// pattern is a package, or with "/..." at its end also the packages under it.
type pattern string

func (p pattern) matches(pkg string) bool {
	root, wide := strings.CutSuffix(string(p), "/...")
	return pkg == root || wide && strings.HasPrefix(pkg, root+"/")
}

// position returns the index of the first pattern that matches a package, or -1.
func position(patterns []pattern, pkg string) int {
	return slices.IndexFunc(patterns, func(p pattern) bool { return p.matches(pkg) })
}

// selection is a cell of the table of rules, such as "`views/...` except `views/paths`".
type selection struct{ included, excepted []pattern }

func (s selection) has(pkg string) bool {
	return position(s.included, pkg) >= 0 && position(s.excepted, pkg) < 0
}

// rule is a row of the table of rules.
type rule struct{ packages, neverImport, neverReach selection }

// readOrder returns the packages of the table of layers, from the top. Within a cell, a name without a slash lies in
// the same folder as the one before it.
func readOrder(page string) (order []pattern, err error) {
	rows, err := table(page, layersHeader)
	for _, row := range rows {
		folder := ""
		for _, name := range codeSpans(row[1]) {
			if !strings.Contains(string(name), "/") {
				name = pattern(folder) + name
			}
			folder, _ = path.Split(string(name))
			order = append(order, name)
		}
	}
	return order, err
}

func readRules(page string) (rules []rule, err error) {
	rows, err := table(page, rulesHeader)
	for _, row := range rows {
		rules = append(rules, rule{readSelection(row[0]), readSelection(row[1]), readSelection(row[2])})
	}
	return rules, err
}

func readSelection(cell string) selection {
	included, excepted, _ := strings.Cut(cell, " except ")
	return selection{codeSpans(included), codeSpans(excepted)}
}

var codeSpan = regexp.MustCompile("`([^`]+)`")

func codeSpans(cell string) (patterns []pattern) {
	for _, match := range codeSpan.FindAllStringSubmatch(cell, -1) {
		patterns = append(patterns, pattern(match[1]))
	}
	return patterns
}

// table returns the cells of the Markdown table that begins with a header.
func table(page, header string) (rows [][]string, err error) {
	_, rest, found := strings.Cut(page, header+"\n")
	if !found {
		return nil, fmt.Errorf("%s has no table that begins with %q", pagePath, header)
	}
	for _, line := range strings.Split(rest, "\n")[1:] { // the first is the line of dashes
		if !strings.HasPrefix(line, "|") {
			break
		}
		if strings.Count(line, "|") != strings.Count(header, "|") {
			return nil, fmt.Errorf("%s: this row does not have the columns of its table: %s", pagePath, line)
		}
		rows = append(rows, strings.Split(line, "|")[1:])
	}
	return rows, nil
}
