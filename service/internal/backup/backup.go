// Package backup is the format of a backup file: a line with its versions, a gob
// stream of items that ends with an empty one, and the SHA-256 of all that.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash"
	"io"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// Format is the version of the file's own layout.
const Format = 1

const header = "Rollcall backup %d of store %d\n"

// Item is a key, or more of one that an earlier item began. Its fields are part of the format.
type Item struct {
	// Key is without the store's prefix.
	Key string
	// Type is as Redis names it.
	Type string
	// Values is a string's bytes, a list's elements, a hash's fields and values, or a sorted set's scores and members.
	Values []string
	// Deadline is in Unix seconds, or 0 for none.
	Deadline int64
}

// Writer writes a backup file.
type Writer struct {
	out     *bufio.Writer
	sum     hash.Hash
	encoder *gob.Encoder
}

// NewWriter begins a backup of a store of some format.
func NewWriter(out io.Writer, storeFormat int) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 1<<20), sum: sha256.New()}
	both := io.MultiWriter(w.out, w.sum)
	w.encoder = gob.NewEncoder(both)
	_, _ = fmt.Fprintf(both, header, Format, storeFormat) // a failure stays with the buffer
	return w
}

// Write adds an item.
func (w *Writer) Write(item Item) error { return w.encoder.Encode(item) }

// Close ends the file. Without it the file is refused as cut short.
func (w *Writer) Close() error {
	if err := w.encoder.Encode(Item{}); err != nil {
		return err
	}
	if _, err := w.out.Write(w.sum.Sum(nil)); err != nil {
		return err
	}
	return w.out.Flush()
}

// Reader reads a backup file that has been checked whole.
type Reader struct{ decoder *gob.Decoder }

// Open reads the file once to check it, and refuses one of a store newer than storeFormat.
func Open(file io.ReaderAt, size int64, storeFormat int) (*Reader, error) {
	body := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 1<<20)
	line, err := body.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, err
	}
	var format, store int
	if _, err := fmt.Sscanf(string(line), header, &format, &store); err != nil {
		return nil, fault.New(fault.InvalidInput, "the file is not a backup made by rollcall backup; if it was compressed, unpack it first")
	}
	if format > Format || store > storeFormat {
		return nil, fault.New(fault.InvalidInput, "the backup was made by a newer Rollcall (file format %d, store format %d); upgrade Rollcall", format, store)
	}
	sum, stored := sha256.New(), make([]byte, sha256.Size)
	length := max(0, size-sha256.Size)
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, length)); err != nil {
		return nil, err
	}
	if _, err := file.ReadAt(stored, length); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Equal(sum.Sum(nil), stored) {
		return nil, fault.New(fault.InvalidInput, "the backup is damaged or cut short: its checksum does not match")
	}
	return &Reader{gob.NewDecoder(body)}, nil
}

// Read returns the next item, or io.EOF after the last.
func (r *Reader) Read() (Item, error) {
	var item Item
	if err := r.decoder.Decode(&item); err != nil {
		return item, message.Errorf("the backup cannot be read: %w", err)
	}
	if item.Key == "" {
		return item, io.EOF
	}
	return item, nil
}
