//go:build !windows

package redisproc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"rollcall/service/message"
)

// recently is how long a server's death explains the failures of its clients, which go on while its replacement loads.
const recently = time.Minute

// diskTrouble says that the disk of dir is full if that has stopped its server, and otherwise says nothing.
// The log lies on the same disk, and so may lack the server's last words; but then the disk takes nothing from us either.
func diskTrouble(dir string) message.Message {
	// In this order, since a restart renames the first to the second.
	if diedWriting(filepath.Join(dir, logName)) || diedWriting(filepath.Join(dir, logName+".old")) || takesNothing(dir) {
		return message.New("the disk of %s is full or failing, which stops the private Redis server at a write; make room there", dir)
	}
	return message.Message{}
}

func diedWriting(logPath string) bool {
	info, err := os.Stat(logPath)
	if err != nil || time.Since(info.ModTime()) > recently {
		return false
	}
	log, _ := os.ReadFile(logPath) // one that has just been renamed is read under its other name
	// Redis ends both of its messages, for a failed write and a failed sync, with the policy.
	return strings.Contains(string(log), "AOF fsync policy is 'always'")
}

func takesNothing(dir string) bool {
	file, err := os.CreateTemp(dir, "room-")
	if err == nil {
		_, err = file.Write(make([]byte, 4096))
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// explainStart puts advice before the error of a server that would not start.
func explainStart(dir string, err error) error {
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "Can't handle RDB format version"):
		return message.Errorf("%s was written by a newer Redis than the one on PATH, which cannot read it; put the newer one back. "+
			"To change servers, use rollcall backup with the one and rollcall restore with the other. %w", dir, err)
	case takesNothing(dir):
		return message.Errorf("the disk of %s is full; make room there. %w", dir, err)
	}
	return err
}
