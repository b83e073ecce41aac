package store

import (
	"cmp"
	"context"
)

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
		err = cmp.Or(s.MarkErased(ctx, ids[0], s.today(settings.Zone)), s.ForgetSetAside(ctx, ids[0]))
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
