package service

import (
	"context"
	"io"

	"rollcall/service/internal/backup"
	"rollcall/service/internal/store"
)

// Backup writes everything that Rollcall owns in the store, accounts and reports too. It
// only reads, and writes may go on: it has all those acknowledged before it began. After an
// error, what was written is refused by Restore. progress may be nil.
func (s *Service) Backup(ctx context.Context, out io.Writer, progress func(done, total int)) error {
	file := backup.NewWriter(out, store.Format)
	if err := s.store.Dump(ctx, file.Write, progress); err != nil {
		return err
	}
	return file.Close()
}

// Restore loads a backup of some size into an empty store of any shape or prefix. It refuses a
// damaged file or an occupied store before it writes. One that was stopped leaves a store that
// Open refuses, and that takes another Restore. progress may be nil.
func Restore(ctx context.Context, config Config, file io.ReaderAt, size int64, progress func(done, total int)) error {
	items, err := backup.Open(&watchedFile{ctx: ctx, file: file, size: size, progress: progress}, size, store.Format)
	if err != nil {
		return err
	}
	s, err := connect(ctx, config)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.store.Load(ctx, items.Read)
}

// watchedFile reports on a backup that is read twice, to check it and to load it, and stops with its context.
type watchedFile struct {
	ctx        context.Context
	file       io.ReaderAt
	size, read int64
	progress   func(done, total int)
}

func (w *watchedFile) ReadAt(into []byte, at int64) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.file.ReadAt(into, at)
	if w.read += int64(n); w.progress != nil {
		// The last step is left open, since the last items are still to be written.
		total := int(w.size>>9) + 1
		w.progress(min(int(w.read>>10), total-1), total)
	}
	return n, err
}
