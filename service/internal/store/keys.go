package store

import (
	"context"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/keyspace"
)

// The package keyspace spells every key. This file works out what goes into the slots.

func (s *Store) indexKey(segment Segment, name string) string {
	return keyspace.Index.SegmentKey(s.prefix, uint32(segment), name)
}

func (s *Store) dataKey(segment Segment, name string, part Part) string {
	return keyspace.PartKey(s.prefix, uint32(segment), string(part), name)
}

func (s *Store) dataKeys(segment Segment, sets []Set) []string {
	keys := make([]string, len(sets))
	for i, set := range sets {
		keys[i] = s.dataKey(segment, set.Name, set.Part)
	}
	return keys
}

// existsKeyed queues an EXISTS for those of a read's sets that should have a key, and counts them. A question checks
// thousands, so their keys share one piece of memory.
func (s *Store) existsKeyed(ctx context.Context, p redis.Pipeliner, read *Read) (found *redis.IntCmd, keyed int) {
	for i := range read.Entries {
		if read.Entries[i].keyed() {
			keyed++
		}
	}
	if keyed == 0 {
		return nil, 0
	}
	var text strings.Builder
	name := read.Sets[0].Name
	head := strings.TrimSuffix(s.dataKey(read.Segment, name, ""), ":"+name)
	text.Grow(keyed * (len(head) + len(read.Sets[0].Part) + 1 + len(name)))
	keys, args := make([]string, len(read.Sets)), append(make([]any, 0, 1+keyed), "exists")
	for i := range read.Sets {
		if read.Entries[i].keyed() {
			from := text.Len()
			for _, piece := range [...]string{head, string(read.Sets[i].Part), ":", name} {
				text.WriteString(piece)
			}
			keys[i], args = text.String()[from:], append(args, &keys[i])
		}
	}
	args[1] = *args[1].(*string) // by which a Cluster's client finds the node
	found = redis.NewIntCmd(ctx, args...)
	_ = p.Process(ctx, found) // only queues it
	return found, keyed
}

func (s *Store) erasuresKey(segment Segment) string {
	return keyspace.Erasures.SegmentKey(s.prefix, uint32(segment))
}

// The dictionary is spread over hashes small enough for Redis's compact encoding.
const (
	idBuckets        = 1 << 16
	offsetsPerBucket = 100
)

func bucketOf(id string) int { return int(crc32.ChecksumIEEE([]byte(id)) % idBuckets) }

// bucketKey is one of the hashes that map ids to offsets.
func (s *Store) bucketKey(n int) string { return keyspace.IDs.Key(s.prefix, strconv.Itoa(n)) }

// idKey is the hash in which an id is a field, whose value is its offset.
func (s *Store) idKey(id string) string { return s.bucketKey(bucketOf(id)) }

// offsetField is the hash and the field whose value is the id of an offset.
func (s *Store) offsetField(offset Offset) (key, field string) {
	n := uint64(offset - FirstTextOffset)
	return keyspace.Offsets.Key(s.prefix, strconv.FormatUint(n/offsetsPerBucket, 10)), strconv.FormatUint(n%offsetsPerBucket, 10)
}

// Prefix begins every key of the store. It ends with a colon.
func (s *Store) Prefix() string { return s.prefix }

// LockKey is the key of the lock on a job, whose name has no colon.
func (s *Store) LockKey(job string) string { return keyspace.Lock.Key(s.prefix, job) }

// Pattern describes the keys of a name's sets to people. An audience or a formula has no sets, and is described as a tag.
func (s *Store) Pattern(name string, kind Kind) string {
	for row := range keyspace.Kinds() {
		if row.Group == keyspace.Sets && Kind(row.Owner) == kind {
			return row.Describe(s.prefix, name)
		}
	}
	return keyspace.TagSet.Describe(s.prefix, name)
}
