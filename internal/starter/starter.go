// Package starter plans the dashboard that Rollcall offers once a store has data: which events stand for being active,
// for joining and for paying, which days to show, and the reports that these support.
package starter

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Plan is what the dashboard is made from.
type Plan struct {
	// active has no name if people do nothing but sign up, and signUp and paying have none if the store lacks them.
	active, signUp, paying event
	// amount is that of paying, and by is a dimension, or a property in braces. Each may be empty.
	amount, by string
	// unpaid matches the occurrences of paying that brought no money, by their status. It may have no values.
	unpaid query.Match
}

// event is one with the days that its reports show.
type event struct {
	// query is the name, with a filter if some occurrences are left out.
	name, query string
	first, last period.Day
	// ended says that its data has stopped. Its reports then stay on its last day, and otherwise they follow yesterday.
	ended bool
	// begunToday says that it has no finished day yet, and imported that its next days must come from a file.
	begunToday, imported bool
}

func eventOf(n service.Name) event {
	return event{name: n.Name, query: query.Quote(n.Name), first: *n.First, last: *n.Last}
}

// quietDays is the longest silence of an event that is taken for a lull.
const quietDays = 6

// Propose looks at what a store holds. It writes nothing, and returns nil while no event has a day.
func Propose(ctx context.Context, svc *service.Service) (*Plan, error) {
	list, err := svc.Pages().Shortlist(ctx, nil, likely.Events, func(period.Range) bool { return true })
	if err != nil {
		return nil, err
	}
	events := slices.DeleteFunc(slices.Clone(list.Names), func(n service.Name) bool { return n.Kind != service.EventKind || n.Days == 0 })
	if len(events) == 0 {
		return nil, nil
	}
	p := new(Plan)
	p.choose(events)
	now, err := svc.Now(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range []*event{&p.active, &p.signUp, &p.paying} {
		if !e.exists() {
			continue
		}
		if err := e.findDays(ctx, svc, period.DayOf(now)); err != nil {
			return nil, err
		}
	}
	if p.active.exists() && p.signUp.lastDay() != p.active.lastDay() {
		p.signUp = event{} // its users could not be followed
	}
	p.leaveOutUnpaid(list.PropertyValues[p.paying.name])
	p.by = bestSplit(list.Names, list.PropertyValues[p.splitEvent().name])
	return p, nil
}

// choose gives the events their parts. One that stopped well before the others cannot stand for being active.
func (p *Plan) choose(events []service.Name) {
	newest := *slices.MaxFunc(events, func(a, b service.Name) int { return cmp.Compare(*a.Last, *b.Last) }).Last
	stopped := func(n service.Name) bool { return *n.Last < newest-quietDays }
	live := slices.DeleteFunc(slices.Clone(events), stopped)
	name, amount, _ := likely.MainTotal(live)
	if likely.Revenue(name.Name, []string{amount}) < 0 {
		name, amount, _ = likely.MainTotal(events)
	}
	if amount != "" {
		p.paying, p.amount = eventOf(name), amount
	} else if name, ok := likely.Event(live, likely.Purchase); ok {
		p.paying = eventOf(name)
	}
	events = live
	if name, ok := likely.Event(events, likely.SignUp); ok {
		p.signUp = eventOf(name)
	}
	if events = slices.DeleteFunc(events, func(n service.Name) bool { return n.Name == p.signUp.name }); len(events) > 0 {
		p.active = eventOf(likely.MainEvent(events))
	}
}

// leaveOutUnpaid narrows paying to the orders that brought money, if one of its properties tells them apart.
func (p *Plan) leaveOutUnpaid(properties map[string][]string) {
	names := slices.Sorted(maps.Keys(properties))
	at := slices.IndexFunc(names, likely.Status.MatchString)
	if at < 0 || !p.pays() {
		return
	}
	p.unpaid.Dimension = names[at]
	for _, value := range properties[names[at]] {
		if likely.Unpaid.MatchString(value) {
			p.unpaid.Values = append(p.unpaid.Values, query.Value{Text: value})
		}
	}
	if p.paying.query = p.paid().String(); p.active.name == p.paying.name {
		p.active = p.paying
	}
}

// paid is the occurrences of paying that count.
func (p *Plan) paid() query.Expr {
	if len(p.unpaid.Values) == 0 {
		return query.Name{Name: p.paying.name}
	}
	return query.Filtered{Event: p.paying.name, Condition: query.Not{X: p.unpaid}}
}

// findDays tells a lull from an end. A day without users is a zero for an event that is recorded, and not yet known
// for one that was imported.
func (e *event) findDays(ctx context.Context, svc *service.Service, today period.Day) error {
	e.begunToday, e.ended = e.first >= today, e.last < today-1-quietDays
	if e.ended || e.last >= today {
		return nil
	}
	count, err := svc.Count(ctx, service.CountRequest{Query: e.query})
	if err != nil {
		return err
	}
	e.imported = count.State == service.Future
	e.ended = e.imported && e.last < today-1
	return nil
}

func (e event) exists() bool { return e.name != "" }

func (e event) lastDay() string {
	if e.ended {
		return e.last.String()
	}
	return "yesterday"
}

// day is the range of its last finished day.
func (e event) day() service.Scope { return service.Scope{From: e.lastDay(), To: e.lastDay()} }

// days is the range of so many days up to that, or up to today if there is nothing else to show yet.
func (e event) days(n period.Day) service.Scope {
	switch {
	case e.ended:
		return service.Scope{From: max(e.first, e.last-n+1).String(), To: e.lastDay()}
	case e.begunToday:
		return service.Scope{From: fmt.Sprintf("today-%dd", n)}
	}
	return service.Scope{From: fmt.Sprintf("today-%dd", n), To: e.lastDay()}
}

// splitEvent is the one whose amount or users are split.
func (p *Plan) splitEvent() event {
	if p.amount != "" {
		return p.paying
	}
	return p.users()
}

// usualSplit matches what teams most often split by.
var usualSplit = regexp.MustCompile(`(?i)platform|channel|^\$?os$|平台|渠道`)

// bestSplit picks among an event's properties and then the dimensions, of those that have several values.
func bestSplit(names []service.Name, properties map[string][]string) string {
	var splits []string
	for property, values := range properties {
		if len(values) > 1 && !likely.Status.MatchString(property) {
			splits = append(splits, query.PrintProperty(property))
		}
	}
	slices.Sort(splits)
	for _, name := range names {
		if name.Kind == service.DimensionKind && name.Values > 1 {
			splits = append(splits, name.Name)
		}
	}
	if len(splits) == 0 {
		return ""
	}
	return splits[max(0, slices.IndexFunc(splits, func(by string) bool { return usualSplit.MatchString(bare(by)) }))]
}

// bare is a dimension's name, or a property's without its braces.
func bare(by string) string { return strings.Trim(by, `{"}`) }

// idPrefix begins the id of every starter dashboard, and fixedPrefix that of one whose dates do not move. A random id has no hyphen.
const (
	idPrefix    = "starter-"
	fixedPrefix = idPrefix + "fixed-"
)

// ID is the dashboard's. It stays the same until the store supports other reports, so a plan is saved only once.
func (p *Plan) ID() string {
	parts := []string{p.amount, p.by}
	for _, e := range []event{p.active, p.signUp, p.paying} {
		parts = append(parts, e.query, e.lastDay())
	}
	prefix := idPrefix
	if p.fixed() {
		prefix = fixedPrefix
	}
	return fmt.Sprintf("%s%.6x", prefix, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// Made reports whether the id of a dashboard is that of a plan.
func Made(id string) bool { return strings.HasPrefix(id, idPrefix) }

// Fixed reports whether it is that of a plan whose data had stopped, so that it shows the same days for good.
func Fixed(id string) bool { return strings.HasPrefix(id, fixedPrefix) }

func (p *Plan) fixed() bool { return p.users().ended && (p.paying.ended || !p.paying.exists()) }

// pays says that the users of paying are buyers. Its amount may also be something else, such as minutes.
func (p *Plan) pays() bool { return p.HasRevenue() || likely.Purchase.MatchString(p.paying.name) }

// HasRevenue reports whether the dashboard adds up an amount that reads as revenue.
func (p *Plan) HasRevenue() bool { return likely.Revenue(p.paying.name, []string{p.amount}) >= 0 }
