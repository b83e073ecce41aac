package admin

import (
	"context"
	"io"

	"rollcall/service/internal/backend"
	"rollcall/service/internal/backup"
	"rollcall/service/internal/store"
)

// Backup writes everything that Rollcall owns in the store, accounts and reports too.
func (s *Service) Backup(ctx context.Context, out io.Writer, progress func(done, total int)) error {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	file := backup.NewWriter(out, settings.Format)
	err = s.Store.BetweenMoves(ctx, func(ctx context.Context) error { return s.Store.Dump(ctx, file.Write, progress) })
	if err != nil {
		return err
	}
	return file.Close()
}

// Restore checks the whole file before it connects to the store, and then loads it.
func Restore(ctx context.Context, target backend.Options, file io.ReaderAt, size int64, progress func(done, total int)) error {
	items, err := backup.Open(&watchedFile{ctx: ctx, file: file, size: size, progress: progress}, size, store.Format)
	if err != nil {
		return err
	}
	b, err := backend.Open(ctx, target)
	if err != nil {
		return err
	}
	defer b.Close()
	return b.Store.Restore(ctx, items.Read)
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
