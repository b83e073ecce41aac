package analysis

import (
	"context"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// keptPropertyValues lists the values that each property of an event has on the days that are kept, sorted. It is empty for
// any other name.
func (q *Question) keptPropertyValues(ctx context.Context, event string) (map[string][]string, error) {
	records, err := q.View.Describe(ctx, event)
	if err != nil || len(records) == 0 || len(records[0].Keeps.Properties) == 0 {
		return nil, err
	}
	return q.service.Store.PropertyValues(ctx, records[0], period.Calendar())
}

// menuPropertyValues lists the values of the small properties of the events that are mentioned, and of a few others.
func (l *shortlister) menuPropertyValues(ctx context.Context, names []Name) (map[string]map[string][]string, error) {
	byEvent, others := map[string]map[string][]string{}, 0
	for _, name := range names {
		if name.Properties == nil {
			continue
		}
		if !l.mentioned[name.Name] {
			if others++; others > fewNames {
				continue
			}
		}
		values, err := l.service.Store.PropertyValues(ctx, l.records[name.Name], period.Calendar())
		if err != nil {
			return nil, err
		}
		byEvent[name.Name] = map[string][]string{}
		for _, property := range *name.Properties {
			if len(values[property]) <= longestMenu {
				byEvent[name.Name][property] = values[property]
			}
		}
	}
	return byEvent, nil
}

// searchPropertyValues adds the values of one property, or of all, that hold the words. A word may be of a property's name.
func (q *Question) searchPropertyValues(ctx context.Context, result *SearchResult, request SearchRequest) error {
	byProperty, err := q.keptPropertyValues(ctx, request.Event)
	wordsFor := searchWordsOf(strings.Replace(request.Text, "=", " ", 1)).besides // as in platform=ios
	if request.Dimension != "" {
		byProperty = map[string][]string{request.Dimension: byProperty[request.Dimension]}
		wordsFor = func(string) searchWords { return searchWordsOf(request.Text) }
	}
	for property, values := range byProperty {
		list := make([]store.Listed, len(values))
		for i, value := range values {
			list[i] = store.Listed{Text: value, Folded: store.Fold(value)}
		}
		if found := result.best(list, mostMatches, wordsFor(property).rankAmong("")); len(found) > 0 {
			result.Values[property] = found
		}
	}
	return err
}
