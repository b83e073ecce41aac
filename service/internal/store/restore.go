package store

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/backup"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// Restore writes the items of a Dump into an empty store. Until it has ended the store
// refuses every other use, and a Restore that was stopped is made good by another.
func (s *Store) Restore(ctx context.Context, next func() (backup.Item, error)) error {
	if err := s.requireEmpty(ctx); err != nil {
		return err
	}
	return s.redis.AwaitLock(ctx, s.LockKey("restore"), func(ctx context.Context) error {
		if err := s.requireEmpty(ctx); err != nil {
			return err
		}
		if err := s.clear(ctx); err != nil {
			return err
		}
		for done := false; !done; {
			var failure error
			err := s.redis.Pipe(ctx, func(p redis.Pipeliner) { done, failure = s.queue(ctx, p, next) })
			if err := errors.Join(failure, err); err != nil {
				return err
			}
		}
		return s.redis.Explain(s.redis.HDel(ctx, keyspace.Meta.Key(s.prefix), "restoring").Err())
	})
}

// requireEmpty returns an error if the store is in use. What a stopped Restore has left does not count.
func (s *Store) requireEmpty(ctx context.Context) error {
	meta, err := s.readMeta(ctx)
	if err != nil || meta.Restoring != "" {
		return err
	}
	occupies := func(kind *keyspace.Kind) bool { return kind.Restore == keyspace.Occupies }
	return s.scanKinds(ctx, occupies, func(keys []scannedKey) error {
		if len(keys) == 0 {
			return nil
		}
		return fault.New(fault.Conflict, "the store is not empty (it has %q); restore into another Redis, database or --prefix", keys[0].text)
	})
}

// clear marks the store as being restored, and leaves nothing else in it.
func (s *Store) clear(ctx context.Context) error {
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		p.HSet(ctx, keyspace.Meta.Key(s.prefix), "restoring", "1")
		p.HDel(ctx, keyspace.Meta.Key(s.prefix), "format", "timezone", "ids", "next", "skipped", "attached", "links", "merging")
	})
	if err != nil {
		return err
	}
	removed := func(kind *keyspace.Kind) bool { return kind.Restore != keyspace.Ignored }
	return s.scanKinds(ctx, removed, func(keys []scannedKey) error {
		return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for _, key := range keys {
				if key.Kind != keyspace.Meta {
					p.Unlink(ctx, key.text)
				}
			}
		})
	})
}

// writeCommands has the command that adds an item's values to a key of each type.
var writeCommands = map[keyspace.Type]string{keyspace.String: "set", keyspace.Hash: "hset", keyspace.List: "rpush", keyspace.SortedSet: "zadd"}

// queue fills one pipeline, and reports whether the items have run out.
func (s *Store) queue(ctx context.Context, p redis.Pipeliner, next func() (backup.Item, error)) (bool, error) {
	for bytes := 0; bytes < rewriteBytes && p.Len() < 2*keysPerCommand; {
		item, err := next()
		if errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		key, now := s.prefix+item.Key, s.options.Now()
		command := writeCommands[keyspace.Type(item.Type)]
		if command == "" || keyspace.Parse(s.prefix, key).Kind == nil {
			return false, fault.New(fault.InvalidInput, "the backup has a key that no store has: %.80q", item.Key)
		}
		args := []any{command, key}
		for _, value := range item.Values {
			args, bytes = append(args, value), bytes+len(value)
		}
		if item.Deadline != 0 {
			args = append(args, "px", ttl(item.Deadline, now))
		}
		if item.Deadline == 0 || now.Before(time.Unix(item.Deadline, 0)) {
			_ = p.Process(ctx, conn.Once(ctx, args...)) // only queues
		}
	}
	return false, nil
}
