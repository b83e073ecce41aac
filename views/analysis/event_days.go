package analysis

import (
	"strings"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
	"rollcall/service/query"
)

// eventDays spans the days of the events that a question's range applies to. Those with a period of their own are not among them.
type eventDays struct {
	names Names
	// events lists them, some perhaps twice.
	events Names
	// done is of the events that the users did, and all of the negated ones too. Each is nil if there are none.
	done, all *period.Range
	// opened holds the saved audiences that have been looked into.
	opened map[audienceUse]bool
}

type audienceUse struct {
	name    string
	negated bool
}

func eventDaysOf(names Names, texts ...string) eventDays {
	e := eventDays{names: names, opened: map[audienceUse]bool{}}
	for _, text := range texts {
		e.read(text, false)
	}
	return e
}

func (e *eventDays) read(text string, negated bool) {
	if x, err := query.Parse(text); err == nil { // the analysis reports a mistake
		e.walk(x, negated)
	}
}

func (e *eventDays) walk(x query.Expr, negated bool) {
	query.Walk(x, func(x query.Expr) bool {
		switch x := x.(type) {
		case query.During:
		case query.After:
			_, fixed := x.Start.(query.During)
			return !fixed
		case query.Not:
			e.walk(x.X, !negated)
		case query.Tally: // days(x) = 0 negates x
			e.walk(x.X, negated != x.Test.Holds(0))
		case query.Streak:
			e.walk(x.X, negated != x.Test.Holds(0))
		case query.Threshold: // times(x) = 0 negates x, but a sum is only of those who did it
			byZero := query.Test{Comparison: x.Comparison, N: x.N.Compare(amount.Amount{})}
			e.walk(x.Measure.X, negated != (x.Measure.Amount == "" && byZero.Holds(0)))
		case query.Filtered:
			e.walk(query.Name{Name: x.Event}, negated)
		case query.Name:
			name, _ := e.names.Find(x.Name)
			if use := (audienceUse{name.Name, negated}); name.Kind == service.AudienceKind && !e.opened[use] {
				e.opened[use] = true
				e.read(name.Query, negated)
			}
			e.add(name, negated)
		case query.Family:
			for _, name := range e.names {
				if strings.HasPrefix(name.Name, x.Prefix) {
					e.add(name, negated)
				}
			}
		default:
			return true
		}
		return false
	})
}

func (e *eventDays) add(event service.Name, negated bool) {
	if event.First == nil || event.Last == nil {
		return
	}
	e.events = append(e.events, event)
	widen := func(days *period.Range) *period.Range {
		if days == nil {
			return &period.Range{From: *event.First, To: *event.Last}
		}
		return &period.Range{From: min(days.From, *event.First), To: max(days.To, *event.Last)}
	}
	if e.all = widen(e.all); !negated {
		e.done = widen(e.done)
	}
}

// history spans the days of the events that a range would apply to in a query. It is nil if there are none.
func history(text string, names Names) *period.Range { return eventDaysOf(names, text).all }

// anyOf joins queries with or, and leaves out blank ones.
func anyOf(texts ...string) string {
	return strings.Join(withoutBlanks(append([]string(nil), texts...)), " or ")
}

// eventsIn lists the events that a query names, also through saved audiences and families.
func (q Question) eventsIn(text string) Names {
	return eventDaysOf(q.Names, text).events
}
