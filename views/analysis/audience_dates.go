package analysis

import (
	"cmp"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
)

// datedQuery is the filtered query with the date range written into it, since a saved audience has no range of its own.
// A range that nobody chose is not written, and the query then goes on following the question that uses it.
func (p *AudiencePage) datedQuery() query.Expr {
	chosen := p.Asked.Scope
	if p.Editing != "" {
		chosen = p.Typed // a range that the page chose must not slip into a definition
	}
	if chosen.From == "" && chosen.To == "" {
		return p.filteredQuery()
	}
	return dating{p.Names, p.rangeAsPeriod(), map[string]bool{}}.write(p.filteredQuery())
}

// rangeAsPeriod words the range as it was typed if it can, so that a relative range goes on moving with the calendar.
func (p *AudiencePage) rangeAsPeriod() query.Period {
	from, to := period.Shorten(p.Asked.From), period.Shorten(cmp.Or(p.Asked.To, "today"))
	text := to
	if from != "" && from != to {
		text = from + ".." + to
	}
	if typed, err := query.ParsePeriod(text); err == nil {
		if days, err := period.Parse(typed.Text, p.today()); err == nil && days == p.days() {
			return typed
		}
	}
	return query.Period{Text: p.days().String()}
}

// dating gives one period to the parts of a query that have none.
type dating struct {
	names  Names
	period query.Period
	// audiences remembers which saved audiences follow the range.
	audiences map[string]bool
}

// write puts the period on each condition by itself, where the menus can read it.
func (d dating) write(x query.Expr) query.Expr {
	if !d.followsRange(x) {
		return x
	}
	switch x := x.(type) {
	case query.Not:
		x.X = d.write(x.X)
		return x
	case query.Group:
		terms := make([]query.Expr, len(x.Terms))
		for i, term := range x.Terms {
			terms[i] = d.write(term)
		}
		x.Terms = terms
		return x
	case query.Tally:
		x.X = query.During{X: x.X, Period: d.period}
		return x
	case query.Streak:
		x.X = query.During{X: x.X, Period: d.period}
		return x
	case query.Threshold:
		x.Measure.X = query.During{X: x.Measure.X, Period: d.period}
		return x
	default:
		return query.During{X: x, Period: d.period}
	}
}

// followsRange reports whether a query may have an event with no period of its own, also inside a saved audience.
func (d dating) followsRange(x query.Expr) bool { return hasUndated(x, d.nameFollowsRange) }

// hasUndated reports whether a query has a family, an event with braces, or a name that passes a test, with no period of its own.
func hasUndated(x query.Expr, passes func(name string) bool) (found bool) {
	query.Walk(x, func(x query.Expr) bool {
		switch x := x.(type) {
		case query.During:
			return false
		case query.After:
			_, fixed := x.Start.(query.During)
			return !fixed
		case query.Family, query.Filtered:
			found = true
		case query.Name:
			found = found || passes(x.Name)
		}
		return true
	})
	return found
}

func (d dating) nameFollowsRange(text string) bool {
	name, _ := d.names.Find(text)
	if name.Kind != service.AudienceKind {
		return name.Kind != service.TagKind
	}
	if _, seen := d.audiences[text]; !seen {
		d.audiences[text] = true // ends a circle of definitions
		definition, _ := query.Parse(name.Query)
		d.audiences[text] = d.followsRange(definition)
	}
	return d.audiences[text]
}
