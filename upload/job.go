package upload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync/atomic"

	"rollcall/service/fault"
	"rollcall/service/importer"
)

// Stage is how far an upload has come.
type Stage int

// The stages. After Failed or Cancelled, the file can be imported again.
const (
	Ready Stage = iota
	Queued
	Reading
	Writing
	Done
	Failed
	Cancelled
)

// Running reports whether an import is under way.
func (s Stage) Running() bool { return s == Queued || s == Reading || s == Writing }

// Upload is a file and its latest import.
type Upload struct {
	// ID cannot be guessed. Name is the file name that the sender gave, and is never used in a path.
	ID, Name string
	// Owner is who sent the file. Nobody else sees it.
	Owner string
	Size  int64
	Stage Stage
	// Progress is the finished share of Reading or Writing, from 0 to 1.
	Progress float64
	// Form is the encoded form that started the import, to return to.
	Form string
	// Summary is nil until an import has ended. Err is why it failed.
	Summary *importer.Summary
	Err     error

	// wrote says that the import had reached Writing when it ended. Even a refusal, which another writer can cause, then leaves a part written.
	wrote bool
}

// PartlyWritten reports whether an import ended between its first write and its last.
func (u Upload) PartlyWritten() bool {
	return u.Err != nil && u.Summary != nil && u.Summary.Writing && (u.wrote || !fault.From(u.Err).Code.BadInput())
}

// RefusedForBadRows reports whether bad rows ended the import. Its summary then counts those of the whole file.
func (u Upload) RefusedForBadRows() bool { return isBadRow(u.Err) }

// RefusedForTotals reports whether the import would have changed stored totals, and was told neither to add nor to overwrite.
func (u Upload) RefusedForTotals() bool { return changesTotals(u.Err) }

// Start imports an upload in the background. It does nothing if that is under way or done.
func (s *Store) Start(ctx context.Context, id string, options importer.Options, form string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	switch {
	case s.closed:
		return errStopping
	case err != nil || e.Stage.Running() || e.Stage == Done:
		return err
	}
	e.Upload = Upload{ID: e.ID, Name: e.Name, Owner: e.Owner, Size: e.Size, Stage: Queued, Form: form}
	ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	content := io.NewSectionReader(e.file, 0, e.Size)
	s.running.Go(func() {
		summary, err := s.run(ctx, e, content, options)
		s.finish(e, summary, err, ctx.Err() != nil)
	})
	return nil
}

// Cancel asks an upload's import to stop.
func (s *Store) Cancel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, err := s.find(id); err == nil {
		e.cancel()
	}
}

func (s *Store) run(ctx context.Context, e *entry, content *io.SectionReader, options importer.Options) (_ *importer.Summary, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// No handler stands above this goroutine to keep a panic from ending the server.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	report := func(stage Stage, done, total int64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		e.Stage, e.Progress = stage, float64(done)/float64(max(total, 1))
	}
	load := func(options importer.Options) (*importer.Summary, error) {
		report(Reading, 0, content.Size())
		read := &meter{ReaderAt: content, report: func(done int64) { report(Reading, min(done, content.Size()), content.Size()) }}
		return importer.Import(ctx, s.service, io.NewSectionReader(read, 0, content.Size()), options, func(done, total int) {
			report(Writing, int64(done), int64(total))
		})
	}
	summary, refusal := load(options)
	if !isBadRow(refusal) || options.SkipBadRows {
		return summary, refusal
	}
	// The import stopped at the first bad row. Whoever decides to skip them must know how many there are.
	options.DryRun, options.SkipBadRows = true, true
	summary, err = load(options)
	if changesTotals(err) {
		return summary, refusal // that is asked once the bad rows are settled
	}
	return summary, cmp.Or(err, refusal)
}

func changesTotals(err error) bool {
	cause, is := errors.AsType[*fault.Error](err)
	return is && cause.Code == fault.Conflict && cause.Field == "add"
}

func isBadRow(err error) bool {
	_, is := errors.AsType[*importer.BadRow](err)
	return is
}

func (s *Store) finish(e *entry, summary *importer.Summary, err error, cancelled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.cancel()
	e.expiry.Reset(Lifetime)
	e.Summary, e.Err, e.wrote = summary, err, e.Stage == Writing
	switch {
	case err == nil:
		e.Stage = Done
		discard(e.file)
		e.file = nil
	case cancelled:
		e.Stage = Cancelled
	default:
		e.Stage = Failed
		if !fault.From(err).Code.BadInput() {
			s.log.Error("import failed", "file", e.Name, "error", err)
		}
	}
}

// meter reports how many bytes have been read through it. Parts of a Parquet file are read twice, and at the same time.
type meter struct {
	io.ReaderAt
	total  atomic.Int64
	report func(total int64)
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.ReaderAt.ReadAt(p, offset)
	m.report(m.total.Add(int64(n)))
	return n, err
}
