package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rollcall/internal/format"
	"rollcall/locale"
)

// compare lists what is wrong with a catalog: a message that it lacks, a translation
// with other slots than its source, and one that the code no longer says.
func compare(sources []source, catalog locale.Catalog) (problems []string) {
	translations := map[string]locale.Translation{}
	for _, folder := range slices.Sorted(maps.Keys(catalog.Messages)) {
		for key, translation := range catalog.Messages[folder] {
			if translations[key] != nil {
				problems = append(problems, fmt.Sprintf("%q is listed twice", key))
			}
			translations[key] = translation
		}
	}
	for _, s := range distinct(sources) {
		translation := translations[s.key]
		delete(translations, s.key)
		if translation["other"] == "" {
			problems = append(problems, fmt.Sprintf("%q has no translation (%s)", s.key, s.folder))
			continue
		}
		for _, text := range translation {
			if own, want := slots(text), slots(s.format); !slices.Equal(own, want) {
				problems = append(problems, fmt.Sprintf("%q has the slots %v, but its translation %q has %v", s.key, want, text, own))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(translations)) {
		problems = append(problems, fmt.Sprintf("%q is translated, but the code does not say it", key))
	}
	return problems
}

// distinct keeps the first use of each message.
func distinct(sources []source) []source {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(sources), func(s source) (again bool) {
		again, seen[s.key] = seen[s.key], true
		return again
	})
}

// slots lists the arguments that a format takes, each with its verb. Only the zeros before a number may differ.
func slots(text string) (found []string) {
	for _, piece := range format.Split(text) {
		if piece.Verb == 'd' && strings.HasPrefix(piece.Flags, "0") {
			piece.Flags = ""
		}
		if piece.Verb != 0 {
			found = append(found, fmt.Sprintf("%%%s[%d]%c", piece.Flags, piece.Arg+1, piece.Verb))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
