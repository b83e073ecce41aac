package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// RepeatWindow is how long a Request is remembered.
const RepeatWindow = time.Hour

// Request is a write that may be sent more than once, as its first attempt fixed it.
type Request struct {
	// Time stands for "now" in every attempt, so that a repeat after midnight means the same day.
	Time time.Time
	// Nonce names the receipts of its edits. A write that is not to be repeated has none. It follows from the key and the
	// body, so that a repeat finds the receipts even if a failover or an eviction has lost the request.
	Nonce string
	// Done says that an attempt has ended well, with Answer.
	Done   bool
	Answer string

	key, digest string
	mine        bool
}

func (r Request) String() string {
	done := 0
	if r.Done {
		done = 1
	}
	return fmt.Sprintf("%s:%d:%s:%d:%s", r.digest, r.Time.Unix(), r.Nonce, done, r.Answer)
}

// Attempt begins a write under an idempotency key, or joins the one that has it.
// digest tells a repeat from another write that reuses the key.
func (s *Store) Attempt(ctx context.Context, key, digest string) (Request, error) {
	// A store that is of a newer format, or is being restored, must not get the request's key.
	if _, err := s.Settings(ctx); err != nil {
		return Request{}, err
	}
	proposed := Request{Time: s.options.Now(), Nonce: fmt.Sprintf("%.13x", sha256.Sum256([]byte(digest+":"+key))), digest: digest}
	key = keyspace.Request.Key(s.prefix, fmt.Sprintf("%.16x", sha256.Sum256([]byte(key)))) // a digest, since the key may be any text
	var (
		first *redis.BoolCmd
		read  *redis.StringCmd
	)
	err := s.redis.Pipe(conn.OnMaster(ctx), func(p redis.Pipeliner) {
		first = p.SetNX(ctx, key, proposed.String(), RepeatWindow)
		read = p.Get(ctx, key)
	})
	if err != nil {
		return Request{}, err
	}
	if read.Err() != nil {
		return Request{}, errContended(message.New("the request"))
	}
	var fields [5]string
	if split(read.Val(), fields[:]); fields[0] != digest {
		return Request{}, fault.New(fault.Conflict, "that Idempotency-Key was used within the last hour for a different request; give each request its own")
	}
	return Request{
		Time: time.Unix(number(fields[1]), 0), Nonce: fields[2], Done: fields[3] == "1", Answer: fields[4],
		key: key, digest: digest, mine: first.Val(),
	}, nil
}

// Finish stores the answer of a request. The answer must have no colon. If storing fails, a repeat works the same answer
// out from the receipts.
func (s *Store) Finish(ctx context.Context, r Request, answer string) {
	r.Done, r.Answer = true, answer
	_ = s.redis.SetXX(ctx, r.key, r.String(), redis.KeepTTL).Err()
}

// Conclude finishes a request that has no answer, or abandons it if its outcome is a refusal of its input.
// After any other error it stays open for a repeat.
func (s *Store) Conclude(ctx context.Context, r Request, outcome error) {
	if outcome == nil {
		s.Finish(context.WithoutCancel(ctx), r, "")
	} else if fault.From(outcome).Code.BadInput() {
		s.Abandon(ctx, r)
	}
}

// Abandon frees the key of a request that was refused before it wrote anything. If
// that fails, the key is taken until it expires.
func (s *Store) Abandon(ctx context.Context, r Request) {
	if r.mine {
		_ = s.redis.Del(ctx, r.key).Err()
	}
}
