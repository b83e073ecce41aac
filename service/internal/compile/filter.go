package compile

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// filter is the condition in an event's braces.
type filter struct {
	text       string
	properties []string
	accepts    func(ledger.Combination) bool
}

// listedValues is the values that an event's properties have on some days. whole is false if some may have been lost.
type listedValues struct {
	of    map[string][]string
	whole bool
}

type eventDays struct {
	event string
	days  period.Range
}

// listedValues reads them once in a question, however many filters a split makes.
func (c *Compiler) listedValues(ctx context.Context, event *store.Record, days period.Range) (listed listedValues, err error) {
	listed, known := c.values[eventDays{event.Name, days}]
	if !known {
		if listed.of, listed.whole, err = c.sets.ListedValues(ctx, event, days); err == nil {
			c.values[eventDays{event.Name, days}] = listed
		}
	}
	return listed, err
}

// PropertyValues returns the sorted values that a property of an event has on some days.
func (c *Compiler) PropertyValues(ctx context.Context, field string, event *store.Record, property string, days period.Range) ([]string, error) {
	if err := c.checkProperty(blame{field: field}, event, property); err != nil {
		return nil, err
	}
	listed, err := c.listedValues(ctx, event, days)
	if err == nil && !listed.whole {
		err = fault.Invalid(field, "the list of the values of %s was lost from Redis; an admin can rebuild it with the command check", query.Quote(property))
	}
	return listed.of[property], err
}

func (c *Compiler) checkProperty(at blame, event *store.Record, property string) error {
	switch known := event.Keeps.Properties; {
	case slices.Contains(known, property):
		return nil
	case len(known) == 0:
		return c.unkept(at, "%s has no properties, and so no %s; record or import it with some", query.Quote(event.Name), query.Quote(property))
	default:
		return c.unkept(at, "%s has no property %s; %s", query.Quote(event.Name), query.Quote(property), suggest(property, known, query.Quote))
	}
}

func (c *Compiler) bindFiltered(ctx context.Context, q *Query, e query.Filtered) (err error) {
	event := c.records[e.Event]
	if event == nil {
		return c.unknownName(ctx, q.blame, e.Event, store.Event)
	}
	if event.Kind != store.Event {
		return q.blame.errorf("%s is %s, and only an event has properties", query.Quote(e.Event), event.Kind.WithArticle())
	}
	q.records, q.filter = []*store.Record{event}, &filter{text: e.Condition.String(), accepts: acceptor(e.Condition)}
	query.Walk(e.Condition, func(term query.Expr) bool {
		var match query.Match
		switch term := term.(type) {
		case query.Match:
			match = term
		case query.Has:
			match = query.Match{At: term.At, Dimension: term.Dimension}
		default:
			return true
		}
		if q.filter.properties = append(q.filter.properties, match.Dimension); err == nil {
			err = c.checkMatch(ctx, q.blame, event, match)
		}
		return true
	})
	return err
}

// checkMatch refuses a property that an event lacks, or a value that no kept day has.
func (c *Compiler) checkMatch(ctx context.Context, at blame, event *store.Record, match query.Match) error {
	if err := c.checkProperty(at.at(match.Position()), event, match.Dimension); err != nil || c.OneUser {
		return err
	}
	listed, err := c.listedValues(ctx, event, period.Calendar())
	if err != nil || !listed.whole {
		return err
	}
	known := listed.of[match.Dimension]
	for _, value := range match.Values {
		if _, found := slices.BinarySearch(known, value.Text); !found {
			return at.at(value.Position()).errorf("%s", NoSuchValue(match.Dimension, value.Text, known))
		}
	}
	return nil
}

// acceptor turns a condition into a test of one occurrence.
func acceptor(condition query.Expr) func(ledger.Combination) bool {
	switch e := condition.(type) {
	case query.Has:
		return func(c ledger.Combination) bool { return c.Value(e.Dimension) != "" }
	case query.Match:
		return func(c ledger.Combination) bool {
			value := c.Value(e.Dimension)
			return value != "" && hasValue(e.Values, value) != e.Negated
		}
	case query.Not:
		inner := acceptor(e.X)
		return func(c ledger.Combination) bool { return !inner(c) }
	case query.Group:
		return groupAcceptor(e)
	}
	panic("compile: a condition with no meaning: " + condition.String())
}

func hasValue(values []query.Value, text string) bool {
	return slices.ContainsFunc(values, func(v query.Value) bool { return v.Text == text })
}

func groupAcceptor(group query.Group) func(ledger.Combination) bool {
	terms := make([]func(ledger.Combination) bool, len(group.Terms))
	for i, term := range group.Terms {
		terms[i] = acceptor(term)
	}
	return func(c ledger.Combination) bool {
		met := 0
		for _, accepts := range terms {
			if accepts(c) {
				met++
			}
		}
		switch group.Operator {
		case query.And:
			return met == len(terms)
		case query.Or:
			return met > 0
		}
		return met%2 == 1
	}
}

// filtered is the users with an occurrence that an event's filter accepts.
func (c *Compiler) filtered(q *Query, frame Frame) Set {
	if frame.sliding && len(q.records) > 0 {
		window := c.slideOver(frame, func(day Frame) Set { return c.Over(q, day) })
		_, window.basis = c.occurrences(q, q.form, store.Keeps{}, frame)
		return window
	}
	o, on := c.occurrences(q, q.form, store.Keeps{}, frame)
	return Set{c.plan.Doers(o), on}
}

// exclusive reports whether no one occurrence can be in both of two filtered events, as far as their plainest terms show it.
func exclusive(a, b *Query) bool {
	required := func(q *Query) (matches []query.Match) {
		if e, ok := q.form.(query.Filtered); ok {
			query.Walk(e.Condition, func(term query.Expr) bool {
				if match, ok := term.(query.Match); ok && !match.Negated {
					matches = append(matches, match)
				}
				group, ok := term.(query.Group)
				return ok && group.Operator == query.And
			})
		}
		return matches
	}
	return slices.ContainsFunc(required(a), func(one query.Match) bool {
		return slices.ContainsFunc(required(b), func(other query.Match) bool {
			return one.Dimension == other.Dimension && !slices.ContainsFunc(one.Values, func(v query.Value) bool { return hasValue(other.Values, v.Text) })
		})
	})
}
