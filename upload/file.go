package upload

import (
	"io"
	"os"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// receive copies content to a file that only this user can read.
func receive(content io.Reader, limit int64) (*os.File, int64, error) {
	file, err := os.CreateTemp("", "rollcall-upload-")
	if err != nil {
		return nil, 0, message.Errorf("cannot keep an upload: %w", err)
	}
	// Without a name, the file vanishes even if the process is killed. Windows refuses, until discard.
	_ = os.Remove(file.Name())
	size, err := io.Copy(file, io.LimitReader(content, limit+1))
	switch {
	case err != nil:
		err = message.Errorf("cannot keep an upload: %w", err)
	case size > limit:
		err = TooLarge()
	case size == 0:
		err = fault.New(fault.InvalidInput, "the file is empty")
	default:
		return file, size, nil
	}
	discard(file)
	return nil, 0, err
}

func discard(file *os.File) {
	_ = file.Close() // its content is not wanted
	_ = os.Remove(file.Name())
}
