package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
)

type backupCommand struct {
	File string `arg:"" predictor:"file" help:"The file to write, which is replaced only once the backup is whole; - is standard output."`
}

func (c *backupCommand) Run(ctx context.Context, a *app) error {
	write := func(out io.Writer) error {
		return a.withStore(ctx, func(svc *service.Service) error {
			bar := progress{app: a}
			err := svc.Backup(ctx, out, bar.steps(message.Sense("progress", "Backing up")))
			if bar.clear(); err != nil {
				return err
			}
			// The backup is whole, with or without this note.
			if catalog, _ := svc.Catalog(ctx, service.CatalogRequest{}); catalog != nil && len(catalog.Names) == 0 {
				a.note(message.New("This store has no events, tags or dimensions. If it should, look at --redis, --data-dir and --prefix."))
			}
			return nil
		})
	}
	switch {
	case c.File != "-":
		return replaceFile(c.File, write)
	case isTerminal(a.stdout):
		return fault.New(fault.InvalidInput, "a backup is not text; name a file, or send standard output to one")
	}
	return write(a.stdout)
}

// replaceFile leaves either the old file or the whole new one, which only its owner may read.
func replaceFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// A rename would put a plain file in the place of a device or a named pipe.
	if info, err := os.Stat(path); path == "" || err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.InvalidInput, "%q is not a plain file; name one, or use - for standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".rollcall-*.unfinished")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.New(fault.InvalidInput, "cannot write %q: %w", path, failed.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

type restoreCommand struct {
	File string `arg:"" predictor:"file" help:"A file made by backup; - is standard input."`
}

func (c *restoreCommand) Run(ctx context.Context, a *app) error {
	if c.File == "-" {
		return a.restoreStream(ctx, a.stdin)
	}
	file, size, err := openFile(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	if size < 0 {
		return a.restoreStream(ctx, file)
	}
	return a.restore(ctx, file, size)
}

// restoreStream keeps a copy, since a backup is checked whole before any of it is written.
func (a *app) restoreStream(ctx context.Context, stream io.Reader) error {
	file, err := os.CreateTemp("", "rollcall-restore-*")
	if err != nil {
		return err
	}
	// Where an open file can be removed, even a killed process leaves no copy behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	size, err := io.Copy(file, interruptible(ctx, stream))
	if err != nil {
		return message.Errorf("cannot copy the backup to a temporary file: %w", err)
	}
	return a.restore(ctx, file, size)
}

func (a *app) restore(ctx context.Context, file io.ReaderAt, size int64) error {
	return a.withRedis(ctx, a.settings.config(), func(config service.Config) error {
		bar := progress{app: a}
		defer bar.clear()
		return service.Restore(ctx, config, file, size, bar.steps(message.Sense("progress", "Restoring")))
	})
}
