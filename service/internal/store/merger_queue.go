package store

import (
	"cmp"
	"context"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// queueScript adds to the queue of merges, or takes from it, and keeps its length with the settings, which every question reads.
//
// KEYS: the queue, meta. ARGV: for each merge, its offset and its owner, or "" to take it out. Reply: nothing.
var queueScript = conn.NewScript(`
local added = 0
for i = 1, #ARGV, 2 do
	if ARGV[i+1] == '' then redis.call('HDEL', KEYS[1], ARGV[i]) else added = added + redis.call('HSETNX', KEYS[1], ARGV[i], ARGV[i+1]) end
end
if added > 0 then redis.call('HINCRBY', KEYS[2], 'links', added) end
local length = tostring(redis.call('HLEN', KEYS[1]))
if length ~= (redis.call('HGET', KEYS[2], 'merging') or '0') then redis.call('HSET', KEYS[2], 'merging', length) end
return {}
`)

// linksPerCall keeps the scripts of links short.
const linksPerCall = 1000

// changeQueue queues the merges of links, or takes them out of the queue.
func (s *Store) changeQueue(ctx context.Context, links []Link, queued bool) error {
	keys := []string{keyspace.Merges.Key(s.prefix), keyspace.Meta.Key(s.prefix)}
	calls := []*conn.Call{{Script: queueScript, Keys: keys}}
	for _, link := range links {
		if len(calls[len(calls)-1].Args) == 2*linksPerCall {
			calls = append(calls, &conn.Call{Script: queueScript, Keys: keys})
		}
		if !queued {
			link.Owner = ""
		}
		calls[len(calls)-1].Args = append(calls[len(calls)-1].Args, link.mergeField(), link.Owner)
	}
	return s.redis.Run(ctx, calls...)
}

// readQueue returns the merges that wait, by their aliases.
func (s *Store) readQueue(ctx context.Context) ([]Link, error) {
	fields, err := s.readHash(ctx, keyspace.Merges.Key(s.prefix))
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		return nil, s.changeQueue(ctx, nil, false) // which mends a length that a restore or a loss has left wrong
	}
	links := make([]Link, 0, len(fields))
	for alias, owner := range fields {
		links = append(links, Link{Offset(number(alias)), owner})
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Alias, b.Alias) })
	return links, nil
}

// MergesWait reports whether there is anything for a Merger to do.
func (s *Store) MergesWait(ctx context.Context) (bool, error) {
	settings, err := s.Settings(ctx)
	if err != nil || settings.Merging > 0 {
		return err == nil, err
	}
	queues, err := s.redis.Exists(ctx, keyspace.Merges.Key(s.prefix)).Result()
	return queues > 0, s.redis.Explain(err)
}

// unqueued returns the links whose merges do not wait.
func (s *Store) unqueued(ctx context.Context, links []Link) (others []Link, err error) {
	for some := range slices.Chunk(links, dictionaryBatch) {
		fields := make([]string, len(some))
		for i, link := range some {
			fields[i] = link.mergeField()
		}
		read := s.redis.HMGet(ctx, keyspace.Merges.Key(s.prefix), fields...)
		if read.Err() != nil {
			return nil, s.redis.Explain(read.Err())
		}
		for i, owner := range texts(read) {
			if owner == "" {
				others = append(others, some[i])
			}
		}
	}
	return others, nil
}
