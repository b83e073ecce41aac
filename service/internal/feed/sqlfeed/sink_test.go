package sqlfeed

import (
	"context"
	"errors"
	"strings"
	"time"

	"rollcall/service/internal/feed"
)

var errCrash = errors.New("crash")

// ledger is a sink that keeps tickets by the store's rules, and counts each row that they let in.
type ledger struct {
	now time.Time
	// used is nil for every column.
	used []int
	// before, if set, is called before each write, and may fail it.
	before func() error

	mark     feed.Mark
	caughtUp bool
	floor    int64
	tickets  map[uint64]int64
	// counted has each row's cells, joined by |.
	counted  map[string]int
	given    int
	problems []string
}

func newLedger() *ledger {
	return &ledger{now: time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC), tickets: map[uint64]int64{}, counted: map[string]int{}}
}

func (l *ledger) Resume(context.Context) ([]feed.Mark, feed.Moment, error) {
	return []feed.Mark{l.mark}, feed.Moment{Time: l.now}, nil
}

func (l *ledger) Header(names []string) ([]int, error) {
	if l.used == nil {
		for i := range names {
			l.used = append(l.used, i)
		}
	}
	return l.used, nil
}

func (l *ledger) Take(_ context.Context, batch feed.Batch) error {
	for i, row := range batch.Rows {
		if err := l.write(); err != nil {
			return err
		}
		l.given++
		if row.Problem != nil {
			l.problems = append(l.problems, batch.Where(i).String()+": "+row.Problem.Error())
			continue
		}
		if floor := row.Ticket.Stream.Floor; floor > l.floor {
			l.floor = floor
			for id, position := range l.tickets {
				if position < floor {
					delete(l.tickets, id)
				}
			}
		}
		if _, seen := l.tickets[row.Ticket.ID]; !seen && row.Ticket.Position >= l.floor {
			l.tickets[row.Ticket.ID] = row.Ticket.Position
			l.counted[strings.Join(row.Cells, "|")]++
		}
	}
	for _, report := range batch.Reports {
		if err := l.write(); err != nil {
			return err
		}
		if !report.Mark.Before(l.mark) {
			l.mark = report.Mark
		}
		l.caughtUp = !report.CaughtUp.Time.IsZero()
	}
	return nil
}

func (l *ledger) write() error {
	if l.before == nil {
		return nil
	}
	return l.before()
}
