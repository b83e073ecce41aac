package upload

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
)

// AddOnce is Add for a form that may be sent twice. If the same file came under the same key and still waits for
// its import, the copy is dropped and the first one's id is returned. Without a key, every file is a new one.
func (s *Store) AddOnce(owner, key, name string, content io.Reader) (string, error) {
	if key == "" {
		return s.Add(owner, name, content)
	}
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q%q%q", owner, key, name)
	id, err := s.Add(owner, name, io.TeeReader(content, hash))
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	added, err := s.find(id)
	if err != nil {
		return "", err
	}
	digest := string(hash.Sum(nil))
	if first := slices.IndexFunc(s.held, func(e *entry) bool { return e.digest == digest && e.file != nil }); first >= 0 {
		id = s.held[first].ID
		s.drop(added)
	}
	added.digest = digest
	return id, nil
}
