package compile

import (
	"context"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Measure is times() or sum(), with its names bound to the catalog.
type Measure struct {
	Expr query.Measure
	// Doers is the users who had any of the occurrences.
	Doers *Query

	// frames lets the many cells of a split share their days, and the verdict on them.
	frames map[Frame]measuredDays
}

type measuredDays struct {
	engine.Occurrences
	basis *basis
}

// BindMeasure looks up the names and values of a measure.
func (c *Compiler) BindMeasure(ctx context.Context, field string, expr query.Measure) (*Measure, error) {
	doers, err := c.Bind(ctx, field, expr.X)
	if err != nil {
		return nil, err
	}
	m := &Measure{Expr: expr, Doers: doers}
	return m, c.checkMeasure(m, blame{field: field}.at(expr.Position()))
}

// DoersBesideTotals is Doers for a question that adds up the same days. It finds them in the totals where it can, so that
// the event's sets need no room in the cache.
func (m *Measure) DoersBesideTotals() *Query {
	_, named := m.Doers.form.(query.Name)
	m.Doers.besideTotals = named && len(m.Doers.records) == 1
	return m.Doers
}

// hasAllRows reports whether the totals of some days have all the users of their sets.
func hasAllRows(event *store.Record, days period.Range) bool {
	rows := event.Bits(store.Keeps{})
	return event.Attached == nil && !slices.ContainsFunc(event.Within(days), func(day store.Day) bool { return !day.Coverage.Every.Has(rows) })
}

// checkMeasure refuses a measure of anything but an event that keeps it.
func (c *Compiler) checkMeasure(m *Measure, at blame) error {
	of := m.Doers
	if _, ok := of.Expr.(query.During); ok {
		of = of.parts[0]
	}
	_, named := of.form.(query.Name)
	_, filtered := of.form.(query.Filtered)
	if c.OneUser && (named || filtered) && len(of.records) == 0 {
		return nil
	}
	if !named && !filtered || len(of.events) != 1 {
		return at.errorf("%s adds up the occurrences of one event, and %s is not an event", m.Expr, of.Expr)
	}
	event := of.events[0]
	switch name, amounts := query.Quote(event.Name), event.Keeps.Amounts; {
	case m.Expr.Amount == "" && (event.Keeps.Times || hasKept(event, store.Keeps{Times: true})), slices.Contains(amounts, m.Expr.Amount):
		return nil
	case m.Expr.Amount == "":
		return c.unkept(at, "%[1]s does not count times; switch that on in its settings, or import it with --times. For days, write days(%[1]s)", name)
	case len(amounts) == 0:
		return c.unkept(at, "%s has no amounts; record or import it with one", name)
	default:
		return c.unkept(at, "%s has no amount %s; %s", name, query.Quote(m.Expr.Amount), suggest(m.Expr.Amount, amounts, query.Quote))
	}
}

func hasKept(event *store.Record, some store.Keeps) bool {
	bits := event.Bits(some)
	return slices.ContainsFunc(event.Days, func(day store.Day) bool { return day.Coverage.Some.Has(bits) })
}

// unkept is the error for what an event does not keep. An application may ask about one user before the first write with it.
func (c *Compiler) unkept(at blame, format string, args ...any) error {
	if c.OneUser {
		return nil
	}
	return at.errorf(format, args...)
}

// keeps is what an event must keep for the measure, beside the properties of its filter.
func (m *Measure) keeps() store.Keeps {
	if m.Expr.Amount == "" {
		return store.Keeps{Times: true}
	}
	return store.Keeps{Amounts: []string{m.Expr.Amount}}
}

// needs is what a set must have of the totals of its event.
type needs struct {
	store.Keeps
	// subject is the query that needs it, as notes name it.
	subject string
}

// kept reports whether the event has any place for it, as it may not in a question about one user.
func (n *needs) kept(event *store.Record) bool {
	all := event.Keeps.With(n.Keeps)
	return len(all.Amounts) == len(event.Keeps.Amounts) && len(all.Properties) == len(event.Keeps.Properties)
}

// causeIn is why a day's totals are not all that is needed.
func (n *needs) causeIn(event *store.Record, day store.Day) cause {
	switch bits := event.Bits(n.Keeps); {
	case !day.Has(store.Written) && day.Standing == store.Vacant:
		return none
	case !day.Coverage.Some.Has(bits) || !n.kept(event):
		return unkept
	case !day.Coverage.Every.Has(bits) || day.Standing.Read() && day.Standing != store.Vacant:
		return partlyKept
	}
	return none
}

// occurrences lists the totals that hold an event's occurrences in a frame, with what those rest on. of is the event,
// perhaps filtered, and whole is the query that asks.
func (c *Compiler) occurrences(of *Query, whole query.Expr, column store.Keeps, frame Frame) (engine.Occurrences, *basis) {
	if frame.hourly {
		c.fail(of.blame.errorf("%s is kept by the day, so it has no meaning for one hour; give it a period of its own, or ask by the day", whole))
	}
	if !c.step() || len(of.records) == 0 {
		return engine.Occurrences{}, nil
	}
	o, n := engine.Occurrences{Record: of.records[0]}, &needs{Keeps: column, subject: whole.String()}
	if of.filter != nil {
		o.Accepts, o.Filter, n.Properties = of.filter.accepts, of.filter.text, of.filter.properties
	}
	for _, day := range o.Record.Within(frame.days) {
		if day.Has(store.Written) && !day.Expired(c.now.Unix()) && n.causeIn(o.Record, day) != unkept {
			o.Totals = append(o.Totals, o.Record.SetOf(day).Totals())
		}
	}
	return o, &basis{record: o.Record, frame: frame, needs: n}
}

// measured is occurrences for a measure, whose own period takes the place of the frame.
func (c *Compiler) measured(m *Measure, frame Frame) (engine.Occurrences, *basis) {
	of, frame := c.Unfix(m.Doers, frame)
	days, known := m.frames[frame]
	if !known {
		if m.frames == nil {
			m.frames = map[Frame]measuredDays{}
		}
		days.Occurrences, days.basis = c.occurrences(of, query.Measure{X: of.Expr, Amount: m.Expr.Amount}, m.keeps(), frame)
		m.frames[frame] = days
	}
	if c.visits += len(days.Totals) / 16; !c.step() {
		return engine.Occurrences{}, nil
	}
	return days.Occurrences, days.basis
}

// Total is a sum in the plan.
type Total struct {
	Sum engine.Sum
	// Set and Own have no members. They are for Judge.Verdict: of the sum, and of its occurrences whoever had them.
	Set, Own Set
}

func nodeOf(within *Set) (engine.Node, *basis) {
	if within == nil {
		return engine.Everyone, nil
	}
	return within.Node, within.basis
}

// Total adds up a measure over a period, for the users of a set or, if that is nil, for everyone.
func (c *Compiler) Total(m *Measure, frame Frame, within *Set) Total {
	o, on := c.measured(m, frame)
	users, theirs := nodeOf(within)
	return Total{c.plan.Sum(o, m.Expr.Amount, users), Set{basis: both(on, theirs)}, Set{basis: on}}
}

// PerUser is Total for each user who had an occurrence: see engine.Plan.Observe. The Set is for Judge.Verdict.
func (c *Compiler) PerUser(m *Measure, frame Frame, within *Set, visit func([]amount.Amount)) Set {
	o, on := c.measured(m, frame)
	users, theirs := nodeOf(within)
	c.plan.Observe(o, m.Expr.Amount, users, visit)
	return Set{basis: both(on, theirs)}
}

// threshold is the users whose total passes a test. Those who did nothing did it 0 times, but have no sum.
func (c *Compiler) threshold(q *Query, e query.Threshold, frame Frame) Set {
	o, on := c.measured(&Measure{Expr: e.Measure, Doers: q.parts[0]}, frame)
	holds := func(order int) bool { return query.Test{Comparison: e.Comparison}.Holds(order) }
	test, column := ledger.Test{Than: e.N, Below: holds(-1), Equal: holds(0), Above: holds(1)}, e.Measure.Amount
	if e.Measure.Amount != "" || !holds(amount.Amount{}.Compare(e.N)) {
		return Set{c.plan.Passing(o, column, test), on}
	}
	test.Below, test.Equal, test.Above = !test.Below, !test.Equal, !test.Above
	return c.AndNot(c.All(), Set{c.plan.Passing(o, column, test), on})
}

// Record returns that of a name, or nil if there is none.
func (c *Compiler) Record(ctx context.Context, name string) (*store.Record, error) {
	err := c.lookup(ctx, []string{name})
	return c.records[name], err
}
