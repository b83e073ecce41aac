package analysis

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Shortlist is the part of the catalog that one page needs. Its size does not follow the store's.
type Shortlist struct {
	// Names is sorted. It has every name of a kind that is not Shortened.
	Names []Name
	// Shortened lists the kinds that have too many names for a menu.
	Shortened []Kind
	// Families is the sorted prefixes of the families among Names.
	Families []string
	// Values has all the values, sorted, of those dimensions that fit a menu.
	Values map[string][]string
	// PropertyValues has all the values, sorted, of those properties that fit a menu: by event, then by property.
	PropertyValues map[string]map[string][]string
}

const (
	// longestMenu is the most names of a kind, or values of a dimension, that a shortlist has whole.
	longestMenu = 100
	// mostMenuValues bounds the values of the dimensions that nothing mentions.
	mostMenuValues = 300
	// fewNames is how many names stand for a shortened kind, or for a pattern.
	fewNames = 10
	// longestLikely is the longest name, in bytes, that is compared with the patterns.
	longestLikely = 40
)

// Shortlist describes the names for a page's menus. Of a kind with more than 100 names it has only the shortest, some events
// like each pattern, and those that the queries mention, also through saved audiences. For a family without a period of its
// own it has the events that begin first and end last, or else any whose days are enough for the page.
func (p Pages) Shortlist(ctx context.Context, mentions []query.Expr, likely []*regexp.Regexp, enough func(period.Range) bool) (*Shortlist, error) {
	q, err := p.service.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	l := &shortlister{Question: q, enough: enough, records: map[string]*store.Record{}, mentioned: map[string]bool{}}
	if l.list, err = q.View.List(ctx); err != nil {
		return nil, err
	}
	result := new(Shortlist)
	var names []string
	for _, kind := range []Kind{EventKind, TagKind, DimensionKind, AudienceKind, FormulaKind} {
		shortest := bestMatches(l.list, longestMenu+1, func(entry store.Listed) int { return rankIf(Kind(entry.Kind) == kind) })
		if len(shortest) > longestMenu {
			shortest, result.Shortened = shortest[:fewNames], append(result.Shortened, kind)
		}
		names = append(names, shortest...)
	}
	if slices.Contains(result.Shortened, EventKind) {
		names = append(names, l.likelyEvents(likely)...)
	}
	families := familiesIn(l.list)
	for _, prefix := range bestMatches(families, fewNames, func(store.Listed) int { return sameWords }) {
		names = append(names, familyIn(l.list, prefix)[0])
	}
	if err := l.add(ctx, names); err != nil {
		return nil, err
	}
	if err := l.addMentioned(ctx, mentions, len(result.Shortened) > 0); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(l.records)) {
		result.Names = append(result.Names, l.describe(l.records[name]))
	}
	known := map[string]bool{}
	for name := range l.records {
		known[compile.FamilyOf(name)] = true
	}
	for _, family := range families {
		if known[family.Text] {
			result.Families = append(result.Families, family.Text)
		}
	}
	if result.Values, err = l.menuValues(ctx, result.Names); err != nil {
		return nil, err
	}
	result.PropertyValues, err = l.menuPropertyValues(ctx, result.Names)
	return result, err
}

// shortlister gathers the records of a shortlist.
type shortlister struct {
	*Question
	enough    func(period.Range) bool
	list      []store.Listed
	records   map[string]*store.Record
	mentioned map[string]bool
}

func (l *shortlister) describe(record *store.Record) Name {
	return describe(record, l.service.Now().In(l.Settings().Zone))
}

func (l *shortlister) likelyEvents(patterns []*regexp.Regexp) (names []string) {
	for _, pattern := range patterns {
		names = append(names, bestMatches(l.list, fewNames, func(entry store.Listed) int {
			return rankIf(entry.Kind == store.Event && len(entry.Text) <= longestLikely && pattern.MatchString(entry.Text))
		})...)
	}
	return names
}

// add reads the records of those names that exist and have not been read.
func (l *shortlister) add(ctx context.Context, names []string) error {
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, listed := placeIn(l.list, name)
		return !listed || l.records[name] != nil
	})
	records, err := l.View.Describe(ctx, names...)
	for _, record := range records {
		l.records[record.Name] = record
	}
	return err
}

// addMentioned adds the names in some queries, then those in the audiences and formulas among them, and so on.
func (l *shortlister) addMentioned(ctx context.Context, queries []query.Expr, withFamilies bool) error {
	needsDays := map[string]bool{} // by prefix
	for len(queries) > 0 {
		whole := query.Group{Terms: queries}
		noteFamilies(whole, true, needsDays)
		names := query.Names(whole)
		if err := l.add(ctx, slices.Clone(names)); err != nil {
			return err
		}
		queries = nil
		for _, name := range names {
			if record := l.records[name]; record != nil && !l.mentioned[name] {
				queries = append(queries, record.Mentions()...)
			}
			l.mentioned[name] = true
		}
	}
	if !withFamilies {
		return nil
	}
	return l.addFamilies(ctx, needsDays)
}

// placeIn finds where a text is, or would be, in a sorted list.
func placeIn(list []store.Listed, text string) (int, bool) {
	return slices.BinarySearchFunc(list, text, func(entry store.Listed, text string) int { return strings.Compare(entry.Text, text) })
}

// menuValues lists the values of the small dimensions that are mentioned, and of as many others as fit, the smallest first.
func (l *shortlister) menuValues(ctx context.Context, names []Name) (map[string][]string, error) {
	dimensions := slices.DeleteFunc(slices.Clone(names), func(name Name) bool { return name.Kind != DimensionKind || name.Values > longestMenu })
	slices.SortStableFunc(dimensions, func(a, b Name) int { return a.Values - b.Values })
	values, room := map[string][]string{}, mostMenuValues
	for _, dimension := range dimensions {
		if room -= dimension.Values; room < 0 && !l.mentioned[dimension.Name] {
			continue
		}
		codes, err := l.View.Values(ctx, l.records[dimension.Name])
		if err != nil {
			return nil, err
		}
		values[dimension.Name] = slices.Sorted(maps.Keys(codes))
	}
	return values, nil
}
