// Package compile gives queries their meaning. It binds their names to the
// catalog, turns a query over a period into a set in an engine plan, and, once the
// plan has run, says how far each set can be trusted.
package compile

import (
	"context"
	"maps"
	"sync"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// The limits on one question. They bound its work and its memory in each segment.
// They are checked while its plan is built, so a plan past them reads no bitmap.
const (
	MaxSets   = 150_000 // stored sets read
	MaxInputs = 4_000   // unions of them that are in memory at once
	MaxSteps  = 400_000 // operations on sets
	MaxDays   = 3_700   // days that a function goes through one by one
)

// Compiler builds the plan of one question. The methods that build keep their
// first failure for Err, and return empty sets from then on.
type Compiler struct {
	// View is the names that the question sees.
	View *source.View

	sets     *store.Store
	settings store.Settings
	now      time.Time
	today    period.Day
	records  map[string]*store.Record

	// everyone returns the record of all, which takes in attached keys, when it is first needed.
	everyone func() (*store.Record, error)

	// OneUser says that the plan is for Probe, which holds no bitmaps. Applications ask
	// such questions before their first write, so an unknown name or value is then an
	// empty set, with a note.
	OneUser bool
	// NoIDs refuses ranges of ids and samples, except in saved audiences.
	NoIDs bool
	// Anchor is the day from which relative periods count: today, unless it is set.
	Anchor period.Day

	audiences map[*store.Record]*Query
	values    map[eventDays]listedValues
	opening   []string // the audiences being bound, outermost first

	plan    *engine.Plan
	visits  int
	err     error
	remarks []message.Message
	// origins has each event whose history the question looks back over.
	origins map[string]origin
	// ownPeriods has the days of each period in a query that applies to some event.
	ownPeriods map[period.Range]bool
	// judgedPast says that some judged set rests on an event before today.
	judgedPast bool
	// troubles holds the days of what was judged not to be complete.
	troubles map[trouble][]period.Range
}

// New begins a question at an instant.
func New(ctx context.Context, sets *store.Store, keys *source.Source, now time.Time, oneUser bool) (*Compiler, error) {
	settings, err := sets.Settings(ctx)
	if err != nil {
		return nil, err
	}
	now = now.In(settings.Zone)
	view := keys.View(settings.Attached, now)
	view.OneUser = oneUser
	c := &Compiler{
		sets: sets, values: map[eventDays]listedValues{},
		View: view, Anchor: period.DayOf(now), OneUser: oneUser, settings: settings, now: now, today: period.DayOf(now),
		records: map[string]*store.Record{}, plan: engine.NewPlan(view), origins: map[string]origin{},
		audiences: map[*store.Record]*Query{}, troubles: map[trouble][]period.Range{}, ownPeriods: map[period.Range]bool{},
	}
	c.everyone = sync.OnceValues(func() (*store.Record, error) { return view.Everyone(ctx, c.records[store.All]) })
	return c, nil
}

// Settings is the store's.
func (c *Compiler) Settings() store.Settings { return c.settings }

// Today is the day in the store's zone.
func (c *Compiler) Today() period.Day { return c.today }

// Plan is the plan so far.
func (c *Compiler) Plan() *engine.Plan { return c.plan }

// NextPlan goes on with an empty plan, once the last has been run and judged. It lets go of the
// names that were read, and keeps only the notes, so a question in many plans takes the memory of one.
func (c *Compiler) NextPlan() {
	c.plan, c.visits = engine.NewPlan(c.View), 0
	maps.DeleteFunc(c.records, func(name string, _ *store.Record) bool { return name != store.All })
	clear(c.audiences)
}

// Err is the first failure: a query that makes no sense in its period, or a limit.
func (c *Compiler) Err() error {
	c.step()
	return c.err
}

func (c *Compiler) fail(err error) Set {
	if c.err == nil {
		c.err = err
	}
	return Set{}
}

// step accounts for a piece of work, and reports whether to go on.
func (c *Compiler) step() bool {
	c.visits++
	switch size := c.plan.Size(); {
	case c.err != nil:
	case size.Sets > MaxSets:
		c.fail(errTooLarge("the question reads more than %d bitmaps", MaxSets))
	case size.Inputs > MaxInputs && !c.OneUser:
		c.fail(errTooLarge("the question holds more than %d sets at once", MaxInputs))
	case size.Steps > MaxSteps || c.visits > 2*MaxSteps:
		c.fail(errTooLarge("the question takes more than %d steps", MaxSteps))
	}
	return c.err == nil
}

func errTooLarge(format string, args ...any) error {
	return fault.New(fault.OverLimit, "%s; narrow it to a shorter range, a longer unit or fewer names", message.New(format, args...))
}

// Set is a set of users in the plan, with the data that it rests on. The zero Set
// is empty and rests on nothing.
type Set struct {
	Node  engine.Node
	basis *basis
}

// And is the users in both sets.
func (c *Compiler) And(a, b Set) Set { return c.apply(c.plan.And, a, b) }

// Or is the users in either set.
func (c *Compiler) Or(a, b Set) Set { return c.apply(c.plan.Or, a, b) }

// AndNot is the users of a who are not in b.
func (c *Compiler) AndNot(a, b Set) Set { return c.apply(c.plan.AndNot, a, b) }

func (c *Compiler) xor(a, b Set) Set { return c.apply(c.plan.Xor, a, b) }

func (c *Compiler) apply(operation func(a, b engine.Node) engine.Node, a, b Set) Set {
	if !c.step() {
		return Set{}
	}
	return Set{operation(a.Node, b.Node), both(a.basis, b.basis)}
}

// All is every user ever written.
func (c *Compiler) All() Set {
	all, err := c.everyone()
	if err != nil || all == nil {
		return c.fail(err)
	}
	return c.tag(all)
}

// Frame is the period at hand: some days, or one hour.
type Frame struct {
	days   period.Range
	hourly bool
	clock  int
	sight  sight
	// sliding says that the question has many frames of this length, each a day after the last.
	sliding bool
}

// Days is the frame of a range of days.
func Days(days period.Range) Frame { return Frame{days: days} }

// Sliding is Days for a window that moves a day at a time.
func Sliding(days period.Range) Frame { return Frame{days: days, sliding: true} }

// Hour is the frame of one hour.
func Hour(hour period.Hour) Frame {
	return Frame{days: period.Daily.Of(hour.Day), hourly: true, clock: hour.Clock}
}

// over is other days, seen the same way.
func (f Frame) over(from, to period.Day) Frame {
	return Frame{days: period.Range{From: from, To: to}, sight: f.sight}
}

func (f Frame) hour() period.Hour { return period.Hour{Day: f.days.From, Clock: f.clock} }

// String is the frame as it stands in square brackets.
func (f Frame) String() string {
	if f.hourly {
		return f.hour().String()
	}
	return f.days.String()
}

// Words is the frame within a sentence.
func (f Frame) Words() message.Message {
	if f.hourly {
		return f.hour().Words()
	}
	return f.days.Words()
}
