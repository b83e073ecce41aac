package analysis

import (
	"context"
	"strings"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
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
	// Event makes Values look among the properties of that event, and Dimension the name of one of them.
	Event string
}

// SearchResult has the best matches first: the text itself, then those that begin with it, then the shortest.
type SearchResult struct {
	// Names gives only each name and its kind.
	Names    []Name
	Families []string
	// Values is by dimension, or by property if the request has an Event.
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

// Search finds the best few names, families and values for a text.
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
	case request.Event != "":
		err = q.searchPropertyValues(ctx, result, request)
	case request.Dimension != "":
		err = q.searchValues(ctx, result, []string{request.Dimension}, func(string) searchWords { return words })
	default:
		words := searchWordsOf(strings.Replace(request.Text, "=", " ", 1)) // as in city=北京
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
		if prefix := compile.FamilyOf(entry.Text); prefix != "" && (entry.Kind == store.Event || entry.Kind == store.Tag) {
			if sizes[prefix]++; sizes[prefix] == 2 {
				families = append(families, store.Listed{Text: prefix, Folded: store.Fold(prefix) + "*"})
			}
		}
	}
	return families
}
