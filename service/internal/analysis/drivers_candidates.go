package analysis

import (
	"cmp"
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// maxCandidates is the most events or queries that one question tries.
const maxCandidates = 1_000

// mostCandidates is fewer over a long range, so that all the plans together read no more sets than one may.
func (d *drivers) mostCandidates() int {
	if len(d.cohorts) == 0 {
		return maxCandidates
	}
	return min(maxCandidates, max(1, compile.MaxSets/d.reach().Len()))
}

// chooseCandidates reads the parameter event. Without it they are the store's events.
func (d *drivers) chooseCandidates(ctx context.Context, texts []string) error {
	if texts = input.NonBlank(texts); len(texts) == 0 {
		return d.tryEveryEvent(ctx)
	}
	seen := map[string]bool{}
	for i, text := range texts {
		named, err := d.candidatesIn(ctx, text)
		for _, expr := range named {
			if printed := expr.String(); !seen[printed] {
				seen[printed], d.candidates = true, append(d.candidates, expr)
			}
		}
		if len(d.candidates) > d.mostCandidates() {
			err = errTooManyCandidates(d.mostCandidates())
		}
		if err != nil {
			return input.AtIndex(i, err)
		}
	}
	return nil
}

func errTooManyCandidates(most int) error {
	return fault.InField("event", fault.New(fault.OverLimit,
		"%s comes to more than %d events, the most for this range; take a large family in parts, as in page:/shop*", message.Field("event"), most))
}

// candidatesIn is the query of a text, or each event of its family if it is nothing else.
func (d *drivers) candidatesIn(ctx context.Context, text string) ([]query.Expr, error) {
	expr, _ := query.Parse(text) // parseFramed reports a mistake
	if family, ok := expr.(query.Family); ok {
		if names, err := d.eventsFrom(ctx, family.Prefix); err != nil || len(names) > 0 {
			return asQueries(names), err
		}
	}
	typed, err := d.parseFramed(ctx, "event", text)
	if err != nil {
		return nil, err
	}
	if typed.LooksAhead() || typed.HasFixedPeriod() {
		return nil, fault.Invalid("event", "%s also looks at other days, which may be the measured one; try each of its events, without a period", typed.Expr)
	}
	return []query.Expr{typed.Expr}, nil
}

// tryEveryEvent takes, of too many events, those outside families first, since it is families that grow large.
func (d *drivers) tryEveryEvent(ctx context.Context) error {
	names, err := d.eventsFrom(ctx, "")
	// The events within a saved audience would head the ranking, and so tell a link's visitor what it is made of.
	_, returning := d.back.Events()
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(returning, func(event *store.Record) bool { return event.Name == name }) && !d.isReturn(query.Name{Name: name})
	})
	if most := d.mostCandidates(); len(names) > most {
		inFamily := func(name string) int { return min(1, len(compile.FamilyOf(name))) }
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(inFamily(a)-inFamily(b), len(a)-len(b)) })
		d.Remark(message.New("Only %d of the %d events are tried: those outside families first, and then those with the shortest names. Choose others with %s.",
			most, len(names), message.Field("event")))
		names, d.untried = names[:most], len(names)-most
		slices.Sort(names)
	}
	d.candidates = asQueries(names)
	return err
}

// eventsFrom lists the events that begin with a prefix, sorted. It reads none of their records.
func (q *Question) eventsFrom(ctx context.Context, prefix string) (names []string, err error) {
	kinds, err := q.View.Family(ctx, prefix)
	for name, kind := range kinds {
		if kind == store.Event {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

func asQueries(names []string) []query.Expr {
	queries := make([]query.Expr, len(names))
	for i, name := range names {
		queries[i] = query.Name{Name: name}
	}
	return queries
}
