// Package upload holds the files of the Import page between its steps, and
// imports them in the background. They belong to one process and end with it.
package upload

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/fault"
)

// The limits on uploads.
const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 1_000_000_000
	// MaxHeld is how many uploads one owner may have. The oldest finished import makes room for a new file.
	MaxHeld = 10
	// Lifetime is how long an upload is kept after its last use.
	Lifetime = time.Hour
)

// Store holds the uploads of one server.
type Store struct {
	service *service.Service
	log     *slog.Logger
	// turn lets one import run at a time, since each gathers its file's sets in memory.
	turn    chan struct{}
	running sync.WaitGroup

	mu sync.Mutex
	// held has the oldest first.
	held     []*entry
	arriving map[string]int
	closed   bool
}

type entry struct {
	Upload
	// file is nil once it is imported.
	file   *os.File
	expiry *time.Timer
	cancel context.CancelFunc
	// digest stands for the file and the form that sent it. Only AddOnce sets it.
	digest string
}

// NewStore makes an empty store. log gets the failures that are not a file's fault.
func NewStore(svc *service.Service, log *slog.Logger) *Store {
	return &Store{service: svc, log: log, turn: make(chan struct{}, 1), arriving: map[string]int{}}
}

// TooLarge returns the error for a file that is larger than MaxBytes.
func TooLarge() error {
	return fault.New(fault.TooLarge, "the file is larger than %s; compress it with gzip, split it, or use the import command", humanize.Bytes(MaxBytes))
}

var errStopping = fault.New(fault.Unavailable, "Rollcall is stopping; upload the file again when it is back")

// Add streams a file into the store, and returns its id.
func (s *Store) Add(owner, name string, content io.Reader) (string, error) {
	if err := s.reserve(owner); err != nil {
		return "", err
	}
	file, size, err := receive(content, MaxBytes)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.arriving[owner]--
	if err != nil {
		return "", err
	}
	if s.closed {
		discard(file)
		return "", errStopping
	}
	e := &entry{Upload: Upload{ID: rand.Text(), Name: name, Owner: owner, Size: size}, file: file, cancel: func() {}}
	e.expiry = time.AfterFunc(Lifetime, func() { s.Remove(e.ID) })
	s.held = append(s.held, e)
	return e.ID, nil
}

func (s *Store) reserve(owner string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.list(owner))+s.arriving[owner] >= MaxHeld {
		done := slices.IndexFunc(s.held, func(e *entry) bool { return e.Owner == owner && e.Stage == Done })
		if done < 0 {
			return fault.New(fault.Conflict, "%d files are waiting already; import or remove one of them first", MaxHeld)
		}
		s.drop(s.held[done])
	}
	s.arriving[owner]++
	return nil
}

// find returns an upload and restarts its lifetime. The caller holds the lock.
func (s *Store) find(id string) (*entry, error) {
	i := slices.IndexFunc(s.held, func(e *entry) bool { return e.ID == id })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "This upload is gone: it was removed, lay unused for an hour, or Rollcall was restarted. Upload the file again.")
	}
	s.held[i].expiry.Reset(Lifetime)
	return s.held[i], nil
}

// Open gives an upload as it is now, and its content, which is nil once it is imported.
func (s *Store) Open(id string) (Upload, *io.SectionReader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	switch {
	case err != nil:
		return Upload{}, nil, err
	case e.file == nil:
		return e.Upload, nil, nil
	}
	return e.Upload, io.NewSectionReader(e.file, 0, e.Size), nil
}

// List is one owner's uploads, the newest first.
func (s *Store) List(owner string) []Upload {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list(owner)
}

func (s *Store) list(owner string) (list []Upload) {
	for _, e := range slices.Backward(s.held) {
		if e.Owner == owner {
			list = append(list, e.Upload)
		}
	}
	return list
}

// Remove deletes an upload, unless it is being imported. It reports whether the upload is gone.
func (s *Store) Remove(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	if err != nil {
		return true
	}
	if e.Stage.Running() {
		return false
	}
	s.drop(e)
	return true
}

func (s *Store) drop(e *entry) {
	e.expiry.Stop()
	if e.file != nil {
		discard(e.file)
	}
	s.held = slices.DeleteFunc(s.held, func(other *entry) bool { return other == e })
}

// Close stops the imports, waits for them, and deletes every file.
func (s *Store) Close() {
	s.mu.Lock()
	s.closed = true
	for _, e := range s.held {
		e.cancel()
	}
	s.mu.Unlock()
	s.running.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.held) > 0 {
		s.drop(s.held[0])
	}
}
