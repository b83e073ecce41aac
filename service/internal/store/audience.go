package store

import (
	"context"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// audienceScript writes an audience, or deletes it if the query is "". It does
// nothing to a name of another kind.
//
// KEYS: names, record. ARGV: name, query, description. Reply: the kind that the name had, or "".
var audienceScript = conn.NewScript(`
local kind = redis.call('HGET', KEYS[1], ARGV[1]) or ''
if kind ~= '' and kind ~= 'audience' then return {kind} end
if ARGV[2] == '' then
	redis.call('HDEL', KEYS[1], ARGV[1])
	redis.call('DEL', KEYS[2])
else
	redis.call('HSET', KEYS[2], 'kind', 'audience', 'query', ARGV[2], 'description', ARGV[3])
	redis.call('HSET', KEYS[1], ARGV[1], 'audience')
end
return {kind}
`)

// PutAudience defines an audience, or deletes it if the query is empty.
func (s *Store) PutAudience(ctx context.Context, name, query, description string) error {
	call := &conn.Call{Script: audienceScript, Keys: []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, name)}, Args: []any{name, query, description}}
	if err := s.redis.Run(ctx, call); err != nil || call.Reply[0] == "" {
		return err
	}
	return Kind(call.Reply[0]).Accept(name, Audience)
}

// Audiences returns the record of every audience, sorted by name.
func (s *Store) Audiences(ctx context.Context) ([]*Record, error) {
	return s.records(ctx, func(kind Kind) bool { return kind == Audience })
}
