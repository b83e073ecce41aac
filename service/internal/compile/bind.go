package compile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Query is a query, or a part of one, whose names are bound to the catalog.
type Query struct {
	// Expr is the query as it was written.
	Expr query.Expr

	// form is Expr, or what the saved audience of that name stands for.
	form  query.Expr
	blame blame
	parts []*Query
	// records is the names that this very node reads.
	records []*store.Record
	codes   []store.Code
	// besideTotals says that the question reads the totals of this event anyway.
	besideTotals bool
	filter       *filter
	period       *Frame // of a During; nil for ever

	// events is every event in the query, and framing those of them that the period at hand applies to.
	events, framing []*store.Record
	// unions says that the query over a range is the union of the query over its days.
	unions bool
	// firsts says that the query is a first(), or has one among its terms.
	firsts bool
	// fixes says that some event in the query has a fixed period, and fixedAudience names a saved audience in it of which that is true.
	fixes         bool
	fixedAudience string

	sets   map[Frame]Set
	priors []prior
	// nesting is the most saved audiences that stand inside one another in it.
	nesting int
}

// blame is where a mistake in a query is reported.
type blame struct {
	field    string
	position int
	// audience is set inside a saved audience; position is then that of its name.
	audience string
}

func (b blame) at(position int) blame {
	if b.audience == "" {
		b.position = position
	}
	return b
}

func (b blame) errorf(format string, args ...any) error {
	err := fault.At(b.position, format, args...)
	if b.audience != "" {
		err = fault.At(b.position, "in the audience %s, %w", query.Quote(b.audience), err)
	}
	return fault.InField(b.field, err)
}

// HasEvent reports whether there is an event anywhere in the query.
func (q *Query) HasEvent() bool { return len(q.events) > 0 }

// Events lists every event in the query, and those that the period at hand applies to.
func (q *Query) Events() (events, framing []*store.Record) { return q.events, q.framing }

// Framed reports whether the query depends on the period at hand.
func (q *Query) Framed() bool { return len(q.framing) > 0 }

// Unwritten reports whether the query is a name that nothing has been written to.
func (q *Query) Unwritten() bool {
	_, named := q.form.(query.Name)
	return named && len(q.records) == 0
}

// Unions reports whether the query over a range is the union of the query over its days.
func (q *Query) Unions() bool { return q.unions }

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

// classify works out, from its parts, how a query depends on the period at hand.
func (c *Compiler) classify(q *Query) error {
	for _, record := range q.records {
		if record.Kind == store.Event {
			q.events = append(q.events, record)
		}
	}
	q.framing, q.unions = slices.Clone(q.events), true
	framed := 0
	for _, part := range q.parts {
		q.events, q.framing = append(q.events, part.events...), append(q.framing, part.framing...)
		q.unions, q.nesting = q.unions && part.unions, max(q.nesting, part.nesting)
		q.fixes, q.fixedAudience = q.fixes || part.fixes, cmp.Or(q.fixedAudience, part.fixedAudience)
		if part.Framed() {
			framed++
		}
	}
	q.events, q.framing = distinct(q.events), distinct(q.framing)
	switch e := q.form.(type) {
	case query.During:
		q.framing, q.fixes = nil, q.HasEvent()
	case query.Group:
		q.unions = q.unions && (e.Operator == query.Or || e.Operator == query.And && framed == 1)
		q.firsts = slices.ContainsFunc(q.parts, func(part *Query) bool { return part.firsts })
	case query.First:
		q.unions, q.firsts = e.Unit == period.Daily, true
	case query.Not, query.Tally, query.Streak, query.Threshold:
		q.unions = false
	case query.Funnel:
		q.unions = true
	case query.After:
		if q.unions = false; q.parts[0].isDuring() {
			q.framing = nil
		}
		if !q.parts[0].HasEvent() && !c.OneUser {
			return q.parts[0].blame.errorf("%s has no event in it, and tags and dimensions have no history", e.Start)
		}
	}
	q.unions = q.unions || !q.Framed()
	switch q.form.(type) {
	case query.First, query.Tally, query.Streak, query.Funnel:
		if !q.HasEvent() && !c.OneUser {
			return q.blame.errorf("%s has no event in it, and tags and dimensions have no history", q.Expr)
		}
	}
	return nil
}

func distinct(records []*store.Record) []*store.Record {
	slices.SortFunc(records, byName)
	return slices.Compact(records)
}

// Know spares the question a second reading of records.
func (c *Compiler) Know(records []*store.Record) {
	for _, record := range records {
		c.records[record.Name] = record
	}
}
