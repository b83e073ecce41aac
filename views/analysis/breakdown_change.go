package analysis

import (
	"math/big"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// changesOnTile is how many values of a comparison a dashboard lists.
const changesOnTile = 8

// drawn prepares a comparison for drawing. One that was frozen without a Headline gets that of its whole range.
// One that could not be made loses the rows that had users only earlier, unless they were chosen.
func (p *breakdownPage) drawn() *service.BreakdownResult {
	r := *p.Result
	if r.Previous != nil && r.Headline == nil {
		r.Headline = &service.Headline{
			Current:    service.Point{Days: period.Range{From: r.From, To: r.To}, Number: r.Users},
			Comparable: service.Point{Days: *r.PreviousDays, Number: *r.Previous},
		}
		r.Headline.Unlike = unlikeByState(*r.Headline)
		if !mayFollowRange(anyOf(p.Asked.Query, p.Asked.Where)) {
			r.Headline.Unlike = service.UnlikeTimeless
		}
	}
	if r.Headline != nil && !showsChange(&r) && !r.Limited {
		r.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row service.BreakdownRow) bool {
			return sizeOf(row.Number) != nil && barLength(row.Number) == 0 && (row.Count == nil || *row.Count == 0)
		})
	}
	return &r
}

// mayFollowRange reports whether a query has a name without a period of its own, which may be an event's.
func mayFollowRange(text string) bool {
	x, err := query.Parse(text)
	return err != nil || dating{}.followsRange(x)
}

func showsChange(r *service.BreakdownResult) bool {
	return r.Headline != nil && r.Headline.Unlike == ""
}

// whyCut says why a comparison takes fewer days than the range has.
func whyCut(r *service.BreakdownResult) message.Message {
	if r.Headline.Comparable.Days == *r.PreviousDays {
		return message.New("Only as many days are compared as the earlier range has.")
	}
	return message.New("Only the finished days are compared.")
}

// rowChange is the two numbers of a row, and whether they are as sound as those of the whole, so that they can be compared.
func rowChange(r *service.BreakdownResult, row service.BreakdownRow) (before, now service.Number, like bool) {
	before, now = row.Compared()
	return before, now, before.State == r.Headline.Comparable.State && now.State == r.Headline.Current.State
}

// rowGain is how much a row has more than before, or 0 if that cannot be said.
func rowGain(r *service.BreakdownResult, row service.BreakdownRow) *big.Rat {
	if before, now, like := rowChange(r, row); like {
		return gain(before, now)
	}
	return new(big.Rat)
}

// largestChangesFirst sorts the rows of a comparison. Those that moved most in the same direction as the total come first.
func largestChangesFirst(r *service.BreakdownResult) []service.BreakdownRow {
	way := 1
	if gain(r.Headline.Comparable.Number, r.Headline.Current.Number).Sign() > 0 {
		way = -1
	}
	return slices.SortedStableFunc(slices.Values(r.Rows), func(a, b service.BreakdownRow) int {
		return way * rowGain(r, a).Cmp(rowGain(r, b))
	})
}

// rowName is a row's values as one name.
func rowName(row service.BreakdownRow) message.Message {
	if len(row.Values) > 1 {
		return message.New("%s · %s", row.NameWords(0), row.NameWords(1))
	}
	return row.NameWords(0)
}

// totalChangeWords says how the whole of a comparison moved.
func totalChangeWords(l layout.Links, r *service.BreakdownResult) message.Message {
	size := func(n service.Number) message.Message {
		return numberLink(l, n, ui.Strong(sizeWords(breakdownDigits(r), n)))
	}
	before, now := r.Headline.Comparable, r.Headline.Current
	went := message.New("The users went from %s %s to %s %s", size(before.Number), daysWords(before.Days), size(now.Number), daysWords(now.Days))
	if r.Metric != "" {
		went = message.New("The %s went from %s %s to %s %s", wording.Metric(r.Metric), size(before.Number), daysWords(before.Days), size(now.Number), daysWords(now.Days))
	}
	return message.Sentence(withPercent(went, before.Number, now.Number))
}

// largestChangeWords says which row of a comparison moved most, if any moved.
func largestChangeWords(r *service.BreakdownResult) message.Message {
	most := largestChangesFirst(r)[0]
	before, now := most.Compared()
	group, size := ui.Strong(groupWords(r.By, most.Values...)), withPercent(gainWords(breakdownDigits(r), before, now), before, now)
	switch gained := rowGain(r, most).Sign(); {
	case gained < 0 && r.Limited:
		return message.New("Of the chosen groups, the largest fall is in %s: %s.", group, size)
	case gained > 0 && r.Limited:
		return message.New("Of the chosen groups, the largest rise is in %s: %s.", group, size)
	case gained < 0:
		return message.New("The largest fall is in %s: %s.", group, size)
	case gained > 0:
		return message.New("The largest rise is in %s: %s.", group, size)
	default:
		return message.Message{}
	}
}

// withPercent follows some words with the change between two numbers, if it can be said.
func withPercent(words message.Message, before, after service.Number) message.Message {
	percent, _ := percentChange(before, after)
	if percent.IsZero() {
		return words
	}
	return message.Sense("change and its percentage", "%s (%s)", words, percent)
}
