// Package store keeps sets of users in Redis: segments and their indexes, the
// catalog of what should exist, and the dictionary of text ids. It knows nothing
// of queries. docs/storage.md describes the format.
//
// A write goes to the dictionary, then the catalog, then the data. These lie in
// different Cluster slots, so each step is safe to repeat. Reading never writes.
package store

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/message"
	"rollcall/service/period"
)

// maxInFlight bounds the bytes that one process has asked Redis for at a time.
// Redis 7.0 counts reply buffers against maxmemory, and would evict for them.
const maxInFlight = 16 << 20

// Options is how a process asked to use a store.
type Options struct {
	Prefix string
	// Timezone and IDs are empty to follow the store.
	Timezone string
	IDs      IDKind
	Now      func() time.Time
	Limits   Limits
}

// Store is one prefix of one Redis.
type Store struct {
	redis    *conn.Conn
	prefix   string // with its colon
	options  Options
	inFlight *semaphore.Weighted
	attached atomic.Pointer[attachmentsAt]
	format   atomic.Int32
	erasures sync.Map // Segment → erasures
	kept     keptLists
	listed   listedDays
	folding  sync.Map // the keys of the totals that are being folded
	memo     atomic.Pointer[memo]
}

// New checks the options. Settings checks them against the store.
func New(redis *conn.Conn, options Options) (*Store, error) {
	if strings.ContainsAny(options.Prefix, "{}") {
		return nil, fault.Invalid("prefix", "the prefix %q has a brace, which Redis Cluster would read as a hash tag", options.Prefix)
	}
	if options.IDs != "" && options.IDs != AutoIDs && options.IDs != TextIDs {
		return nil, fault.Invalid("ids", "ids must be auto or text, not %q", options.IDs)
	}
	if err := options.Limits.check(); err != nil {
		return nil, err
	}
	return &Store{redis: redis, prefix: options.Prefix + ":", options: options, inFlight: semaphore.NewWeighted(maxInFlight)}, nil
}

func (s *Store) now() int64 { return s.options.Now().Unix() }

func (s *Store) today(zone *time.Location) period.Day { return period.DayOf(s.options.Now().In(zone)) }

// Exclusively waits for the lock of a job, and runs work under it, on the master.
func (s *Store) Exclusively(ctx context.Context, job string, work func(context.Context) error) error {
	// A store that is of a newer format, or is being restored, must not get the lock's key.
	if _, err := s.Settings(ctx); err != nil {
		return err
	}
	return s.redis.AwaitLock(conn.OnMaster(ctx), s.LockKey(job), work)
}

// errContended is the error of a retry loop that other writers have overtaken too often.
func errContended(what message.Message) error {
	return fault.New(fault.Unavailable, "other writers kept changing %s; try again", what)
}
