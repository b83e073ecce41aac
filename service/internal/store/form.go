package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

const (
	// claimLifetime is how long a server that has died can hold up the repeat of a form.
	claimLifetime = time.Minute
	// claimPoll is how often a repeat asks whether the first post has ended.
	claimPoll = 50 * time.Millisecond
)

// FormClaim is one server's turn to handle a posted form. It is kept in the same kind of key as a Request.
type FormClaim struct {
	// Outcome is what an earlier post of the same content came to. If there is one, there is nothing left to do.
	Outcome string

	store *Store
	// key holds pending while the form is being handled, and then done followed by the outcome.
	key, pending, done string
}

// claimFormScript claims a form, unless the same content is done, or pending on another server.
//
// KEYS: the request. ARGV: how any pending value begins, this server's, how a done one begins, the lifetime in ms.
// Reply: "mine", "wait", or "done" and the outcome.
var claimFormScript = conn.NewScript(`
local held = redis.call('GET', KEYS[1]) or ''
if held:sub(1, #ARGV[3]) == ARGV[3] then return {'done', held:sub(#ARGV[3] + 1)} end
if held:sub(1, #ARGV[1]) == ARGV[1] and held ~= ARGV[2] then return {'wait'} end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[4])
return {'mine'}
`)

// ClaimForm takes the turn to handle a form with some content, waiting while another server has it. Other content
// takes the place of what the form was last posted with.
func (s *Store) ClaimForm(ctx context.Context, form, content, server string) (*FormClaim, error) {
	// A store that is of a newer format, or is being restored, must not get the key.
	if _, err := s.Settings(ctx); err != nil {
		return nil, err
	}
	anyPending := content + ":pending:"
	claim := &FormClaim{
		store: s, key: keyspace.Request.Key(s.prefix, fmt.Sprintf("%.16x", sha256.Sum256([]byte("form "+form)))),
		pending: anyPending + server, done: content + ":done:",
	}
	for {
		call := &conn.Call{Script: claimFormScript, Keys: []string{claim.key}, Args: []any{anyPending, claim.pending, claim.done, claimLifetime.Milliseconds()}}
		if err := s.redis.Run(ctx, call); err != nil {
			return nil, err
		}
		switch call.Reply[0] {
		case "mine":
			return claim, nil
		case "done":
			claim.Outcome = call.Reply[1]
			return claim, nil
		}
		time.Sleep(claimPoll) // the next call notices a context that has ended
	}
}

// endClaimScript replaces a claim that is still held, or deletes it.
//
// KEYS: the request. ARGV: the pending value, the new one or "", its lifetime in ms. Reply: nothing.
var endClaimScript = conn.NewScript(`
if redis.call('GET', KEYS[1]) == ARGV[1] then
	redis.call('DEL', KEYS[1])
	if ARGV[2] ~= '' then redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
end
return {}
`)

// Finish keeps the outcome for the repeats that come within a time.
func (c *FormClaim) Finish(ctx context.Context, outcome string, keep time.Duration) {
	c.end(ctx, c.done+outcome, keep)
}

// Release lets the next post of the form be handled.
func (c *FormClaim) Release(ctx context.Context) { c.end(ctx, "", 0) }

// end ignores a failure, since the claim then expires.
func (c *FormClaim) end(ctx context.Context, value string, keep time.Duration) {
	_ = c.store.redis.Run(ctx, &conn.Call{Script: endClaimScript, Keys: []string{c.key}, Args: []any{c.pending, value, keep.Milliseconds()}})
}
