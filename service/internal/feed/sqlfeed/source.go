// Package sqlfeed follows the rows of a query on MySQL, MariaDB or PostgreSQL, in the order of a cursor.
//
// Rows may share a cursor and may commit out of its order, so a position alone cannot say which have been taken. Each sweep reads
// again from a floor that trails the highest cursor, and a row is known by a digest of its cells.
package sqlfeed

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/message"
)

const (
	defaultLate = 5 * time.Minute
	longestLate = 30 * 24 * time.Hour
)

type source struct {
	feed.Config
	address address
	late    time.Duration
	sizes   sizes
}

// New checks what an admin has typed of a feed.
func New(config feed.Config) (_ feed.Source, err error) {
	s := &source{Config: config, sizes: defaultSizes}
	if s.address, err = parseAddress(config.URL); err != nil {
		return nil, err
	}
	dialect := mysqlSyntax
	if s.address.postgres {
		dialect = postgresSyntax
	}
	if s.Query, err = oneStatement(config.Query, dialect); err != nil {
		return nil, err
	}
	if s.late, err = time.ParseDuration(cmp.Or(config.Late, defaultLate.String())); err != nil || s.late < 0 || s.late > longestLate {
		return nil, fault.Invalid("late", "%.40q is not a time from 0s to 720h, such as 90s, 5m or 2h", config.Late)
	}
	return s, nil
}

func (s *source) Address() string {
	a := s.address
	return (&url.URL{Scheme: a.scheme, Host: a.Hosts[0], Path: a.Path}).String()
}

func (s *source) Secrets() []string { return s.address.Secrets() }

// Exclusive spares the database. Two readers would still count each row once.
func (s *source) Exclusive() bool { return true }

func (s *source) open(ctx context.Context) (*table, error) {
	connect := connectMySQL
	if s.address.postgres {
		connect = connectPostgres
	}
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	db, err := connect(connecting, s.address)
	if err != nil {
		return nil, err
	}
	t, err := describe(ctx, db, s.Query)
	if err != nil {
		db.close()
	}
	return t, err
}

// Preview gives some rows even beside an error about the cursor, since they help to choose one.
func (s *source) Preview(ctx context.Context, limit int) ([]string, feed.Batch, error) {
	t, err := s.open(ctx)
	if err != nil {
		return nil, feed.Batch{}, err
	}
	defer t.db.close()
	var rows []feed.Row
	keep := func(cells []string) error {
		rows = append(rows, feed.Row{Cells: slices.Clone(cells)})
		return nil
	}
	if unordered := t.orderBy(s.Cursor, s.Key); unordered != nil {
		err = cmp.Or(t.sample(ctx, limit, keep), unordered)
	} else {
		err = t.read(ctx, span{comparison: atLeast, limit: limit}, keep)
	}
	return t.names(), batchOf(rows, t.columns[t.cursor].name, t.cursor), err
}

func (s *source) Follow(ctx context.Context, sink feed.Sink) error {
	t, err := s.open(ctx)
	if err != nil {
		return err
	}
	defer t.db.close()
	w, err := s.window(t, sink)
	if err != nil {
		return err
	}
	if err := w.resume(ctx); err != nil {
		return err
	}
	for counted := (time.Time{}); ; {
		if time.Since(counted) >= countEvery {
			if err := noteUnplaced(ctx, t, w); err != nil {
				return err
			}
			counted = time.Now()
		}
		more, err := w.sweep(ctx)
		if err != nil {
			return err
		}
		if more {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause(len(w.taken))):
		}
	}
}

// pause is longer after a sweep of more rows, so that reading them again stays a small part of the database's work.
func pause(rows int) time.Duration {
	return min(time.Second+time.Duration(rows)*time.Second/20_000, 10*time.Second)
}

// window tells the sink the columns, and from then on fetches only those that it reads.
func (s *source) window(t *table, sink feed.Sink) (*window, error) {
	if err := t.orderBy(s.Cursor, s.Key); err != nil {
		return nil, err
	}
	used, err := sink.Header(t.names())
	if err != nil {
		return nil, err
	}
	t.fetch(func(place int) bool { return slices.Contains(used, place) })
	c := t.columns[t.cursor]
	w := &window{
		pager: pager{read: t.read, size: s.sizes.page, kind: c.kind, place: t.cursor, naming: used},
		sizes: s.sizes, sink: sink, stream: s.ID, column: c.name, late: s.late, zone: s.Zone,
	}
	if t.key >= 0 {
		w.naming, w.key = []int{t.key}, t.columns[t.key].name
	}
	return w, nil
}

// The rows without a cursor are counted so often, and a changed count is told so often.
const (
	countEvery = time.Minute
	tellEvery  = time.Hour
)

// noteUnplaced sets aside one note for all the rows that have no cursor. Each is read once it gets one, as an order may when it is paid.
func noteUnplaced(ctx context.Context, t *table, w *window) error {
	rows, err := t.unplaced(ctx)
	if err != nil {
		return err
	}
	_, now, err := w.sink.Resume(ctx)
	if told := w.progress.Unplaced; err != nil || rows == 0 || rows == told.Rows || now.Time.Sub(told.Time) < tellEvery {
		return err
	}
	w.progress.Unplaced = unplacedNote{rows, now.Time}
	count := message.Count(rows, "row")
	if rows == mostUnplaced {
		count = message.Sense("number of rows", "at least %s", count)
	}
	problem := fault.Invalid("cursor", "%q is NULL or a zero date in %s, and a row is not read until it has a cursor", w.column, count)
	where := func(int) message.Message { return message.Text(w.column + " IS NULL") }
	return w.sink.Take(ctx, feed.Batch{Rows: []feed.Row{{Cells: make([]string, len(t.columns)), Problem: problem}}, Where: where, Parts: 1})
}
