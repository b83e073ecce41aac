package report

import (
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
)

// frozenShowing reads the answers that a frozen link keeps.
func (r *Reports) frozenShowing(ctx context.Context, id string) (*Showing, error) {
	key := keyspace.FrozenAnswers.Key(r.prefix, id)
	text, err := r.home.Redis.Get(ctx, key).Result()
	if errors.Is(err, redis.Nil) {
		return nil, errNoLink
	} else if err != nil {
		return nil, r.home.Redis.Explain(err)
	}
	showing, err := document.Decode[Showing](key, text)
	showing.Frozen = true
	for i, tile := range showing.Tiles {
		showing.Tiles[i].Place = max(tile.Place, i) // an older server stores no places
	}
	return &showing, err
}

// dropDeletedReports takes the reports that no longer exist out of every frozen dashboard.
func (r *Reports) dropDeletedReports(ctx context.Context) error {
	links, err := r.links.All(ctx)
	links = slices.DeleteFunc(links, func(link storedLink) bool { return !link.Frozen || link.Subject.Kind != DashboardKind })
	if len(links) == 0 || err != nil {
		return err
	}
	// The reports are read after the links, so a report that a link has and this list lacks is deleted, and not just new.
	ids, err := r.home.Redis.HKeys(ctx, r.reports.Key).Result()
	if err != nil {
		return r.home.Redis.Explain(err)
	}
	slices.Sort(ids)
	deleted := func(id string) bool {
		_, found := slices.BinarySearch(ids, id)
		return !found
	}
	var failures []error
	for _, link := range links {
		if link.Reports == nil || slices.ContainsFunc(link.Reports, deleted) {
			failures = append(failures, r.dropTiles(ctx, link.ID, deleted))
		}
	}
	return errors.Join(failures...)
}

// refreezeScript replaces a link and its answers, if the link is as it was read. The delete comes first so that a full
// Redis lets it through.
//
// KEYS: links, the frozen answers. ARGV: the link's id, its old text, its new text, the answers. Reply: "done" or "changed".
var refreezeScript = conn.NewScript(`
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return {'changed'} end
redis.call('DEL', KEYS[2])
redis.call('SET', KEYS[2], ARGV[4])
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
return {'done'}
`)

// dropTiles takes some reports out of one frozen link. It starts again if another process has changed the link
// meanwhile, which can happen only once for each tile.
func (r *Reports) dropTiles(ctx context.Context, id string, deleted func(report string) bool) error {
	for {
		before, err := r.home.Redis.HGet(ctx, r.links.Key, id).Result()
		if errors.Is(err, redis.Nil) {
			return nil
		} else if err != nil {
			return r.home.Redis.Explain(err)
		}
		link, err := document.Decode[storedLink](r.links.Key, before)
		if err != nil {
			return err
		}
		showing, err := r.frozenShowing(ctx, id)
		if errors.Is(err, errNoLink) {
			return nil
		} else if err != nil {
			return err
		}
		showing.Tiles = slices.DeleteFunc(showing.Tiles, func(tile ShownTile) bool { return deleted(tile.Answer.Report.ID) })
		link.Reports = showing.reportIDs()
		call := &conn.Call{
			Script: refreezeScript,
			Keys:   []string{r.links.Key, keyspace.FrozenAnswers.Key(r.prefix, id)},
			Args:   []any{id, before, document.Encode(link), document.Encode(showing.stored())},
		}
		if err := r.home.Redis.Run(ctx, call); err != nil || call.Reply[0] == "done" {
			return err
		}
	}
}
