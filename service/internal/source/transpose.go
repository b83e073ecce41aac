package source

import (
	"cmp"
	"context"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// quietDays is how many days before the first bit of a running key are archived as zeros.
// Its first day may be in 1970.
const quietDays = 366

// transposer is one reading of keys that are laid out per user.
type transposer struct {
	*coverage
	visit func(user string, day period.Day) error
	notes []message.Message
	// lacking has the first day of the keys of which some could not be read.
	lacking map[period.Day]bool
	// earliest is the first day with a user, and longest the most time that a key has left.
	earliest period.Day
	longest  time.Duration
}

// Transpose reads keys that are laid out per user, and calls visit with each user and
// day up to today. It returns the days that it learnt of.
func (s *Source) Transpose(ctx context.Context, a store.Attachment, now time.Time,
	visit func(user string, day period.Day) error,
) (Originals, error) {
	today := period.DayOf(now)
	shape, err := layoutOf(a, today)
	if err != nil {
		return Originals{}, err
	}
	t := &transposer{coverage: newCoverage(shape), visit: visit, lacking: map[period.Day]bool{}, earliest: today}
	if err := s.eachPiece(ctx, shape, func(pieces []piece) error { return t.read(ctx, s, pieces) }); err != nil {
		return Originals{}, err
	}
	if t.eviction, err = s.eviction(ctx); err != nil {
		return Originals{}, err
	}
	originals := Originals{Notes: t.notes}
	if t.begun {
		originals.Notes = append(originals.Notes, message.New(
			"The source has evicted keys under maxmemory-policy %s. A user's may be among them, so these days are archived as partial.", t.policy))
	}
	for day, standing := range t.standings(today, false) {
		if (day < today || t.days[today] != nil) && (!shape.form.Running() || day >= t.earliest-quietDays) {
			originals.Days = append(originals.Days, Original{Name: a.Name, Day: day, Whole: day < today && standing == store.Whole && t.whole(day)})
		}
	}
	// Users' older keys may expire one after another all day, and each run reads every key.
	for _, day := range []period.Day{today - 1, today} {
		if keys := t.days[day]; keys != nil && !shape.form.Running() {
			originals.Left = sooner(originals.Left, keys.soonest)
		}
	}
	return originals, nil
}

func (t *transposer) read(ctx context.Context, s *Source, pieces []piece) error {
	var spans []span
	for i, p := range pieces {
		days := t.shape.days(p.Place)
		if t.cover(p); p.refusal != nil {
			_, note := run{p}.inspect(store.Whole, true)
			t.lacking[days.From], t.notes = true, appendNote(t.notes, note)
		} else if days.Len() > 0 {
			spans, t.longest = append(spans, span{&pieces[i], 0, int64(t.shape.FirstDayBit + days.Len())}), max(t.longest, p.ttl)
		}
	}
	var failure error
	err := s.fetch(ctx, spans, func(i int, data []byte) {
		each := spans[i]
		first := t.shape.days(each.Place).From
		t.lacking[first] = t.lacking[first] || len(data) < each.expected()
		for bit := range each.ids(data) {
			if day := first + period.Day(int(bit)-t.shape.FirstDayBit); failure == nil && first <= day && day <= t.shape.today {
				failure, t.earliest = t.visit(each.Text, day), min(t.earliest, day)
			}
		}
	})
	return cmp.Or(err, failure)
}

// whole reports whether no user's key of a day is unreadable, or may be gone.
func (t *transposer) whole(day period.Day) bool {
	if t.begun {
		return false
	}
	if !t.shape.form.Running() {
		return !t.lacking[t.shape.form.start(day)]
	}
	// A running key that expires takes every day of its user along. One that was written on a
	// day has had no time to, if other keys have longer left than has passed since.
	return !t.lacking[t.shape.FirstDay] && (!t.expires || int64(t.shape.today-day) < int64(t.longest/(24*time.Hour)))
}

// start is the first day of the key per user that has a day.
func (p Pattern) start(of period.Day) period.Day {
	at, _ := p.Match(p.Key(Place{Text: "user", Hour: period.Hour{Day: of}}))
	return at.Day
}
