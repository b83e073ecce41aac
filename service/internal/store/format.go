package store

import (
	"context"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// Format is the newest storage format that this code reads and writes. New stores have it.
const Format = 2

// Format is the store's format when its settings were last read, or 0 if it had none yet.
func (s *Store) Format() int { return int(s.format.Load()) }

// raiseFormatScript gives both keys with the settings a format, unless they have a newer one.
//
// KEYS: meta, its copy. ARGV: the format. Reply: nothing.
var raiseFormatScript = conn.NewScript(conn.EvenIfFull + `
for _, key in ipairs(KEYS) do
	if (tonumber(redis.call('HGET', key, 'format')) or math.huge) < tonumber(ARGV[1]) then redis.call('HSET', key, 'format', ARGV[1]) end
end
return {}
`)

// Raise gives the store the newest format, and returns the one that it had. All that is stored is valid in that
// format as it is, so this is one step, and from then on an older Rollcall refuses the store.
func (s *Store) Raise(ctx context.Context) (from int, err error) {
	ctx = conn.OnMaster(ctx)
	settings, err := s.Settings(ctx)
	if err != nil || !settings.Upgradable() {
		return settings.Format, err
	}
	keys := []string{keyspace.Meta.Key(s.prefix), keyspace.MetaCopy.Key(s.prefix)}
	if err := s.redis.Run(ctx, &conn.Call{Script: raiseFormatScript, Keys: keys, Args: []any{Format}}); err != nil {
		return settings.Format, err
	}
	_, err = s.Settings(ctx)
	return settings.Format, err
}

// raiseOnce is Raise for a write that is frequent. It costs nothing once the store is known to have the newest format.
func (s *Store) raiseOnce(ctx context.Context) (err error) {
	if s.Format() < Format {
		_, err = s.Raise(ctx)
	}
	return err
}

// Upgradable reports whether the store has an older format than new ones get.
func (s Settings) Upgradable() bool { return s.Format < Format }
