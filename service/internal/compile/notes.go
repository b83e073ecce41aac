package compile

import (
	"cmp"
	"maps"
	"slices"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// cause is why a day, a tag or a dimension is not complete. The gravest come first.
type cause uint8

const (
	none cause = iota
	vanished
	damaged
	expired
	deleted
	unreadable
	lacking
	keyless
	doubtful
	fragment
	loading
	overtaken
	noHours
	someHours
	unkept
	partlyKept
	unimported
	unfinished
	toCome
)

// verdict is what the cause makes of a day, for a frame that is seen in some way.
func (why cause) verdict(how sight) Verdict {
	var plain, history Verdict
	switch why {
	case none:
		plain = complete
	case vanished, noHours, unkept, unreadable:
		plain, history = missing|lost, flawed|lost
	case damaged, loading, overtaken, someHours, partlyKept, lacking, doubtful, fragment:
		plain, history = partial|lost, flawed|lost
	case expired, deleted, keyless:
		plain = missing | lost
	case unfinished:
		plain = partial
	case unimported:
		plain = future | awaited
	default:
		plain = future
	}
	switch {
	case how == everyDay:
		return plain
	case how == keptDays && (why == none || why == unfinished):
		return plain
	}
	return history
}

// trouble is a cause that was found in a name. It holds no record, which may be large.
type trouble struct {
	name string
	// spelt says that name is a query, which needs no quotes.
	dated, spelt bool
	why          cause
	// through is the last imported day, if that is the cause.
	through period.Day
}

func troubleOf(record *store.Record, why cause) trouble {
	t := trouble{name: record.Name, dated: record.Kind == store.Event, why: why}
	if why == unimported {
		t.through = lastImported(record)
	}
	return t
}

// Remark adds a sentence to the notes, once.
func (c *Compiler) Remark(sentence message.Message) {
	if !slices.ContainsFunc(c.remarks, sentence.Equal) {
		c.remarks = append(c.remarks, sentence)
	}
}

// listed is the most names, or ranges of days, that one sentence spells out.
const listed = 3

// Notes says why the sets that were judged are not complete, and how to read them.
func (c *Compiler) Notes() []message.Message {
	type sentence struct {
		why   cause
		dated bool
		days  string
	}
	subjects, spelt := map[sentence][]string{}, map[sentence]message.Message{}
	for t, days := range c.troubles {
		when := spell(days)
		switch t.why {
		case unimported:
			when = t.through.Words()
		case unfinished, toCome:
			when = message.Message{}
		}
		s := sentence{why: t.why, dated: t.dated, days: when.String()}
		if !t.spelt {
			t.name = query.Quote(t.name)
		}
		subjects[s], spelt[s] = append(subjects[s], t.name), when
	}
	var notes []message.Message
	for i, s := range slices.SortedFunc(maps.Keys(subjects), func(a, b sentence) int {
		return cmp.Or(cmp.Compare(a.why, b.why), cmp.Compare(a.days, b.days))
	}) {
		if i == maxNotes {
			notes = append(notes, message.New("%d more notes of this kind are left out.", len(subjects)-i))
			break
		}
		what := some(slices.Sorted(slices.Values(subjects[s])))
		if s.dated && s.why != unimported {
			what = message.Sense("names and their days", "%s for %s", what, spelt[s])
		}
		notes = append(notes, s.why.sentence(what, spelt[s]))
	}
	if n := c.settings.Merging; n > 0 {
		notes = append(notes, message.Plural(n,
			"%d anonymous id is still to be merged into the user who logged in with it, and until then may count as another user.",
			"%d anonymous ids are still to be merged into the users who logged in with them, and until then may count as other users."))
	}
	return append(append(notes, c.historyNotes()...), c.remarks...)
}

const maxNotes = 12

func (why cause) sentence(what, days message.Message) message.Message {
	switch why {
	case vanished:
		return message.New("Data of %s is gone from Redis before its time: it was evicted or deleted.", what)
	case damaged:
		return message.New("Data of %s was written again after an earlier part expired or was lost, so some users are left out.", what)
	case expired:
		return message.New("Data of %s has expired.", what)
	case deleted:
		return message.New("Data of %s was deleted.", what)
	case unreadable:
		return message.New("The keys of %s cannot be read.", what)
	case lacking:
		return message.New("Not all keys of %s can be read, so some users may be left out.", what)
	case keyless:
		return message.New("There is no key of %s: it has expired, or was never written.", what)
	case doubtful:
		return message.New("The keys of %s may have expired in part, or been written again afterwards, so some users may be left out.", what)
	case fragment:
		return message.New("The archive of %s was made from keys that were unfinished or partly gone, so some users may be left out.", what)
	case loading:
		return message.New("An import of %s has not finished. If it was stopped, run it again with the same file.", what)
	case overtaken:
		return message.New("Data of %s was being imported or deleted while it was read; ask again.", what)
	case noHours:
		return message.New("There are no hours of %s: hourly counting was off, or the events had no time of day.", what)
	case someHours:
		return message.New("The hours of %s leave out the events that were stored by day only.", what)
	case unkept:
		return message.New("There is no data of %s: those events were stored without their times, amount or property.", what)
	case partlyKept:
		return message.New("Data of %s leaves out the events that were stored without their times, amount or property.", what)
	case unimported:
		return message.New("The imported data of %s ends on %s; later days are not known yet.", what, days)
	case unfinished:
		return message.New("Today is not over, so numbers that include it can still change.")
	default:
		return message.New("Days and hours that have not begun have no count yet, and a longer period that includes them can still grow.")
	}
}

// spell joins ranges that touch, and lists the first few.
func spell(ranges []period.Range) message.Message {
	slices.SortFunc(ranges, func(a, b period.Range) int { return cmp.Compare(a.From, b.From) })
	var joined []period.Range
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && r.From <= joined[last].To+1 {
			joined[last].To = max(joined[last].To, r.To)
		} else {
			joined = append(joined, r)
		}
	}
	texts := make([]message.Message, len(joined))
	for i, r := range joined {
		if texts[i] = r.From.Words(); r.To > r.From {
			texts[i] = message.Sense("first and last day", "%s to %s", r.From, r.To)
		}
	}
	return some(texts)
}

// some lists a few items as a sentence does.
func some[Item string | message.Message](items []Item) message.Message {
	if len(items) > listed+1 {
		return message.Sense("names or days", "%s and %d more", message.List(items[:listed]), len(items)-listed)
	}
	return message.And(items)
}
