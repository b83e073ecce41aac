// Package starter plans the dashboard that Rollcall offers once a store has data: which events stand for being active,
// for joining and for paying, which days to show, and the reports that these support.
package starter

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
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
}

// event is one with the days that its reports show.
type event struct {
	name        string
	first, last period.Day
	// ended says that its data has stopped. Its reports then stay on its last day, and otherwise they follow yesterday.
	ended bool
	// begunToday says that it has no finished day yet, and imported that its next days must come from a file.
	begunToday, imported bool
}

func eventOf(n service.Name) event { return event{name: n.Name, first: *n.First, last: *n.Last} }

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
	p.by = bestSplit(list.Names, list.PropertyValues[p.splitEvent().name])
	return p, nil
}

// choose gives the events their parts. One that stopped well before the others cannot stand for being active.
func (p *Plan) choose(events []service.Name) {
	if name, amount, _ := likely.MainTotal(events); amount != "" {
		p.paying, p.amount = eventOf(name), amount
	}
	newest := *slices.MaxFunc(events, func(a, b service.Name) int { return cmp.Compare(*a.Last, *b.Last) }).Last
	events = slices.DeleteFunc(events, func(n service.Name) bool { return *n.Last < newest-quietDays })
	if name, ok := likely.Event(events, likely.SignUp); ok {
		p.signUp = eventOf(name)
	}
	if events = slices.DeleteFunc(events, func(n service.Name) bool { return n.Name == p.signUp.name }); len(events) > 0 {
		p.active = eventOf(likely.MainEvent(events))
	}
}

// findDays tells a lull from an end. A day without users is a zero for an event that is recorded, and not yet known
// for one that was imported.
func (e *event) findDays(ctx context.Context, svc *service.Service, today period.Day) error {
	e.begunToday, e.ended = e.first >= today, e.last < today-1-quietDays
	if e.ended || e.last >= today {
		return nil
	}
	count, err := svc.Count(ctx, service.CountRequest{Query: e.query()})
	if err != nil {
		return err
	}
	e.imported = count.State == service.Future
	e.ended = e.imported && e.last < today-1
	return nil
}

func (e event) exists() bool { return e.name != "" }

func (e event) query() string { return query.Quote(e.name) }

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
func (p *Plan) splitEvent() event { return cmp.Or(p.paying, p.active, p.signUp) }

// usualSplit matches what teams most often split by.
var usualSplit = regexp.MustCompile(`(?i)platform|channel|^\$?os$|平台|渠道`)

// bestSplit picks among an event's properties and then the dimensions, of those that have several values.
func bestSplit(names []service.Name, properties map[string][]string) string {
	var splits []string
	for property, values := range properties {
		if len(values) > 1 {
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

// idPrefix begins the id of every starter dashboard. A random id has no hyphen.
const idPrefix = "starter-"

// ID is the dashboard's. It stays the same until the store supports other reports, so a plan is saved only once.
func (p *Plan) ID() string {
	parts := []string{p.amount, p.by}
	for _, e := range []event{p.active, p.signUp, p.paying} {
		parts = append(parts, e.name, e.lastDay())
	}
	return fmt.Sprintf("%s%.6x", idPrefix, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// Made reports whether the id of a dashboard is that of a plan.
func Made(id string) bool { return strings.HasPrefix(id, idPrefix) }

// HasRevenue reports whether the dashboard adds up an amount that reads as revenue.
func (p *Plan) HasRevenue() bool { return likely.Revenue(p.paying.name, []string{p.amount}) >= 0 }
