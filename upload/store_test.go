package upload

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollcall/service/fault"
	"rollcall/service/importer"
)

func storeWithFile(t *testing.T) (*Store, string) {
	t.Helper()
	s := NewStore(nil, slog.New(slog.DiscardHandler))
	t.Cleanup(s.Close)
	id, err := s.Add("ann", "ids.txt", strings.NewReader("1\n2\n"))
	if err != nil {
		t.Fatal(err)
	}
	return s, id
}

// pass moves the clock of a synctest bubble, which takes no real time.
func pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

func TestUnusedFileIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, id := storeWithFile(t)
		pass(Lifetime - time.Minute)
		_, content, err := s.Open(id)
		pass(Lifetime - time.Minute)
		if err != nil || len(s.List("ann")) != 1 {
			t.Fatalf("a file in use is gone: %v", err)
		}
		pass(time.Minute)
		if _, err := io.ReadAll(content); len(s.List("ann")) != 0 || !errors.Is(err, os.ErrClosed) {
			t.Errorf("the store holds %v, and reading gives %v", s.List("ann"), err)
		}
	})
}

func TestImportOutlivesItsLifetimeUntilCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, id := storeWithFile(t)
		s.turn <- struct{}{} // another import is under way
		if err := s.Start(t.Context(), id, importer.Options{Tag: "vip"}, ""); err != nil {
			t.Fatal(err)
		}
		pass(3 * Lifetime)
		if held, _, _ := s.Open(id); held.Stage != Queued || s.Remove(id) {
			t.Fatalf("the waiting import is %+v", held)
		}
		s.Cancel(id)
		synctest.Wait()
		if held, content, _ := s.Open(id); held.Stage != Cancelled || held.PartlyWritten() || content == nil {
			t.Errorf("the cancelled import is %+v", held)
		}
	})
}

func TestReceiveStopsAtTheLimitAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	if _, _, err := receive(strings.NewReader("12345"), 4); err == nil || fault.From(err).Code != fault.TooLarge {
		t.Errorf("5 bytes give %v", err)
	}
	file, size, err := receive(strings.NewReader("1234"), 4)
	if err != nil || size != 4 {
		t.Fatalf("4 bytes give %d, %v", size, err)
	}
	discard(file)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestARefusalWhileWritingLeavesAPartWritten(t *testing.T) {
	for stage, want := range map[Stage]bool{Reading: false, Writing: true} {
		s, id := storeWithFile(t)
		e, err := s.find(id)
		if err != nil {
			t.Fatal(err)
		}
		e.Stage = stage
		s.finish(e, &importer.Summary{Writing: true}, fault.InField("add", fault.New(fault.Conflict, "other totals")), false)
		if e.PartlyWritten() != want || !e.RefusedForTotals() {
			t.Errorf("an import that was refused at stage %d is %+v", stage, e.Upload)
		}
	}
}
