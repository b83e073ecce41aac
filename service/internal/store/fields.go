package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

const (
	// MaxFields is how many fields that were seen and not kept are remembered.
	MaxFields = 5_000
	// fieldLifetime is how long one is remembered after it was last seen.
	fieldLifetime = 7 * 24 * time.Hour
)

// Field is a field of an event, or without an Event a trait of a user, that was sent and is not kept. No name has a line break.
type Field struct {
	Event, Name string
	Numeric     bool
}

func (f Field) member() string {
	return f.Event + "\n" + f.Name + "\n" + strconv.FormatBool(f.Numeric)
}

// noteFieldsScript notes when fields were seen, and drops those that are too old or too many, the oldest first.
//
// KEYS: the fields. ARGV: the time and the lifetime in seconds, the most fields, then the fields. Reply: nothing.
var noteFieldsScript = conn.NewScript(conn.EvenIfFull + `
for a = 4, #ARGV do redis.call('ZADD', KEYS[1], ARGV[1], ARGV[a]) end
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', string.format('%.0f', ARGV[1] - ARGV[2]))
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -1 - tonumber(ARGV[3]))
redis.call('EXPIRE', KEYS[1], ARGV[2])
return {}
`)

// NoteFields remembers that fields were seen now.
func (s *Store) NoteFields(ctx context.Context, fields []Field) error {
	if err := s.raiseOnce(ctx); err != nil {
		return err
	}
	call := &conn.Call{Script: noteFieldsScript, Keys: []string{keyspace.Fields.Key(s.prefix)}, Args: []any{s.now(), int(fieldLifetime.Seconds()), MaxFields}}
	for _, field := range fields {
		call.Args = append(call.Args, field.member())
	}
	return s.redis.Run(ctx, call)
}

// Fields returns when each field was last seen. One that was seen both as a number and as text is there twice.
func (s *Store) Fields(ctx context.Context) (map[Field]time.Time, error) {
	recent := &redis.ZRangeBy{Min: fmt.Sprint("(", s.options.Now().Add(-fieldLifetime).Unix()), Max: "+inf"}
	found, err := s.redis.ZRangeByScoreWithScores(ctx, keyspace.Fields.Key(s.prefix), recent).Result()
	if err != nil {
		return nil, s.redis.Explain(err)
	}
	fields := make(map[Field]time.Time, len(found))
	for _, z := range found {
		if parts := strings.Split(fmt.Sprint(z.Member), "\n"); len(parts) == 3 {
			fields[Field{parts[0], parts[1], parts[2] == "true"}] = time.Unix(int64(z.Score), 0).UTC()
		}
	}
	return fields, nil
}

// forgetFields drops the fields that were seen with an event.
func (s *Store) forgetFields(ctx context.Context, event string) error {
	fields, err := s.Fields(ctx)
	if err != nil {
		return err
	}
	return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for field := range fields {
			if field.Event == event {
				p.ZRem(ctx, keyspace.Fields.Key(s.prefix), field.member())
			}
		}
	})
}
