package importer

import (
	"errors"
	"io"
	"os"

	"rollcall/service/fault"
)

// inPlace gives what is left of a file in which one can seek, and nil for a stream.
func inPlace(file io.Reader) *io.SectionReader {
	seekable, can := file.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !can {
		return nil
	}
	from, err := seekable.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil // a pipe
	}
	end, err := seekable.Seek(0, io.SeekEnd)
	if _, backErr := seekable.Seek(from, io.SeekStart); err != nil || backErr != nil {
		return nil
	}
	return io.NewSectionReader(seekable, from, end-from)
}

// temporaryFile holds users' data for as long as an import lasts.
type temporaryFile struct{ *os.File }

func newTemporaryFile() (temporaryFile, error) {
	file, err := os.CreateTemp("", "rollcall-import-")
	if err == nil {
		// Where the system allows this, even a killed import leaves no users' data behind.
		_ = os.Remove(file.Name())
	}
	return temporaryFile{file}, err
}

func (t temporaryFile) close() {
	_ = t.Close()
	_ = os.Remove(t.Name())
}

// copyToSeek copies a stream of Parquet, which is read from its end, to a temporary file.
func copyToSeek(stream io.Reader, limit int64) (_ *io.SectionReader, release func(), err error) {
	file, err := newTemporaryFile()
	if err != nil {
		return nil, nil, cannotCopy(err)
	}
	size, err := io.Copy(file, io.LimitReader(stream, limit))
	switch {
	case err != nil:
		err = cannotCopy(err)
	case size == limit:
		err = fault.New(fault.TooLarge, "the gzip file unpacks to over 1 GiB of Parquet; unpack it first")
	default:
		return io.NewSectionReader(file, 0, size), file.close, nil
	}
	file.close()
	return nil, nil, err
}

// cannotCopy keeps a cause that is already worded.
func cannotCopy(err error) error {
	if worded, ok := errors.AsType[*fault.Error](err); ok {
		return worded
	}
	return fault.New(fault.Internal, "cannot copy the Parquet to a temporary file, from which it is read (naming a file avoids that): %w", err)
}
