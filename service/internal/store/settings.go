package store

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// IDKind says which ids go through the dictionary.
type IDKind string

// The kinds of ids.
const (
	AutoIDs IDKind = "auto" // all but decimal numbers below 2^32
	TextIDs IDKind = "text" // all
)

// Settings is what holds for a whole store. Until a write fixes them, they are
// this process's choices.
type Settings struct {
	Zone *time.Location
	// ZoneGuessed says that Zone is UTC for want of a choice, which will do for a question but not for storing a day.
	ZoneGuessed bool
	IDs         IDKind
	Attached    Attachments
	Format      int
	// Links counts the links of anonymous ids that were ever made, and Merging those whose users are still to be merged.
	Links, Merging int64

	stamped, idsFixed, zoneFixed bool
}

type metaFields struct {
	Format    int    `redis:"format"`
	Timezone  string `redis:"timezone"`
	IDs       string `redis:"ids"`
	Attached  string `redis:"attached"`
	Restoring string `redis:"restoring"`
	Links     int64  `redis:"links"`
	Merging   int64  `redis:"merging"`
}

// Settings reads the store's settings. They are read for every request, since
// another process may have fixed them.
func (s *Store) Settings(ctx context.Context) (Settings, error) {
	meta, err := s.readMeta(ctx)
	if err != nil {
		return Settings{}, err
	}
	if meta.Restoring != "" {
		return Settings{}, fault.New(fault.Unavailable, "a backup is being restored into this store; if that was stopped, run it again")
	}
	zoneName := cmp.Or(s.options.Timezone, meta.Timezone, machineZone())
	zone, err := loadZone(cmp.Or(zoneName, "UTC"))
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{
		Zone:        zone,
		ZoneGuessed: zoneName == "",
		IDs:         cmp.Or(s.options.IDs, IDKind(meta.IDs), AutoIDs),
		Format:      cmp.Or(meta.Format, Format),
		Links:       meta.Links,
		Merging:     meta.Merging,
		stamped:     meta.Format != 0,
		idsFixed:    meta.IDs != "",
		zoneFixed:   meta.Timezone != "",
	}
	if settings.Attached, err = s.attachments(ctx, meta.Attached); err != nil {
		return Settings{}, err
	}
	return settings, settings.agreeWith(meta)
}

// CheckServer refuses a Redis that is too old to hold a store.
func (s *Store) CheckServer(ctx context.Context) error {
	return s.redis.RefuseOld(ctx, keyspace.Meta.Key(s.prefix))
}

// readMeta reads the copy too, which stands in if the meta key has been evicted.
func (s *Store) readMeta(ctx context.Context) (metaFields, error) {
	r := s.recollect(ctx)
	if item, found := r.find(ofMeta, place{segment: inCatalog}); found {
		return *item.meta, nil
	}
	var read, copied *redis.MapStringStringCmd
	reading, err := r.read(func() error {
		return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			read, copied = p.HGetAll(ctx, keyspace.Meta.Key(s.prefix)), p.HGetAll(ctx, keyspace.MetaCopy.Key(s.prefix))
		})
	})
	if err != nil {
		return metaFields{}, err
	}
	var meta metaFields
	if err := cmp.Or(copied.Scan(&meta), read.Scan(&meta)); err != nil {
		return meta, fault.New(fault.Unavailable, "the key %s is damaged: %w", keyspace.Meta.Key(s.prefix), err)
	}
	if meta.Format > Format {
		return meta, fault.New(fault.Unavailable,
			"the store has format %d, and this Rollcall knows only format %d; upgrade Rollcall", meta.Format, Format)
	}
	s.format.Store(int32(meta.Format))
	r.keep(ofMeta, place{segment: inCatalog}, memoItem{read: reading, meta: &meta})
	return meta, nil
}

func (s Settings) agreeWith(meta metaFields) error {
	if meta.Timezone != "" && meta.Timezone != s.Zone.String() {
		return fault.New(fault.Conflict,
			"the store's days begin in time zone %s, not %s; leave out --timezone, or use another --prefix", meta.Timezone, s.Zone)
	}
	if meta.IDs != "" && IDKind(meta.IDs) != s.IDs {
		return fault.New(fault.Conflict,
			"the store was first written with --ids %s, not %s; leave out --ids, or use another --prefix", meta.IDs, s.IDs)
	}
	return nil
}

// fixScript stores the settings that are not yet stored, in the meta key and its copy,
// and mends either from the other. The dictionary's counter, and the mark of a whole
// list of names, start only in a new store: one that has vanished must stay absent, or
// offsets would be given out twice.
//
// KEYS: meta, its copy, names, then other keys that only a used store has.
// ARGV: format, ids or "", first text offset, time zone or "".
// Reply: the stored ids and time zone, "new" if this call stored the zone, and the stored format.
var fixScript = conn.NewScript(`
if redis.call('EXISTS', unpack(KEYS)) == 0 then
	redis.call('HSET', KEYS[1], 'next', ARGV[3])
	redis.call('HSET', KEYS[3], '', '')
end
local function fix(field, value)
	value = redis.call('HGET', KEYS[1], field) or redis.call('HGET', KEYS[2], field) or value
	if value ~= '' then
		redis.call('HSET', KEYS[1], field, value)
		redis.call('HSET', KEYS[2], field, value)
	end
	return value
end
local format = fix('format', ARGV[1])
fix('attached', '')
local ids = fix('ids', ARGV[2])
local before = fix('timezone', '')
local zone = fix('timezone', (ARGV[2] == '' or ids == ARGV[2]) and ARGV[4] or '')
return {ids, zone, zone ~= before and 'new' or '', format}
`)

// Fixed reports whether the settings that a write depends on are permanent already. days says that it writes days.
func (s Settings) Fixed(days bool) bool { return s.idsFixed && (s.zoneFixed || !days) }

// Fix makes settings permanent before a write that depends on them. Only a write
// of days fixes the time zone.
func (s *Store) Fix(ctx context.Context, settings Settings, days bool) error {
	if settings.Fixed(days) {
		return nil
	}
	zone := ""
	if days {
		if settings.ZoneGuessed {
			return errZoneUncertain
		}
		zone = settings.Zone.String()
	}
	return s.fix(ctx, settings, settings.IDs, zone)
}

// Stamp gives the store its format version, before a write that depends on no setting.
func (s *Store) Stamp(ctx context.Context) error {
	settings, err := s.Settings(ctx)
	if err != nil || settings.stamped {
		return err
	}
	return s.fix(ctx, settings, "", "")
}

// ZoneChosen reports whether the store or this process has settled on a time zone.
func (s *Store) ZoneChosen(settings Settings) bool {
	return settings.zoneFixed || s.options.Timezone != ""
}

// FixZone makes a time zone permanent, unless another has been chosen.
func (s *Store) FixZone(ctx context.Context, name string) error {
	settings, err := s.Settings(ctx)
	if err != nil {
		return err
	}
	if name == "" {
		return fault.Invalid("timezone", "choose a time zone, by a name such as Asia/Shanghai or UTC")
	}
	zone, err := loadZone(name)
	if err != nil {
		return err
	}
	if s.ZoneChosen(settings) && zone.String() != settings.Zone.String() {
		return fault.InField("timezone", fault.New(fault.Conflict, "the store's days already begin in time zone %s", settings.Zone))
	}
	settings.Zone = zone
	return s.fix(ctx, settings, "", zone.String())
}

func (s *Store) fix(ctx context.Context, settings Settings, ids IDKind, zone string) error {
	call := &conn.Call{
		Script: fixScript,
		Keys:   []string{keyspace.Meta.Key(s.prefix), keyspace.MetaCopy.Key(s.prefix), keyspace.Names.Key(s.prefix), keyspace.Buckets.Key(s.prefix), keyspace.Record.Key(s.prefix, All)},
		Args:   []any{settings.Format, string(ids), strconv.FormatUint(uint64(FirstTextOffset), 10), zone},
	}
	if err := s.redis.Run(ctx, call); err != nil {
		return err
	}
	s.format.Store(int32(number(call.Reply[3])))
	if tell, ok := ctx.Value(zoneFixedKey{}).(func(string)); ok && call.Reply[2] == "new" {
		tell(zone)
	}
	return settings.agreeWith(metaFields{IDs: call.Reply[0], Timezone: call.Reply[1]})
}
