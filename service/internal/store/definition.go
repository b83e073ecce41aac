package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/query"
)

// Defined reports whether a name of this kind stands for a text, and so has no sets: an audience or a formula.
func (k Kind) Defined() bool { return k == Audience || k == Formula }

// Definition is what is stored of an audience or a formula, whose Query is a metric. The zero Definition stands for none.
type Definition struct{ Query, Description string }

// Definition returns that of a record, which may be nil.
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

// ErrDefinitionChanged refuses a change that was made from an older definition.
func ErrDefinitionChanged(kind Kind) error {
	return fault.InField("version", fault.New(fault.Conflict,
		"someone else saved this %s after you opened it, so your change was not saved; look at theirs, and then save again", kind))
}

// definitionScript writes a definition if it is as it was read, or is already as wanted.
// It does nothing to a name of another kind.
//
// KEYS: names, record. ARGV: name, kind, the query and the description as read, then as wanted, then any more
// fields and values. Reply: "done", "changed", or the other kind.
var definitionScript = conn.NewScript(`
local kind = redis.call('HGET', KEYS[1], ARGV[1]) or ARGV[2]
if kind ~= ARGV[2] then return {kind} end
local stored = redis.call('HMGET', KEYS[2], 'query', 'description')
local function is(i) return (stored[1] or '') == ARGV[i] and (stored[2] or '') == ARGV[i+1] end
if not is(3) and not is(5) then return {'changed'} end
if ARGV[5] == '' then
	redis.call('HDEL', KEYS[1], ARGV[1])` + countRemovalLua + `
	redis.call('DEL', KEYS[2])
else
	redis.call('HSET', KEYS[2], 'kind', kind, 'query', ARGV[5], 'description', ARGV[6], unpack(ARGV, 7))
	redis.call('HSET', KEYS[1], ARGV[1], kind)
end
return {'done'}
`)

// SwapDefinition replaces one definition of an audience or a formula with another. So it also creates and deletes.
func (s *Store) SwapDefinition(ctx context.Context, kind Kind, name string, old, next Definition) error {
	return s.swapDefinition(ctx, kind, name, old, next)
}

func (s *Store) swapDefinition(ctx context.Context, kind Kind, name string, old, next Definition, fields ...any) error {
	call := &conn.Call{
		Script: definitionScript,
		Keys:   []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, name)},
		Args:   append([]any{name, string(kind), old.Query, old.Description, next.Query, next.Description}, fields...),
	}
	if err := s.redis.Run(ctx, call); err != nil || call.Reply[0] == "done" {
		return err
	}
	if call.Reply[0] == "changed" {
		return ErrDefinitionChanged(kind)
	}
	return Kind(call.Reply[0]).Accept(name, kind)
}

// Definitions returns the record of every audience and formula, sorted by name.
func (s *Store) Definitions(ctx context.Context) ([]*Record, error) {
	return s.records(ctx, Kind.Defined)
}

// fieldRenames is in the record of a definition's new name until the old one has gone. It has the old name,
// so that a renaming which was stopped can be told from a name that is taken.
const fieldRenames = "renames"

// BeginRename gives a definition to a new name too.
func (s *Store) BeginRename(ctx context.Context, old *Record, to string) error {
	return s.swapDefinition(ctx, old.Kind, to, Definition{}, old.Definition(), fieldRenames, old.Name)
}

// RenameBegun reports whether BeginRename made a name from another, and the two still have one definition.
func (s *Store) RenameBegun(ctx context.Context, old *Record, to string) (bool, error) {
	stored, err := s.redis.HMGet(ctx, keyspace.Record.Key(s.prefix, to), fieldRenames, "query", "description").Result()
	return slices.Equal(stored, []any{old.Name, old.Query, old.Description}), s.redis.Explain(err)
}

// endRenameScript deletes the old name of a definition, and the mark on the new one.
//
// KEYS: names, the old record, the new record. ARGV: the old name, the mark's field. Reply: nothing.
var endRenameScript = conn.NewScript(`
if redis.call('HDEL', KEYS[3], ARGV[2]) == 1 then
	redis.call('HDEL', KEYS[1], ARGV[1])` + countRemovalLua + `
	redis.call('DEL', KEYS[2])
end
return {}
`)

// EndRename deletes the old name of a definition.
func (s *Store) EndRename(ctx context.Context, from, to string) error {
	return s.redis.Run(ctx, &conn.Call{
		Script: endRenameScript,
		Keys:   []string{keyspace.Names.Key(s.prefix), keyspace.Record.Key(s.prefix, from), keyspace.Record.Key(s.prefix, to)},
		Args:   []any{from, fieldRenames},
	})
}

// Mentions lists the queries in the definition of an audience or a formula, with each formula in it as a name.
// It is empty for any other kind, and for a definition that was lost.
func (r *Record) Mentions() []query.Expr {
	switch r.Kind {
	case Audience:
		if expr, err := query.Parse(r.Query); err == nil {
			return []query.Expr{expr}
		}
	case Formula:
		metric, _ := query.ParseMetric(r.Query)
		return query.Mentions(metric)
	}
	return nil
}
