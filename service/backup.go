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
	if _, err := s.store.Settings(ctx); err != nil {
		return err
	}
	file := backup.NewWriter(out, store.Format)
	if err := s.store.Dump(ctx, file.Write, progress); err != nil {
		return err
	}
	return file.Close()
}

// Restore loads a backup of some size into an empty store of any shape or prefix. It refuses a
// damaged file or an occupied store before it writes. One that was stopped leaves a store that
// Open refuses, and that takes another Restore.
func Restore(ctx context.Context, config Config, file io.ReaderAt, size int64) error {
	items, err := backup.Open(file, size, store.Format)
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
