package store

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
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

// UserOffsets is Offsets for the users whom the ids stand for.
func (s *Store) UserOffsets(ctx context.Context, kind IDKind, ids []string) ([]Offset, error) {
	ids, err := s.Resolve(ctx, ids)
	if err != nil {
		return nil, err
	}
	return s.Offsets(ctx, kind, ids)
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
				err = s.noteOwners(ctx, segment, some)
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

// noteOwners notes the owners of some users of a segment, but for those who have been erased.
func (s *Store) noteOwners(ctx context.Context, segment Segment, links []Link) (err error) {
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

func aliasesOf(links []Link) []Offset {
	aliases := make([]Offset, len(links))
	for i, link := range links {
		aliases[i] = link.Alias
	}
	return aliases
}
