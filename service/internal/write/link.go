package write

import (
	"context"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
)

// Alias says that an anonymous id and a user's id are one user.
type Alias struct {
	// Anonymous is as an SDK gives it, so a1 stands for the user anon:a1.
	Anonymous UserID `json:"anonymous"`
	User      UserID `json:"user"`
}

// pair is an anonymous id, with its prefix, and the id of the user who they are.
type pair struct{ alias, owner string }

func (p pair) check() error {
	if err := input.CheckID(p.owner); err != nil {
		return err
	}
	if store.IsAnonymous(p.owner) {
		return fault.Invalid("user", "%.80q is anonymous itself; an anonymous id can only be linked to a user who has logged in", p.owner)
	}
	if !store.IsAnonymous(p.alias) || p.alias == store.AnonymousPrefix {
		return fault.Invalid("anonymous", "the anonymous id is missing")
	}
	return fault.InField("anonymous", input.CheckID(p.alias))
}

// Link makes an anonymous id one user with another, unless it has been linked before. It returns the user whom it then stands for.
func (s *Service) Link(ctx context.Context, alias Alias) (UserID, error) {
	if store.IsAnonymous(string(alias.Anonymous)) {
		return "", fault.Invalid("anonymous", "give the anonymous id without %s, which Rollcall puts before it", store.AnonymousPrefix)
	}
	p := pair{store.AnonymousPrefix + string(alias.Anonymous), string(alias.User)}
	if err := p.check(); err != nil {
		return "", err
	}
	owners, err := s.link(ctx, []pair{p})
	if err == nil && owners[p.alias] == "" {
		err = fault.New(fault.Conflict, "the user was erased during the write; repeat it to store them anew")
	}
	return UserID(owners[p.alias]), err
}

// link makes the links of checked pairs, of which the first for each alias counts. It returns the owner of each alias.
func (s *Service) link(ctx context.Context, pairs []pair) (owners map[string]string, err error) {
	owners = make(map[string]string, len(pairs))
	var aliases []string
	for _, p := range pairs {
		if owners[p.alias] == "" {
			owners[p.alias], aliases = p.owner, append(aliases, p.alias)
		}
	}
	for some := range slices.Chunk(aliases, MaxBatch) {
		known, err := s.Store.Links(ctx, some)
		if err != nil {
			return nil, err
		}
		var fresh []string
		for i, alias := range some {
			if link, linked := known[i]; linked {
				owners[alias] = link.Owner
			} else {
				fresh = append(fresh, alias)
			}
		}
		if err := s.linkAfresh(conn.OnMaster(ctx), fresh, owners); err != nil {
			return nil, err
		}
	}
	return owners, nil
}

// linkAfresh links aliases to their owners, and corrects those of the aliases that someone else has linked first.
func (s *Service) linkAfresh(ctx context.Context, aliases []string, owners map[string]string) error {
	if aliases == nil {
		return nil
	}
	settings, err := s.Store.Settings(ctx)
	if err == nil {
		err = s.Store.Fix(ctx, settings, false)
	}
	if err == nil && settings.Upgradable() { // an older Rollcall would go on writing to the anonymous user
		_, err = s.Store.Raise(ctx)
	}
	if err != nil {
		return err
	}
	ids := slices.Clip(aliases)
	for _, alias := range aliases { // an owner is enrolled too, since an erasure that was stopped is known by its offset
		ids = append(ids, owners[alias])
	}
	offsets, err := s.Store.EnrolForLoad(ctx, store.Watch{}, settings.IDs, ids)
	if err != nil {
		return err
	}
	links := make([]store.Link, len(aliases))
	for i, alias := range aliases {
		links[i] = store.Link{Alias: offsets[i], Owner: owners[alias]}
	}
	linked, err := s.Store.Link(ctx, links)
	for i, owner := range linked {
		owners[aliases[i]] = owner
	}
	select {
	case s.Linked <- struct{}{}:
	default:
	}
	return err
}

// resolved returns items with the owners in the place of linked ids. It does not change its argument.
func resolved[Item any](ctx context.Context, s *Service, items []Item, id func(*Item) *UserID) ([]Item, error) {
	ids := make([]string, len(items))
	for i := range items {
		ids[i] = string(*id(&items[i]))
	}
	owners, err := s.Store.Resolve(ctx, ids)
	if !slices.Equal(owners, ids) {
		items = slices.Clone(items)
		for i, owner := range owners {
			*id(&items[i]) = UserID(owner)
		}
	}
	return items, err
}

// withUsersInPlace runs work that reads users and then writes them, so that none is merged away in between.
func (s *Service) withUsersInPlace(ctx context.Context, work func(context.Context) error) error {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	if settings.Links == 0 {
		return work(ctx)
	}
	return s.Store.AfterMerges(ctx, work)
}

// beforeRemoving does the merges that wait for some users, which could otherwise bring back what is about to be taken from them.
func (s *Service) beforeRemoving(ctx context.Context, settings store.Settings, ids []string) error {
	if settings.Merging == 0 || len(ids) == 0 {
		return nil
	}
	owners, err := s.Store.Resolve(ctx, ids)
	if err != nil {
		return err
	}
	return s.hastyMerger().FinishFor(ctx, owners)
}

func (s *Service) hastyMerger() *store.Merger {
	return s.Store.NewMerger(func(context.Context, time.Duration) {})
}

// FinishMerges does the merges that wait, as fast as it can.
func (s *Service) FinishMerges(ctx context.Context) error {
	if wait, err := s.Store.MergesWait(conn.OnMaster(ctx)); !wait {
		return err
	}
	return s.hastyMerger().Finish(ctx)
}
