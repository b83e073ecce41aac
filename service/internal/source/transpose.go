package source

import (
	"context"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Transpose reads keys that are laid out per user, and calls visit with each user and
// day up to today. It returns the days that it learnt of.
func (s *Source) Transpose(ctx context.Context, a store.Attachment, now time.Time,
	visit func(user string, day period.Day) error,
) (Originals, error) {
	shape, err := layoutOf(a)
	if err != nil {
		return Originals{}, err
	}
	var originals Originals
	covered, today, lacking := newCoverage(shape), period.DayOf(now), map[period.Day]bool{}
	err = s.eachPiece(ctx, shape, func(pieces []piece) error {
		var spans []span
		for i, p := range pieces {
			if covered.cover(p); p.refusal != nil {
				_, note := run{p}.inspect(store.Whole, true)
				lacking[p.Day], originals.Notes = true, appendNote(originals.Notes, note)
			} else {
				spans = append(spans, span{&pieces[i], 0, int64(a.FirstDayBit + shape.form.days(p.Place).Len())})
			}
		}
		var failure error
		err := s.fetch(ctx, spans, func(i int, data []byte) {
			each := spans[i]
			lacking[each.Day] = lacking[each.Day] || len(data) < each.expected()
			for bit := range setBits(data) {
				if day := each.Day + period.Day(int(bit)-a.FirstDayBit); failure == nil && each.Day <= day && day <= today && bit < each.to {
					failure = visit(each.Text, day)
				}
			}
		})
		if err == nil {
			err = failure
		}
		return err
	})
	for day, standing := range covered.standings(today, false) {
		if day < today || covered.days[today] != nil {
			whole := day < today && standing == store.Whole && !lacking[shape.form.start(day)]
			originals.Days = append(originals.Days, Original{Name: a.Name, Day: day, Whole: whole})
		}
	}
	// Users' older keys may expire one after another all day, and each run reads every key.
	for _, day := range []period.Day{today - 1, today} {
		if keys := covered.days[day]; keys != nil {
			originals.Left = sooner(originals.Left, keys.soonest)
		}
	}
	return originals, err
}

// start is the first day of the key per user that has a day.
func (p Pattern) start(of period.Day) period.Day {
	at, _ := p.Match(p.Key(Place{Text: "user", Hour: period.Hour{Day: of}}))
	return at.Day
}
