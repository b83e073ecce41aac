package compile

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Parse parses and binds the text of a parameter.
func (c *Compiler) Parse(ctx context.Context, field, text string) (*Query, error) {
	expr, err := query.Parse(text)
	if err != nil {
		return nil, fault.InField(field, err)
	}
	return c.bindTyped(ctx, field, expr)
}

// bindTyped is Bind with the advice that someone who typed the query can use.
func (c *Compiler) bindTyped(ctx context.Context, field string, expr query.Expr) (*Query, error) {
	q, err := c.Bind(ctx, field, expr)
	if err != nil {
		return nil, c.explainStray(ctx, field, expr, err)
	}
	c.remarkOnPeriods(q)
	return q, nil
}

// Bind looks up the names and values of a query.
func (c *Compiler) Bind(ctx context.Context, field string, expr query.Expr) (*Query, error) {
	return c.bindWhole(ctx, expr, blame{field: field})
}

func (c *Compiler) bindWhole(ctx context.Context, expr query.Expr, at blame) (*Query, error) {
	if err := c.lookup(ctx, append(query.Names(expr), store.All)); err != nil {
		return nil, err
	}
	return c.bind(ctx, expr, at)
}

// lookup reads the records that the question has not read yet, in one round trip.
func (c *Compiler) lookup(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		_, read := c.records[name]
		return read
	})
	records, err := c.View.Lookup(ctx, names...)
	for i, record := range records {
		c.records[names[i]] = record
	}
	return err
}

func (c *Compiler) bind(ctx context.Context, expr query.Expr, at blame) (*Query, error) {
	if !c.step() {
		return nil, c.err
	}
	q := &Query{Expr: expr, form: expr, blame: at.at(expr.Position()), sets: map[Frame]Set{}}
	var (
		inner []query.Expr
		err   error
	)
	switch e := expr.(type) {
	case query.Name:
		if record := c.records[e.Name]; record != nil && record.Kind == store.Audience {
			return c.bindAudience(ctx, record, expr, q.blame)
		}
		err = c.bindName(ctx, q, e.Name)
	case query.Family:
		err = c.bindFamily(ctx, q, e)
	case query.Filtered:
		err = c.bindFiltered(ctx, q, e)
	case query.Threshold:
		inner = []query.Expr{e.Measure.X}
	case query.Has:
		err = c.bindDimension(ctx, q, e.Dimension, nil)
	case query.Match:
		err = c.bindDimension(ctx, q, e.Dimension, e.Values)
	case query.IDRange, query.Sample:
		if _, ranged := e.(query.IDRange); c.NoIDs && at.audience == "" {
			err = fault.InField(at.field, fault.New(fault.Forbidden, "%s asks about particular users, which takes an editor", e))
		} else if ranged && c.settings.IDs == store.TextIDs {
			err = q.blame.errorf("this store keeps all ids as text, so they have no ranges")
		}
	case query.During:
		inner = []query.Expr{e.X}
		q.period, err = c.bindPeriod(e.Period, at)
	case query.Not:
		inner = []query.Expr{e.X}
	case query.First:
		inner = []query.Expr{e.X}
	case query.Tally:
		inner = []query.Expr{e.X}
	case query.Streak:
		inner = []query.Expr{e.X}
	case query.Group:
		inner = e.Terms
	case query.Funnel:
		inner = e.Steps
	case query.After:
		inner = []query.Expr{e.Start, e.X}
	}
	if err != nil {
		return nil, err
	}
	for _, e := range inner {
		part, err := c.bind(ctx, e, at)
		if err != nil {
			return nil, err
		}
		q.parts = append(q.parts, part)
	}
	if _, funnel := expr.(query.Funnel); funnel {
		c.remarkOnSteps(q.parts)
	}
	if e, ok := expr.(query.Threshold); ok {
		if err := c.checkMeasure(&Measure{Expr: e.Measure, Doers: q.parts[0]}, q.blame); err != nil {
			return nil, err
		}
	}
	return q, c.classify(q)
}

func (c *Compiler) bindName(ctx context.Context, q *Query, name string) error {
	switch record := c.records[name]; {
	case record == nil:
		return c.unknownName(ctx, q.blame, name, store.Event, store.Tag, store.Audience)
	case c.ended(record):
		return nil
	case record.Kind == store.Formula:
		return q.blame.errorf("%s is a formula, which is a number and not a set of users; use it as a metric", query.Quote(name))
	case record.Kind == store.Dimension:
		return q.blame.errorf("%[1]s is a dimension; give it a value, as in %[1]s = …, or write has(%[1]s)", query.Quote(name))
	default:
		q.records = []*store.Record{record}
		return nil
	}
}

func (c *Compiler) bindFamily(ctx context.Context, q *Query, family query.Family) error {
	names, err := c.Family(ctx, family.Prefix)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return c.unknownFamily(ctx, q.blame, family)
	}
	q.records = slices.DeleteFunc(names, c.ended)
	return nil
}

// ended reports, with a note, that a tag counts as empty. To an application that asks
// about one user, a coupon whose lifetime is over is no lost data.
func (c *Compiler) ended(record *store.Record) bool {
	ended := c.OneUser && record.Undated.Expired(c.now.Unix())
	if ended {
		c.Remark(message.New("The lifetime of %s is over, so it is empty.", query.Quote(record.Name)))
	}
	return ended
}

// Family returns the events and tags whose names begin with a prefix, sorted.
func (c *Compiler) Family(ctx context.Context, prefix string) ([]*store.Record, error) {
	kinds, err := c.View.Family(ctx, prefix)
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(kinds)), func(name string) bool {
		return name == store.All || kinds[name] != store.Event && kinds[name] != store.Tag
	})
	if err := c.lookup(ctx, names); err != nil {
		return nil, err
	}
	slices.Sort(names)
	var records []*store.Record
	for _, name := range names {
		if c.records[name] != nil {
			records = append(records, c.records[name])
		}
	}
	return records, nil
}

func (c *Compiler) bindPeriod(p query.Period, at blame) (*Frame, error) {
	if p.Text == query.Ever {
		return nil, nil
	}
	if hour, ok := period.ParseHour(p.Text); ok {
		return new(Hour(hour)), nil
	}
	days, err := period.Parse(p.Text, c.Anchor)
	if err != nil {
		return nil, at.at(p.Position()).errorf("%w", err)
	}
	return new(Days(days)), nil
}

// Know spares the question a second reading of records.
func (c *Compiler) Know(records []*store.Record) {
	for _, record := range records {
		c.records[record.Name] = record
	}
}
