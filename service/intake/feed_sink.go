package intake

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"rollcall/service/internal/feed"
	"rollcall/service/internal/importer"
	"rollcall/service/message"
)

// sink takes the rows of one feed. It implements feed.Sink.
type sink struct {
	*Intake
	feed   Feed
	reader *importer.Rows
	// lost is told of each loss that the source reports.
	lost func(message.Message)
}

// rowsPerWrite is how many rows are written while the next are read.
const rowsPerWrite = 10_000

func (s *sink) Resume(ctx context.Context) ([]feed.Mark, feed.Moment, error) {
	p, err := s.progressOf(ctx, s.feed.ID)
	marks := make([]feed.Mark, len(p.Parts))
	for i, part := range p.Parts {
		marks[i] = part.Mark
	}
	return marks, p.moment(s.home.Now()), err
}

func (s *sink) Header(names []string) ([]int, error) {
	if err := s.reader.Header(names); err != nil {
		return nil, err
	}
	return s.reader.Used(), nil
}

func (s *sink) Take(ctx context.Context, batch feed.Batch) error {
	setAside, err := s.write(ctx, batch)
	if err != nil {
		return err
	}
	_ = s.sawFields(ctx, fieldsOf(s.reader.Omitted())) // they will be seen again
	err = s.changeProgress(ctx, s.feed.ID, func(p *feedProgress) { p.advance(batch, setAside, s.home.Now()) })
	if err == nil && !batch.Loss.IsZero() {
		s.lost(batch.Loss)
	}
	return err
}

// write writes the rows in their order, and returns how many it has set aside.
func (s *sink) write(ctx context.Context, batch feed.Batch) (setAside int, err error) {
	both, ctx := errgroup.WithContext(ctx)
	read := make(chan reading, 1)
	both.Go(func() error {
		defer close(read)
		for first := 0; first < len(batch.Rows); first += rowsPerWrite {
			r, err := readRows(ctx, s.reader, batch.Rows, first, min(first+rowsPerWrite, len(batch.Rows)))
			if err != nil {
				return err
			}
			select {
			case read <- r:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	both.Go(func() error {
		for r := range read {
			if err := s.writeReading(ctx, batch, r); err != nil {
				return err
			}
			setAside += len(r.problems)
		}
		return nil
	})
	err = both.Wait()
	return setAside, err
}

// writeReading adds the rows that the store refuses to the reading's problems, and sets all those aside.
func (s *sink) writeReading(ctx context.Context, batch feed.Batch, r reading) error {
	refusals, err := s.service.Arrivals().Take(ctx, r.arrivals)
	if err != nil {
		return err
	}
	for _, refusal := range refusals {
		if row := r.rowOf[refusal.Index]; r.problems[row] == nil {
			r.problems[row] = refusal.Cause
		}
	}
	var bad []badRow
	for _, row := range slices.Sorted(maps.Keys(r.problems)) {
		bad = append(bad, badRow{Source: Origin{FromFeed, s.feed.Name}, Where: batch.Where(row), Text: textOf(batch.Rows[row]), Cause: r.problems[row]})
	}
	return s.setAside(ctx, bad)
}
