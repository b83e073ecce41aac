package analysis

import (
	"context"
	"maps"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// UserRequest asks for all that is known of one user.
type UserRequest struct {
	ID   string `form:"id,omitempty" arg:"" name:"id" help:"The user's id."`
	From string `form:"from,omitempty" placeholder:"PERIOD" help:"First day. Default: all history."`
	To   string `form:"to,omitempty" placeholder:"PERIOD" help:"Last day. Default: today."`

	Containing string `form:"containing,omitempty" placeholder:"TEXT" help:"Look only at the names that contain this text, in any letter case."`
	Most       string `form:"most,omitempty" placeholder:"N" help:"Look at no more names than this, long ones and those of large families last. Default: all."`
}

// UserResult has the events that a user did in the range, and their tags and values.
type UserResult struct {
	ID         string            `json:"id"`
	Events     []UserEvent       `json:"events"`
	Tags       []string          `json:"tags"`
	Dimensions map[string]string `json:"dimensions"`
	// FirstSeen and LastSeen span the user's events in all the history that is kept, whatever the range. They are nil if there are none.
	FirstSeen *period.Day `json:"first_seen"`
	LastSeen  *period.Day `json:"last_seen"`
	// Skipped counts the names that the request's Most left out.
	Skipped int `json:"skipped,omitempty"`
	Outcome
}

// UserEvent is a user's calendar of one event.
type UserEvent struct {
	Name string `json:"name"`
	Calendar
	// Through is the last imported day of an event that was only ever imported. Later days are not known yet.
	Through *period.Day `json:"through,omitempty"`
	// Times is set for an event that counts them, and Sums has an entry for each of its amounts. Both are over the range.
	Times *UserTotal  `json:"times,omitempty"`
	Sums  []UserTotal `json:"sums,omitempty"`
}

// UserTotal is how often a user did an event, or what one of its amounts adds up to.
type UserTotal struct {
	// Amount is empty for times.
	Amount string `json:"amount,omitempty"`
	Value  Value  `json:"value"`
	State  State  `json:"state"`
}

func (r UserRequest) value() Request { return r }

// User looks one user up, by the id as TypedID takes it. An id that was never written is an error of code fault.NotFound.
func (s *Service) User(ctx context.Context, request UserRequest) (*UserResult, error) {
	id, err := s.TypedID(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	q, err := s.beginFor(ctx, "id", id, Scope{From: request.From, To: request.To}, allHistory)
	if err != nil {
		return nil, err
	}
	q.endByToday()
	names, skipped, err := q.chooseNames(ctx, request)
	if err != nil {
		return nil, err
	}
	everyone, err := q.Bind(ctx, "id", query.All{})
	if err != nil {
		return nil, err
	}
	p := &profile{Question: q, now: s.Now().Unix(), result: &UserResult{ID: id, Skipped: skipped, Events: []UserEvent{}, Tags: []string{}, Dimensions: map[string]string{}}}
	q.ask(&p.known, q.Over(everyone, compile.Frame{}))
	for some := range slices.Chunk(names, recordsPerLookup) {
		if err := p.addNames(ctx, some); err != nil {
			return nil, err
		}
	}
	if err := p.flush(ctx); err != nil {
		return nil, err
	}
	q.startAt(p.firsts)
	p.result.Outcome = q.Outcome(p.state, q.Notes())
	return p.result, nil
}

// maxProfilePlan is how many sets and values of dimensions one plan about a user may hold before it is run.
const maxProfilePlan = 10_000

// profile is a question about one user in every name. A store may have more sets than
// one plan can read, so it answers some names at a time.
type profile struct {
	*Question
	result *UserResult
	now    int64
	// known is whether the user is in all. The first plan asks that.
	known  Number
	state  State
	firsts []period.Day

	// finishes and values belong to the plan at hand.
	finishes []func()
	values   int
}

func (p *profile) addNames(ctx context.Context, names []string) error {
	records, err := p.View.Describe(ctx, names...)
	if err != nil {
		return err
	}
	leads, err := p.service.Store.Leads(ctx, records, p.user)
	for i := 0; i < len(records) && err == nil; i++ {
		err = p.add(ctx, records[i], leads[i])
	}
	return err
}

func (p *profile) add(ctx context.Context, record *store.Record, lead store.Lead) error {
	segment, _ := p.user.Split()
	if !record.HasSegment(segment) && record.LostAt == 0 && record.Attached == nil || record.Undated.Expired(p.now) {
		return nil
	}
	if first, kept := record.FirstKept(p.now); kept {
		p.firsts = append(p.firsts, first)
	}
	if lead.Known {
		var spared bool
		if lead.Days, spared = p.DaysToAsk(record, lead); spared {
			p.state = p.state.with(Complete)
		}
		if len(lead.Days) == 0 {
			return nil
		}
	}
	p.Know([]*store.Record{record})
	finish, err := p.askName(ctx, record, lead, p.result)
	if err != nil {
		return err
	}
	p.finishes, p.values = append(p.finishes, finish), p.values+record.Values
	// An expired day is asked for and reads no set, and a day of attached keys may read two.
	if max(p.Plan().Size().Sets, len(p.asked))+p.values < maxProfilePlan {
		return nil
	}
	return p.flush(ctx)
}

// flush answers the plan at hand, and begins the next.
func (p *profile) flush(ctx context.Context) error {
	answer, err := p.run(ctx)
	if err != nil {
		return err
	}
	p.state = p.state.with(p.fill(answer))
	if p.known.State == Complete && *p.known.Count == 0 {
		if p.Settings().Merging > 0 {
			return fault.InField("id", fault.New(fault.NotFound, "nothing is stored of a user with the id %q, unless under an anonymous id that is still to be merged", p.result.ID))
		}
		return fault.InField("id", fault.New(fault.NotFound, "nothing is stored of a user with the id %q", p.result.ID))
	}
	for _, finish := range p.finishes {
		finish()
	}
	p.asked, p.valued, p.finishes, p.values = nil, nil, nil, 0
	p.NextPlan()
	return nil
}

// askName asks about the user in one name, and only on the days of its lead if that is known. It returns what puts the answer into the result.
func (q *Question) askName(ctx context.Context, record *store.Record, lead store.Lead, result *UserResult) (func(), error) {
	switch record.Kind {
	case store.Event:
		of, err := q.Bind(ctx, "id", query.Name{Name: record.Name})
		if err != nil {
			return nil, err
		}
		if !lead.Known {
			lead.Days = q.KeptDays(of)
		}
		asked := q.askDays(of, lead.Days)
		addTotals, err := q.askTotals(ctx, record, lead.Days)
		if err != nil {
			return nil, err
		}
		return func() {
			for i, day := range asked.days {
				if OrZero(asked.found[i].Count) == 1 {
					result.seenOn(day)
				}
			}
			if calendar := asked.calendar(q.days, q.Today()); len(calendar.Days)+len(calendar.Missing) > 0 {
				event := UserEvent{Name: record.Name, Calendar: calendar, Through: record.Through}
				addTotals(&event)
				result.Events = append(result.Events, event)
			}
		}, nil
	case store.Dimension:
		dimension, err := q.Dimension(ctx, "id", record.Name)
		if err != nil {
			return nil, err
		}
		var bits [store.Slices]Number
		for bit, set := range q.Bits(dimension) {
			q.ask(&bits[bit], set)
		}
		return func() {
			var code store.Code
			for bit, found := range bits {
				code |= store.Code(OrZero(found.Count)) << bit
			}
			// With a slice lost, the code could spell another value.
			if value, ok := dimension.Value(code); ok && bits[0].State == Complete {
				result.Dimensions[record.Name] = value
			}
		}, nil
	default:
		var found Number
		q.ask(&found, q.Stored(record, compile.Frame{}))
		return func() {
			if OrZero(found.Count) == 1 {
				result.Tags = append(result.Tags, record.Name)
			}
		}, nil
	}
}

func (r *UserResult) seenOn(day period.Day) {
	if r.FirstSeen == nil || day < *r.FirstSeen {
		r.FirstSeen = &day
	}
	if r.LastSeen == nil || day > *r.LastSeen {
		r.LastSeen = &day
	}
}

// Table implements Result. An event's value is its days, with each run as first..last.
func (r *UserResult) Table() table.Table {
	t := table.Headed("name", "kind", "days", "streak", "longest", "value")
	for _, name := range slices.Sorted(maps.Keys(r.Dimensions)) {
		t.Add(table.Text(name), DimensionKind.cell(), table.Cell{}, table.Cell{}, table.Cell{}, table.Text(r.Dimensions[name]))
	}
	for _, name := range r.Tags {
		t.Add(table.Text(name), TagKind.cell(), table.Cell{}, table.Cell{}, table.Cell{}, yesOrNo(true))
	}
	for _, event := range r.Events {
		var runs []string
		for i, day := range event.Days {
			if i == 0 || day != event.Days[i-1]+1 {
				runs = append(runs, day.String())
			} else if i+1 == len(event.Days) || event.Days[i+1] != day+1 {
				runs[len(runs)-1] += ".." + day.String()
			}
		}
		t.Add(table.Text(event.Name), EventKind.cell(), table.Count(int64(len(event.Days))),
			table.Count(int64(event.Streak)), table.Count(int64(event.Longest)), table.Text(strings.Join(runs, " ")))
		event.addTotals(&t)
	}
	return t
}
