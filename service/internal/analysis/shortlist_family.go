package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// noteFamilies notes each family in a query, and whether the question's range ever applies to it.
func noteFamilies(x query.Expr, inRange bool, noted map[string]bool) {
	query.Walk(x, func(x query.Expr) bool {
		switch x := x.(type) {
		case query.During:
			noteFamilies(x.X, false, noted)
			return false
		case query.Family:
			noted[x.Prefix] = noted[x.Prefix] || inRange
		}
		return true
	})
}

// addFamilies adds a member of each family, and those that span its days if they are needed.
func (l *shortlister) addFamilies(ctx context.Context, needsDays map[string]bool) error {
	var chosen []string
	known := map[string]Name{} // families may lie within each other
	for prefix, needed := range needsDays {
		members := familyIn(l.list, prefix)
		if chosen = append(chosen, members[:min(len(members), 1)]...); !needed {
			continue
		}
		ends, err := l.firstAndLast(ctx, members, known)
		if err != nil {
			return err
		}
		chosen = append(chosen, ends...)
	}
	return l.add(ctx, chosen)
}

// firstAndLast finds the members that begin first and end last. It reads more and more of their records, and stops only once
// their days are enough, since a sample could end the family's days too early. It keeps what it reads in known.
func (l *shortlister) firstAndLast(ctx context.Context, members []string, known map[string]Name) ([]string, error) {
	var first, last Name
	for size := fewNames; len(members) > 0; size = min(2*size, recordsPerLookup) {
		next := members[:min(size, len(members))]
		members = members[len(next):]
		records, err := l.View.Describe(ctx, slices.DeleteFunc(slices.Clone(next), func(name string) bool { return known[name].Name != "" })...)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			known[record.Name] = l.describe(record)
		}
		for _, name := range next {
			member := known[name]
			if member.First != nil && (first.First == nil || *member.First < *first.First) {
				first = member
			}
			if member.Last != nil && (last.Last == nil || *member.Last > *last.Last) {
				last = member
			}
		}
		if first.First != nil && l.enough(period.Range{From: *first.First, To: *last.Last}) {
			break
		}
	}
	if first.First == nil {
		return nil, nil
	}
	return []string{first.Name, last.Name}, nil
}

// familyIn lists the events and tags that begin with a prefix.
func familyIn(list []store.Listed, prefix string) (members []string) {
	for at, _ := placeIn(list, prefix); at < len(list) && strings.HasPrefix(list[at].Text, prefix); at++ {
		if list[at].Kind == store.Event || list[at].Kind == store.Tag {
			members = append(members, list[at].Text)
		}
	}
	return members
}
