package analysis

import (
	"slices"

	"rollcall/service/internal/compile"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Headline sets a period against an earlier one.
type Headline struct {
	Unit period.Unit `json:"unit"`
	// Current is the period, or its first days.
	Current Point `json:"current"`
	// Previous is the whole earlier period.
	Previous Point `json:"previous"`
	// Comparable is as many days of the earlier period as Current has.
	Comparable Point `json:"comparable"`
	// Change is Current over Comparable, less 1. It is nil if the two are unlike, or Comparable is 0. Against a negative
	// value it is the difference over the size of that, so a rise is always above 0.
	Change *float64 `json:"change"`
	// Unlike says why the two cannot be compared, if they cannot.
	Unlike Unlike `json:"unlike,omitempty"`
}

// Unlike is a reason not to set one number against another.
type Unlike string

// The reasons.
const (
	UnlikeTimeless   Unlike = "timeless"    // the query is the same in every period
	UnlikeUnfinished Unlike = "unfinished"  // a day is not over
	UnlikeAfterData  Unlike = "after-data"  // a day is over, but not imported yet
	UnlikeIncomplete Unlike = "incomplete"  // some of the data has expired, is lost or is being imported
	UnlikeBeforeData Unlike = "before-data" // the earlier days begin before the data does
	UnlikeLengths    Unlike = "lengths"     // the earlier month is too short
)

// comparer decides which of a query's numbers can be set against each other.
type comparer struct {
	question *Question
	// logged is the days that can be compared.
	logged period.Range
	// framed is false for a query that is the same in every period.
	framed     bool
	looksAhead bool
}

func (q *Question) comparer(terms ...*compile.Query) comparer {
	if q.where != nil {
		terms = append(slices.Clip(terms), q.where)
	}
	return comparer{
		question: q, logged: q.Logged(terms...),
		framed:     slices.ContainsFunc(terms, (*compile.Query).Framed),
		looksAhead: slices.ContainsFunc(terms, (*compile.Query).LooksAhead),
	}
}

// final reports whether a point that has been answered has all its users. Where nothing is lost, one of finished
// days is partial only through a fixed period in its query, as in signin[last 30d], which bears on all days alike.
func (c comparer) final(p Point) bool {
	return p.State == Complete || p.State == Partial && p.Days.To <= c.logged.To && !c.question.lost && !c.looksAhead
}

// finishedParts cuts a period that has begun and not finished down to its finished days, and an earlier
// period down to as many. It reports false for any other period.
func (c comparer) finishedParts(days, earlier period.Range) (current, previous period.Range, cut bool) {
	if !c.framed || c.logged.To < days.From || c.logged.To >= days.To {
		return days, earlier, false
	}
	days.To = c.logged.To
	return days, firstDays(earlier, days.Len()), true
}

// likeParts is finishedParts for a range that is taken as one. It also cuts a range that is a leap day longer than the other.
func (c comparer) likeParts(days, earlier period.Range) (current, previous period.Range, cut bool) {
	if current, previous, cut = c.finishedParts(days, earlier); cut || !c.framed || sameLength(days, earlier) {
		return current, previous, cut
	}
	return firstDays(days, earlier.Len()), firstDays(earlier, days.Len()), true
}

// sameLength reports whether two ranges have as many days, or are both a whole month.
func sameLength(a, b period.Range) bool {
	return a.Len() == b.Len() || a == period.Monthly.Of(a.From) && b == period.Monthly.Of(b.From)
}

// explainCut says why likeParts has cut the question's range or the earlier one.
func (c comparer) explainCut() message.Message {
	if days := c.question.days; days.From <= c.logged.To && c.logged.To < days.To {
		return c.explain(UnlikeUnfinished)
	}
	return message.New("A leap day makes one of the two ranges longer, so the change leaves out the last day of that one.")
}

// askChange asks for the earlier days that the question's range is set against as one, and for the parts of both if
// only those are alike.
func (c comparer) askChange(h *Headline, earlier period.Range, ask func(*Point, period.Range)) {
	ask(&h.Previous, earlier)
	if current, previous, cut := c.likeParts(c.question.days, earlier); cut {
		ask(&h.Current, current)
		ask(&h.Comparable, previous)
	}
}

// settleChange is settle for what askChange has asked, given the number of the whole range.
func (c comparer) settleChange(h *Headline, whole Point, outcome *Outcome) {
	if h.Current.State == "" {
		h.Current, h.Comparable = whole, h.Previous
	} else if whole.Days.To <= c.logged.To {
		outcome.noteOnce(c.explainCut())
	}
	c.settle(h, 0, outcome)
}

func firstDays(days period.Range, most int) period.Range {
	return period.Range{From: days.From, To: min(days.To, days.From+period.Day(most)-1)}
}

// settle gives a headline whose numbers are known its change, or else its reason and the outcome a note.
// window is how many days before its own each number also takes in.
func (c comparer) settle(h *Headline, window period.Day, outcome *Outcome) {
	if h.Unlike = c.unlike(h.Current, h.Comparable, window); h.Unlike != "" {
		outcome.noteOnce(c.explain(h.Unlike))
		return
	}
	now, before := h.Current, h.Comparable
	if now.Base == nil {
		h.Change = now.changeFrom(before.Number)
	} else if now.Rate != nil && before.Rate != nil && *before.Rate > 0 {
		h.Change = new((*now.Rate - *before.Rate) / *before.Rate)
	}
}

func (c comparer) unlike(now, before Point, window period.Day) Unlike {
	switch {
	case !c.framed:
		return UnlikeTimeless
	case !c.final(now) && now.Days.To >= c.question.Today(): // an hour of today can be complete
		return UnlikeUnfinished
	case !c.final(now) && now.Days.To > c.logged.To:
		return UnlikeAfterData
	case !c.final(now) || !c.final(before):
		return UnlikeIncomplete
	case before.Days.From-window < c.logged.From:
		return UnlikeBeforeData
	case !sameLength(now.Days, before.Days):
		return UnlikeLengths
	}
	return ""
}

func (c comparer) explain(why Unlike) message.Message {
	switch why {
	case UnlikeTimeless:
		return message.New("No change is given, because the query has no event that the dates apply to, and would be compared with itself.")
	case UnlikeUnfinished, UnlikeAfterData:
		return message.New("The last finished day is %s; later days are left out of comparisons.", c.logged.To)
	case UnlikeIncomplete:
		return message.New("No change is given where one of the two numbers is not complete.")
	case UnlikeBeforeData:
		return message.New("The data begins on %s, so no change is given against a period that takes in earlier days.", c.logged.From)
	default:
		return message.New("No change is given where the two periods differ in length, unless both are whole months.")
	}
}

// latest is the index of the last point that is final, else of the last whose days are over, else of the last that has a number.
func (c comparer) latest(points []Point) int {
	counted := func(p Point) bool { return p.Count != nil || p.Value.Known() }
	final := func(p Point) bool { return counted(p) && c.final(p) }
	over := func(p Point) bool { return counted(p) && p.Days.To < c.question.Today() }
	// The zeros before a young event's first day are complete, but say less than its unfinished period.
	first := max(0, slices.IndexFunc(points, func(p Point) bool { return OrZero(p.Count) > 0 || p.Value.Known() && p.Value.String() != "0" }))
	for _, leads := range []func(Point) bool{final, over, counted} {
		for i, point := range slices.Backward(points[first:]) {
			if leads(point) {
				return first + i
			}
		}
	}
	return len(points) - 1
}
