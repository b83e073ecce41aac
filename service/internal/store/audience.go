package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// Definition is what is stored of an audience. The zero Definition stands for no audience.
type Definition struct{ Query, Description string }

// Definition returns that of an audience's record, which may be nil.
func (r *Record) Definition() Definition {
	if r == nil {
		return Definition{}
	}
	return Definition{r.Query, r.Description}
}

// Version stands for a definition in a form or a request. It is a digest, so nothing has to be stored for it.
func (d Definition) Version() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q%q", d.Query, d.Description)))
}

// ErrAudienceChanged refuses a change that was made from an older definition.
var ErrAudienceChanged = fault.InField("version", fault.New(fault.Conflict,
	"someone else saved this audience after you opened it, so your change was not saved; look at theirs, and then save again"))

// audienceScript writes an audience if it is as it was read, or is already as wanted.
// It does nothing to a name of another kind.
//
// KEYS: names, record. ARGV: name, the query and the description as read, then as wanted, then any more
// fields and values. Reply: "done", "changed", or the other kind.
var audienceScript = conn.NewScript(`
local kind = redis.call('HGET', KEYS[1], ARGV[1]) or 'audience'
if kind ~= 'audience' then return {kind} end
local stored = redis.call('HMGET', KEYS[2], 'query', 'description')
local function is(i) return (stored[1] or '') == ARGV[i] and (stored[2] or '') == ARGV[i+1] end
if not is(2) and not is(4) then return {'changed'} end
if ARGV[4] == '' then
	redis.call('HDEL', KEYS[1], ARGV[1])` + countRemovalLua + `
	redis.call('DEL', KEYS[2])
else
	redis.call('HSET', KEYS[2], 'kind', 'audience', 'query', ARGV[4], 'description', ARGV[5], unpack(ARGV, 6))
	redis.call('HSET', KEYS[1], ARGV[1], 'audience')
end
return {'done'}
`)

// SwapAudience replaces one definition of an audience with another. So it also creates and deletes.
func (s *Store) SwapAudience(ctx context.Context, name string, old, next Definition) error {
	return s.swapAudience(ctx, name, old, next)
}

func (s *Store) swapAudience(ctx context.Context, name string, old, next Definition, fields ...any) error {
	call := &conn.Call{
		Script: audienceScript,
		Keys:   []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, name)},
		Args:   append([]any{name, old.Query, old.Description, next.Query, next.Description}, fields...),
	}
	if err := s.redis.Run(ctx, call); err != nil || call.Reply[0] == "done" {
		return err
	}
	if call.Reply[0] == "changed" {
		return ErrAudienceChanged
	}
	return Kind(call.Reply[0]).Accept(name, Audience)
}

// Audiences returns the record of every audience, sorted by name.
func (s *Store) Audiences(ctx context.Context) ([]*Record, error) {
	return s.records(ctx, func(kind Kind) bool { return kind == Audience })
}

// fieldRenames is in the record of an audience's new name until the old one has gone. It has the old name,
// so that a renaming which was stopped can be told from a name that is taken.
const fieldRenames = "renames"

// BeginRename gives an audience's definition to a new name too.
func (s *Store) BeginRename(ctx context.Context, old *Record, to string) error {
	return s.swapAudience(ctx, to, Definition{}, old.Definition(), fieldRenames, old.Name)
}

// RenameBegun reports whether BeginRename made a name from an audience, and the two still have one definition.
func (s *Store) RenameBegun(ctx context.Context, old *Record, to string) (bool, error) {
	stored, err := s.redis.HMGet(ctx, keyspace.Record.Key(s.prefix, to), fieldRenames, "query", "description").Result()
	return slices.Equal(stored, []any{old.Name, old.Query, old.Description}), s.redis.Explain(err)
}

// endRenameScript deletes the old name of an audience, and the mark on the new one.
//
// KEYS: names, the old record, the new record. ARGV: the old name, the mark's field. Reply: nothing.
var endRenameScript = conn.NewScript(`
if redis.call('HDEL', KEYS[3], ARGV[2]) == 1 then
	redis.call('HDEL', KEYS[1], ARGV[1])` + countRemovalLua + `
	redis.call('DEL', KEYS[2])
end
return {}
`)

// EndRename deletes the old name of an audience.
func (s *Store) EndRename(ctx context.Context, from, to string) error {
	return s.redis.Run(ctx, &conn.Call{
		Script: endRenameScript,
		Keys:   []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, from), keyspace.Record.Key(s.prefix, to)},
		Args:   []any{from, fieldRenames},
	})
}
