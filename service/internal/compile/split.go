package compile

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Choice is the occurrences with one value of a property, or with none if that is nil.
type Choice struct {
	Property string
	Value    *string
}

// HasProperty reports whether some event in the query has a property.
func (q *Query) HasProperty(name string) bool {
	return slices.ContainsFunc(q.events, func(event *store.Record) bool { return slices.Contains(event.Keeps.Properties, name) })
}

// SplitValues lists, sorted, the values that a property has in the events of some queries that are asked over some days.
// It refuses an event that lacks the property, and queries that have no event.
func (c *Compiler) SplitValues(ctx context.Context, field, property string, days period.Range, queries ...*Query) ([]string, error) {
	type visit struct {
		q    *Query
		days period.Range
	}
	var (
		values, seen = map[string]bool{}, map[visit]bool{}
		pending      []visit
	)
	for _, q := range queries {
		if q.HasEvent() {
			pending = append(pending, visit{q, days})
		} else {
			return nil, fault.Invalid(field, "%s has no event in it, and only an event has properties; split by a dimension", q.Expr)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		q, days := pending[0].q, pending[0].days
		if seen[pending[0]] || !q.HasEvent() {
			continue
		}
		seen[pending[0]] = true
		for _, record := range q.records {
			if record.Kind != store.Event {
				continue
			}
			found, err := c.PropertyValues(ctx, field, record, property, days)
			if err != nil {
				return nil, err
			}
			for _, value := range found {
				values[value] = true
			}
		}
		parts := q.parts
		switch e := q.form.(type) {
		case query.During:
			days = q.ownDays()
		case query.Streak:
			days.From-- // one that reached yesterday still stands
		case query.Funnel:
			parts = parts[:1]
		case query.After:
			if parts = parts[:1]; parts[0].isDuring() {
				parts, days = parts[0].parts, parts[0].ownDays()
			}
			days = e.Unit.Widen(days)
		}
		for _, part := range parts {
			pending = append(pending, visit{part, days})
		}
	}
	return slices.Sorted(maps.Keys(values)), nil
}

// ownDays is the days that the period of a During may have.
func (q *Query) ownDays() period.Range {
	if q.period == nil {
		return period.Calendar()
	}
	return q.period.days
}

// Split is the rewriting that keeps only some occurrences of each event, also in saved audiences and families. Of a
// funnel it filters only the first step, and of after() only the start.
func (c *Compiler) Split(ctx context.Context, field string, choices ...Choice) Rewriting {
	return func(q *Query) (query.Expr, error) {
		s := splitter{choices: choices, valuesOf: func(event *store.Record, property string) ([]string, error) {
			return c.PropertyValues(ctx, field, event, property, period.Calendar())
		}}
		expr := s.rewrite(q)
		return expr, fault.InField(field, s.err)
	}
}

// maxSplitTerms bounds a query whose audiences and families are written out, since each group has its own copy.
const maxSplitTerms = 2_000

// splitter rewrites one query. It keeps its first failure in err, and changes nothing from then on.
type splitter struct {
	choices  []Choice
	valuesOf func(event *store.Record, property string) ([]string, error)
	terms    int
	err      error
}

func (s *splitter) rewrite(q *Query) query.Expr {
	if s.terms += 1 + len(q.records); s.terms > maxSplitTerms && s.err == nil {
		s.err = fault.New(fault.OverLimit, "with its audiences and families written out, the query has more than %d terms, which is too many to split by a property", maxSplitTerms)
	}
	if s.err != nil || !q.HasEvent() {
		return q.Expr
	}
	switch e := q.form.(type) {
	case query.Name, query.Family:
		names := make([]query.Expr, len(q.records))
		for i, record := range q.records {
			if names[i] = (query.Name{Name: record.Name}); record.Kind == store.Event {
				names[i] = s.filter(record, nil)
			}
		}
		return query.Join(query.Or, names...)
	case query.Filtered:
		return s.filter(q.records[0], e.Condition)
	case query.Group:
		terms := make([]query.Expr, len(q.parts))
		for i, part := range q.parts {
			terms[i] = s.rewrite(part)
		}
		return query.Join(e.Operator, terms...)
	case query.Not:
		e.X = s.rewrite(q.parts[0])
		return e
	case query.During:
		e.X = s.rewrite(q.parts[0])
		return e
	case query.Tally:
		e.X = s.rewrite(q.parts[0])
		return e
	case query.Streak:
		e.X = s.rewrite(q.parts[0])
		return e
	case query.Threshold:
		e.Measure.X = s.rewrite(q.parts[0])
		return e
	case query.Funnel:
		e.Steps = append([]query.Expr{s.rewrite(q.parts[0])}, e.Steps[1:]...)
		return e
	case query.After:
		e.Start = s.rewrite(q.parts[0])
		return e
	case query.First:
		return s.first(q.parts[0], e.Unit)
	}
	panic("compile: a form of query that cannot be split: " + q.form.String())
}

// first is the users whose first day had a chosen occurrence. first(x{…}) would be another set: it also has those
// who began with one value and came to this one later.
func (s *splitter) first(x *Query, unit period.Unit) query.Expr {
	own, fixed := x.form.(query.During)
	if fixed {
		x = x.parts[0]
	}
	began := query.Join(query.And, query.First{X: x.Expr, Unit: unit}, s.rewrite(x))
	if fixed {
		began = query.During{X: began, Period: own.Period}
	}
	return query.Tally{X: began, Unit: unit, Test: query.Test{Comparison: query.AtLeast, N: 1}}
}

// filter adds the choices to the condition of an event, which is nil if it has none.
func (s *splitter) filter(event *store.Record, condition query.Expr) query.Expr {
	for _, choice := range s.choices {
		known, err := s.valuesOf(event, choice.Property)
		if s.err == nil {
			s.err = err
		}
		condition = query.Join(query.And, condition, choice.condition(known))
	}
	return query.Filtered{Event: event.Name, Condition: condition}
}

// condition is the choice within the braces of an event that has had some values, which are sorted.
func (c Choice) condition(known []string) query.Expr {
	has := query.Has{Dimension: c.Property}
	if c.Value == nil {
		return query.Not{X: has}
	}
	if _, found := slices.BinarySearch(known, *c.Value); !found {
		// Only another event has the value, so to name it here would be a mistake. No occurrence meets this either.
		return query.Join(query.And, has, query.Not{X: has})
	}
	return query.Match{Dimension: c.Property, Values: []query.Value{{Text: *c.Value}}}
}

// KeptValues lists, sorted, the values that a property has on any kept day of the events in some queries.
func (c *Compiler) KeptValues(ctx context.Context, field, property string, queries ...*Query) (values []string, err error) {
	for _, q := range queries {
		for _, event := range q.events {
			if !slices.Contains(event.Keeps.Properties, property) {
				continue
			}
			found, err := c.PropertyValues(ctx, field, event, property, period.Calendar())
			if err != nil {
				return nil, err
			}
			values = append(values, found...)
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}
