package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Calls reads the messages of SDKs into arrivals, with ids, times and amounts read as those of a file are. Of their fields it keeps
// only the declared ones. It is not safe for concurrent use.
type Calls struct {
	// Live says that the messages have only just been sent, so that a sender's wrong clock can be told and corrected.
	Live bool
	// Scope keeps the tickets of these messages apart from those of other senders.
	Scope string

	service  *service.Service
	times    times
	declared declarations
	omitted  omissions
	tickets  tickets
	// now is when Read began, and known whether the store has each id that a call is unsure of.
	now   time.Time
	known map[string]bool
	skew  skew
	// expected is known for the calls that a stream has said are coming.
	expected map[string]bool
}

// NewCalls returns a reader for the store of a service.
func NewCalls(ctx context.Context, svc *service.Service) (*Calls, error) {
	now, err := svc.Now(ctx)
	if err != nil {
		return nil, err
	}
	// No later message can show the order of a date like 03/04/26.
	order := &columnOrder{possible: ymd, typed: true}
	return &Calls{service: svc, times: times{zone: now.Location(), order: order, days: map[string]period.Day{}}}, nil
}

// Read appends an arrival for each good call, in their order, and refuses each of the others by its index. An error is the store's.
func (c *Calls) Read(ctx context.Context, arrivals []write.Arrival, calls []sdk.Call) ([]write.Arrival, []write.Refusal, error) {
	if err := c.declared.fetch(ctx, c.service.Home().Store, calls); err != nil {
		return arrivals, nil, err
	}
	if err := c.askAboutUnsure(ctx, calls); err != nil {
		return arrivals, nil, err
	}
	c.now, c.skew = c.service.Home().Now().In(c.times.zone), skew{}
	clear(c.tickets.twins)
	var refused []write.Refusal
	for i := range calls {
		if arrival, err := c.read(&calls[i]); err != nil {
			refused = append(refused, write.Refusal{Index: i, Cause: fault.New(fault.InvalidInput, "%w", err)})
		} else {
			arrivals = append(arrivals, arrival)
		}
	}
	return arrivals, refused, nil
}

func (c *Calls) read(call *sdk.Call) (a write.Arrival, err error) {
	if call.Flaw != nil {
		return a, call.Flaw
	}
	if err := c.readIDs(call, &a); err != nil {
		return a, err
	}
	switch call.Kind {
	case sdk.Link:
		return a, nil
	case sdk.Track:
		err = c.readEvent(call, &a)
	default:
		a.Values, err = c.readTraits(call)
	}
	return a, err
}

func (c *Calls) readEvent(call *sdk.Call, a *write.Arrival) error {
	event := c.declared.names[call.Event]
	if err := input.CheckName(store.Event, event.name); err != nil {
		return err
	}
	when, err := c.readTime(call)
	if err != nil {
		return err
	}
	if c.Live && when.day < unsetClock {
		return message.Errorf("%s is the time of a clock that was never set", when.day)
	}
	a.Event, a.At, a.Timed = event.name, when.hour(), when.timed
	a.Ticket.ID = c.tickets.of(call, c.Scope, when.timed)
	return c.readFields(call, event, a)
}

func (c *Calls) readIDs(call *sdk.Call, a *write.Arrival) error {
	user, err := readCallID(call.User)
	if err != nil {
		return err
	}
	anonymous, err := readCallID(call.Anonymous)
	if err != nil {
		return err
	}
	switch {
	case user == "" && anonymous == "":
		return fault.Invalid("user", "the message has neither a user id nor an anonymous id")
	case call.Unsure && c.known[anonymous]:
		if a.User = strings.Clone(anonymous); c.known[service.AnonymousPrefix+anonymous] {
			a.Alias, a.UnderAlias = service.AnonymousPrefix+anonymous, true
		}
	case user == "":
		a.User = service.AnonymousPrefix + anonymous
	case anonymous == "":
		a.User = strings.Clone(user)
	default:
		a.User, a.Alias = strings.Clone(user), service.AnonymousPrefix+anonymous
	}
	return input.CheckID(a.User)
}

// readCallID gives nothing for what a program prints in place of a missing id, which would make one user of many.
func readCallID(sent string) (string, error) {
	if sent = trim(sent); sent == "" || isNullWord(sent) {
		return "", nil
	}
	return readID(sent)
}

// askAboutUnsure finds which ids are of users that the store has. Sensors Analytics, too, takes only the others as anonymous.
func (c *Calls) askAboutUnsure(ctx context.Context, calls []sdk.Call) error {
	var ids []string
	for i := range calls {
		if !calls[i].Unsure {
			continue
		}
		if id, _ := readCallID(calls[i].Anonymous); input.CheckID(id) == nil {
			ids = append(ids, strings.Clone(id), service.AnonymousPrefix+id)
		}
	}
	unexpected := func(id string) bool {
		_, has := c.expected[id]
		return !has
	}
	if c.known = c.expected; !slices.ContainsFunc(ids, unexpected) {
		return nil
	}
	known, err := c.service.Arrivals().Known(ctx, ids)
	c.known = make(map[string]bool, len(known))
	for i := range known {
		c.known[ids[i]] = known[i]
	}
	return err
}

// senderOf is the id by which a message names its user, whatever that has been linked to since.
func senderOf(call *sdk.Call) string { return cmp.Or(call.User, call.Anonymous) }
