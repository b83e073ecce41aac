package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"rollcall/service/fault"
)

// openFile opens a file that the user named, and gives its size, which is -1 for a pipe or an empty file.
func openFile(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, cannotOpen(path, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, 0, errors.Join(err, file.Close())
	case info.IsDir():
		return nil, 0, errors.Join(fault.New(fault.InvalidInput, "%q is a folder; name one file", path), file.Close())
	case !info.Mode().IsRegular() || info.Size() == 0:
		return file, -1, nil
	}
	return file, info.Size(), nil
}

// interruptible lets a signal end a read that waits on a terminal or a quiet pipe.
func interruptible(ctx context.Context, stream io.Reader) io.Reader {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, stream)
		writer.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	return reader
}
