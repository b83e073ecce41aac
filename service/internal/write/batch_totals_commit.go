package write

import (
	"context"

	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// totalsLoad is the part of a commit that writes one event's totals.
type totalsLoad struct {
	*eventTotals
	intent  *store.Intent
	imports map[period.Day]*ledger.Import
	// users counts those of each day, and outcomes has one for each edit, with its day.
	users    map[period.Day]int64
	outcomes map[*ledger.Outcome]period.Day
}

// appendEdits adds the edits of the days that have totals, each with its set, and takes those days out of data.
func (l *totalsLoad) appendEdits(edits []pendingEdit, record *store.Record, data *nameData, text []store.Offset) []pendingEdit {
	l.users, l.outcomes = map[period.Day]int64{}, map[*ledger.Outcome]period.Day{}
	for day, d := range l.days {
		l.users[day] = data.days[day].count()
		rows := d.rowsBySegment(text)
		for segment, builder := range data.days[day] {
			outcome := new(ledger.Outcome)
			l.outcomes[outcome] = day
			edits = append(edits, func() store.Edit {
				edit := store.Edit{Segment: segment, Changes: []*store.Change{{Set: record.Day(day), Add: builder.Take()}}}
				if rows[segment] != nil {
					sheet := rows[segment]()
					edit.Changes = append(edit.Changes, &store.Change{Set: record.Day(day).Totals(), Add: sheet.Users(), Rows: sheet, Import: l.imports[day], Outcome: outcome})
				}
				return edit
			})
		}
		delete(data.days, day)
	}
	return edits
}

// finish adds what the edits did to an outcome. It fails if another writer has given a user other totals since they were compared.
func (l *totalsLoad) finish(ctx context.Context, s *Service, record *store.Record, mode TotalsMode, into *TotalsOutcome) error {
	refused := 0
	for outcome, day := range l.outcomes {
		if outcome.Added > 0 { // the import has not stated that day again
			delete(l.users, day)
		}
		into.add(*outcome)
		refused += len(outcome.Refused)
	}
	if refused > 0 {
		return errChangesTotals(refused, message.New("some of %q that were written while it ran, so it has not finished", l.event))
	}
	return s.markCovered(ctx, record, l.intent, mode, l.users)
}
