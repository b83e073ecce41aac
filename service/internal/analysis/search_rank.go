package analysis

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rollcall/service/internal/store"
)

// searchWords is the folded words of a search.
type searchWords []string

// searchWordsOf leaves out the quotes that a query has around names and values.
func searchWordsOf(text string) searchWords {
	return strings.FieldsFunc(store.Fold(text), func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
}

// besides drops the first words if they name a dimension, and all of them if they only begin to.
func (words searchWords) besides(dimension string) searchWords {
	name := searchWordsOf(dimension)
	if len(words) >= len(name) && slices.Equal(words[:len(name)], name) {
		return words[len(name):]
	}
	if strings.HasPrefix(strings.Join(name, " "), strings.Join(words, " ")) {
		return nil
	}
	return words
}

// The ranks of a match. The lowest is the best.
const (
	noMatch = iota - 1
	sameText
	sameBeginning
	sameWords
)

func rankIf(matches bool) int {
	if matches {
		return sameWords
	}
	return noMatch
}

// rankAmong ranks the entries of one kind.
func (words searchWords) rankAmong(kind store.Kind) func(store.Listed) int {
	phrase := strings.Join(words, " ")
	return func(entry store.Listed) int {
		switch {
		case entry.Kind != kind:
			return noMatch
		case entry.Folded == phrase:
			return sameText
		case strings.HasPrefix(entry.Folded, phrase):
			return sameBeginning
		default:
			return rankIf(!slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(entry.Folded, word) }))
		}
	}
}

// bestMatches returns the texts of the lowest rank. Among equals the shortest come first, and then the earliest.
func bestMatches(list []store.Listed, most int, rank func(store.Listed) int) []string {
	type match struct{ rank, length, at int }
	compare := func(a, b match) int { return cmp.Or(a.rank-b.rank, a.length-b.length, a.at-b.at) }
	var best []match
	for at, entry := range list {
		m := match{rank(entry), len(entry.Text), at}
		if m.rank == noMatch || len(best) == most && compare(m, best[most-1]) > 0 {
			continue
		}
		place, _ := slices.BinarySearchFunc(best, m, compare)
		best = slices.Insert(best[:min(len(best), most-1)], place, m)
	}
	texts := make([]string, len(best))
	for i, m := range best {
		texts[i] = list[m.at].Text
	}
	return texts
}
