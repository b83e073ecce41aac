package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// SearchRequest asks for the names, families and values that hold every word of a text, in any letter case and width.
type SearchRequest struct {
	Text string
	// Kinds is the kinds of name to look for.
	Kinds []Kind
	// Families looks for the beginnings, up to a colon or a slash, that several events or tags share.
	Families bool
	// Values looks for the values of Dimension. If that is blank it looks in all, and a word may be of a dimension's name.
	Values    bool
	Dimension string
}

// SearchResult has the best matches first: the text itself, then those that begin with it, then the shortest.
type SearchResult struct {
	// Names gives only each name and its kind.
	Names    []Name
	Families []string
	// Values is by dimension.
	Values map[string][]string
	// More says that matches may have been left out.
	More bool
}

const (
	// mostMatches bounds the names of a kind, the families, and the values of a dimension.
	mostMatches = 20
	// mostSearchedDimensions bounds the dimensions whose values one search reads.
	mostSearchedDimensions = 25
	longestSearch          = 1000
)

// Search finds a few names, families and values for a menu.
func (s *Service) Search(ctx context.Context, request SearchRequest) (*SearchResult, error) {
	if utf8.RuneCountInString(request.Text) > longestSearch {
		return nil, fault.Invalid("text", "a search has at most %d characters", longestSearch)
	}
	q, err := s.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	list, err := q.View.List(ctx)
	if err != nil {
		return nil, err
	}
	words, result := searchWordsOf(request.Text), &SearchResult{Values: map[string][]string{}}
	most := mostMatches
	if len(words) == 0 && len(request.Kinds) > 1 {
		most = fewNames // so that one kind does not bury the next
	}
	for _, kind := range request.Kinds {
		for _, name := range result.best(list, most, words.rankAmong(store.Kind(kind))) {
			result.Names = append(result.Names, Name{Name: name, Kind: kind})
		}
	}
	if request.Families {
		result.Families = result.best(familiesIn(list), most, words.rankAmong(""))
	}
	switch {
	case !request.Values:
	case request.Dimension != "":
		err = q.searchValues(ctx, result, []string{request.Dimension}, func(string) searchWords { return words })
	default:
		// Naming a dimension has it searched, however many there are.
		dimensions := result.best(list, mostSearchedDimensions, func(entry store.Listed) int {
			if entry.Kind != store.Dimension {
				return noMatch
			}
			return len(words.besides(entry.Text))
		})
		err = q.searchValues(ctx, result, dimensions, words.besides)
	}
	return result, err
}

// searchValues adds the values of dimensions that hold the words for each. It reads no more values than can be kept.
func (q *Question) searchValues(ctx context.Context, result *SearchResult, dimensions []string, wordsFor func(dimension string) searchWords) error {
	records, err := q.View.Describe(ctx, dimensions...)
	if err != nil {
		return err
	}
	room := store.MostKeptValues
	for i, record := range records {
		if record.Kind != store.Dimension {
			continue
		}
		if i > 0 && record.Values > room {
			result.More = true
			continue
		}
		values, err := q.View.ListValues(ctx, record)
		if err != nil {
			return err
		}
		room -= len(values)
		if found := result.best(values, mostMatches, wordsFor(record.Name).rankAmong("")); len(found) > 0 {
			result.Values[record.Name] = found
		}
	}
	return nil
}

// best is bestMatches that notes whether there were more.
func (r *SearchResult) best(list []store.Listed, most int, rank func(store.Listed) int) []string {
	found := bestMatches(list, most+1, rank)
	r.More = r.More || len(found) > most
	return found[:min(len(found), most)]
}

// familiesIn lists the prefixes of families. A search sees each with its star.
func familiesIn(list []store.Listed) (families []store.Listed) {
	sizes := map[string]int{}
	for _, entry := range list {
		if end := strings.IndexAny(entry.Text, ":/") + 1; end > 0 && (entry.Kind == store.Event || entry.Kind == store.Tag) {
			prefix := entry.Text[:end]
			if sizes[prefix]++; sizes[prefix] == 2 {
				families = append(families, store.Listed{Text: prefix, Folded: store.Fold(prefix) + "*"})
			}
		}
	}
	return families
}

// searchWords is the folded words of a search.
type searchWords []string

// searchWordsOf leaves out the quotes and the equals sign that a query has around names and values.
func searchWordsOf(text string) searchWords {
	words := strings.FieldsFunc(store.Fold(text), func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
	if len(words) == 1 {
		return words
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "=" })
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
