package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
	"rollcall/service/period"
)

// An anonymous id keeps its offset for good. Its link is written in three steps, each safe to repeat: it joins the queue of
// merges, it is listed under its owner, and its segment notes the owner. The last step decides between two links, and from
// then on no script adds anything to that offset. So what a merge has to move holds still.

// AnonymousPrefix begins the id of a user who has not logged in.
const AnonymousPrefix = "anon:"

// IsAnonymous reports whether an id can be linked to another.
func IsAnonymous(id string) bool { return strings.HasPrefix(id, AnonymousPrefix) }

// Link is an anonymous user's offset, and the id of the user who they are.
type Link struct {
	Alias Offset
	Owner string
}

func (s *Store) ownersKey(segment Segment) string {
	return keyspace.Owners.SegmentKey(s.prefix, uint32(segment))
}

func (s *Store) ownerField(alias Offset) (key, field string) {
	segment, position := alias.Split()
	return s.ownersKey(segment), strconv.Itoa(int(position))
}

func (s *Store) aliasesKey(owner string) string {
	return keyspace.Aliases.Key(s.prefix, strconv.Itoa(bucketOf(owner)))
}

// aliasField is the link's field among its owner's aliases. No id has a line break.
func (l Link) aliasField() string { return l.Owner + "\n" + l.mergeField() }

func parseAliasField(field string) Link {
	owner, alias, _ := strings.Cut(field, "\n")
	return Link{Offset(number(alias)), owner}
}

func (l Link) mergeField() string { return strconv.FormatUint(uint64(l.Alias), 10) }

// Links returns the link of each id that has one, by its index.
func (s *Store) Links(ctx context.Context, ids []string) (map[int]Link, error) {
	var (
		anonymous []string
		places    []int
	)
	for i, id := range ids {
		if IsAnonymous(id) {
			anonymous, places = append(anonymous, id), append(places, i)
		}
	}
	if anonymous == nil {
		return nil, nil
	}
	offsets, err := s.Offsets(ctx, TextIDs, anonymous)
	if err != nil {
		return nil, err
	}
	owners, err := s.owners(ctx, offsets)
	links := map[int]Link{}
	for i, owner := range owners {
		if owner != "" {
			links[places[i]] = Link{offsets[i], owner}
		}
	}
	return links, err
}

// owners returns the owner of each offset, or "".
func (s *Store) owners(ctx context.Context, aliases []Offset) ([]string, error) {
	fields, places := map[string][]string{}, map[string][]int{}
	for i, alias := range aliases {
		if alias != Unknown {
			key, field := s.ownerField(alias)
			fields[key], places[key] = append(fields[key], field), append(places[key], i)
		}
	}
	reads := map[string][]*redis.SliceCmd{}
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for key := range fields {
			for some := range slices.Chunk(fields[key], dictionaryBatch) {
				reads[key] = append(reads[key], p.HMGet(ctx, key, some...))
			}
		}
	})
	owners := make([]string, len(aliases))
	for key := range reads {
		for n, read := range reads[key] {
			for i, owner := range texts(read) {
				owners[places[key][n*dictionaryBatch+i]] = owner
			}
		}
	}
	return owners, err
}

// Resolve returns the ids with each linked one replaced by its owner. It does not change its argument.
func (s *Store) Resolve(ctx context.Context, ids []string) ([]string, error) {
	links, err := s.Links(ctx, ids)
	return withOwners(ids, links), err
}

// ResolveMerged is Resolve for only the ids whose merges are done.
func (s *Store) ResolveMerged(ctx context.Context, ids []string) ([]string, error) {
	links, err := s.Links(ctx, ids)
	if err != nil {
		return nil, err
	}
	done, err := s.unqueued(ctx, slices.Collect(maps.Values(links)))
	merged := make(map[Link]bool, len(done))
	for _, link := range done {
		merged[link] = true
	}
	maps.DeleteFunc(links, func(_ int, link Link) bool { return !merged[link] })
	return withOwners(ids, links), err
}

func withOwners(ids []string, links map[int]Link) []string {
	if len(links) > 0 {
		ids = slices.Clone(ids)
	}
	for i, link := range links {
		ids[i] = link.Owner
	}
	return ids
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

// UserOffsets is Offsets for the users whom the ids stand for.
func (s *Store) UserOffsets(ctx context.Context, kind IDKind, ids []string) ([]Offset, error) {
	ids, err := s.Resolve(ctx, ids)
	if err != nil {
		return nil, err
	}
	return s.Offsets(ctx, kind, ids)
}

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

// Link links anonymous users who have no owner yet, and queues their merges. It returns the owner that each then has, or ""
// for one who has been erased meanwhile.
func (s *Store) Link(ctx context.Context, links []Link) ([]string, error) {
	ctx = conn.OnMaster(ctx)
	if err := s.changeQueue(ctx, links, true); err != nil {
		return nil, err
	}
	return s.settleLinks(ctx, links)
}

// ownScript gives anonymous users their owners, unless they have one.
//
// KEYS: the log of erasures, the owners. ARGV: the log's last line, then each position and owner.
// Reply: "done", or nothing if the log has a newer line.
var ownScript = conn.NewScript(`
if (redis.call('LINDEX', KEYS[1], -1) or '') ~= ARGV[1] then return {} end
for i = 2, #ARGV, 2 do redis.call('HSETNX', KEYS[2], ARGV[i], ARGV[i+1]) end
return {'done'}
`)

// settleLinks does the steps of Link that follow the queue.
func (s *Store) settleLinks(ctx context.Context, links []Link) ([]string, error) {
	bySegment := map[Segment][]Link{}
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, link := range links {
			segment, _ := link.Alias.Split()
			bySegment[segment] = append(bySegment[segment], link)
			p.HSet(ctx, s.aliasesKey(link.Owner), link.aliasField(), "1")
		}
	})
	for segment, links := range bySegment {
		for some := range slices.Chunk(links, linksPerCall) {
			if err == nil {
				err = s.own(ctx, segment, some)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	owners, err := s.owners(ctx, aliasesOf(links))
	if err != nil {
		return nil, err
	}
	return owners, s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, link := range links {
			if owners[i] != link.Owner {
				p.HDel(ctx, s.aliasesKey(link.Owner), link.aliasField())
			}
		}
	})
}

// own notes the owners of some users of a segment, but for those who have been erased.
func (s *Store) own(ctx context.Context, segment Segment, links []Link) (err error) {
	log := s.knownErasures(segment)
	for range 50 {
		call := &conn.Call{Script: ownScript, Keys: []string{s.erasuresKey(segment), s.ownersKey(segment)}, Args: []any{string(log.last())}}
		for _, link := range links {
			if _, position := link.Alias.Split(); !log.retired.Contains(position) {
				call.Args = append(call.Args, position, link.Owner)
			}
		}
		if err := s.redis.Run(ctx, call); err != nil || len(call.Reply) > 0 {
			return err
		}
		if log, err = s.readErasures(ctx, segment); err != nil {
			return err
		}
	}
	return errContended(message.New("the log of erasures"))
}

// listedLinks returns the links that some users list. One that lost to another may be among them.
func (s *Store) listedLinks(ctx context.Context, owners []string) (links []Link, err error) {
	wanted, reads := map[string]bool{}, map[string]*redis.StringSliceCmd{}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, owner := range owners {
			if key := s.aliasesKey(owner); reads[key] == nil {
				reads[key] = p.HKeys(ctx, key)
			}
			wanted[owner] = true
		}
	})
	for _, read := range reads {
		for _, field := range read.Val() {
			if link := parseAliasField(field); wanted[link.Owner] {
				links = append(links, link)
			}
		}
	}
	return links, err
}

// EraseAliases erases the anonymous ids of a user, and reports whether there were any.
func (s *Store) EraseAliases(ctx context.Context, owner string) (found bool, err error) {
	if owner == "" || IsAnonymous(owner) {
		return false, nil
	}
	links, err := s.listedLinks(ctx, []string{owner})
	if err != nil {
		return false, err
	}
	for _, link := range links {
		owners, err := s.owners(ctx, []Offset{link.Alias})
		switch {
		case err != nil:
		case owners[0] == owner:
			found, err = true, s.eraseAlias(ctx, link.Alias)
		default: // its erasure was stopped near its end, or the link lost to another
			err = s.Readmit(ctx, "", link.Alias)
		}
		if err == nil {
			err = s.redis.Explain(s.redis.HDel(ctx, s.aliasesKey(owner), link.aliasField()).Err())
		}
		if err != nil {
			return false, err
		}
	}
	return found, nil
}

func (s *Store) eraseAlias(ctx context.Context, alias Offset) error {
	settings, err := s.Settings(ctx)
	if err != nil {
		return err
	}
	ids, err := s.IDs(ctx, []Offset{alias})
	if err == nil && ids[0] != "" {
		err = cmp.Or(s.MarkErased(ctx, ids[0], period.DayOf(s.options.Now().In(settings.Zone))), s.ForgetSetAside(ctx, ids[0]))
	}
	if err == nil {
		_, err = s.Erase(ctx, ids[0], alias)
	}
	return err
}

// unlink drops the link of an anonymous user who is being erased. Its owner lists it until that has ended.
func (s *Store) unlink(ctx context.Context, alias Offset) error {
	if err := s.changeQueue(ctx, []Link{{Alias: alias}}, false); err != nil {
		return err
	}
	key, field := s.ownerField(alias)
	return s.redis.Explain(s.redis.HDel(ctx, key, field).Err())
}

func aliasesOf(links []Link) []Offset {
	aliases := make([]Offset, len(links))
	for i, link := range links {
		aliases[i] = link.Alias
	}
	return aliases
}
