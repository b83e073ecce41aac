package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// checkLinks mends the owners of anonymous ids and the aliases of users from each other, and queues the merges that were lost.
func (c *checker) checkLinks(ctx context.Context) error {
	if err := c.eachHash(ctx, keyspace.Aliases, func(hashes map[int]hash) error { return c.checkOwners(ctx, hashes) }); err != nil {
		return err
	}
	return c.scanKind(ctx, keyspace.Owners, func(keys []scannedKey) error {
		for _, key := range keys {
			owners, err := c.readHash(ctx, key.text)
			links := make([]Link, 0, len(owners))
			for position, owner := range owners {
				links = append(links, Link{Segment(key.Segment).Offset(uint32(number(position))), owner})
			}
			for some := range slices.Chunk(links, dictionaryBatch) {
				if err == nil {
					err = c.checkAliases(ctx, some)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// checkOwners checks that each alias in some buckets has an owner.
func (c *checker) checkOwners(ctx context.Context, buckets map[int]hash) error {
	var links []Link
	for _, bucket := range buckets {
		for field := range bucket {
			links = append(links, parseAliasField(field))
		}
	}
	// One that waits may be on its way to its owner. The queue is read first, since a link is in it until after it has one.
	links, err := c.unqueued(ctx, links)
	if err != nil {
		return err
	}
	owners, err := c.owners(ctx, aliasesOf(links))
	if err != nil {
		return err
	}
	ids, err := c.IDs(ctx, aliasesOf(links))
	if err != nil {
		return err
	}
	var lost []Link
	for i, link := range links {
		if owners[i] == "" && ids[i] != "" { // else it has just been erased
			lost = append(lost, link)
		}
	}
	if c.found("", message.New("links of anonymous ids are lost, and their users still list them"), true, len(lost)); !c.mend || lost == nil {
		return nil
	}
	_, err = c.Link(ctx, lost)
	return err
}

// checkAliases checks that the owners of some links list them, and that their users have been merged or wait for it.
func (c *checker) checkAliases(ctx context.Context, links []Link) error {
	listed := make([]*redis.BoolCmd, len(links))
	err := c.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, link := range links {
			listed[i] = p.HExists(ctx, c.aliasesKey(link.Owner), link.aliasField())
		}
	})
	if err != nil {
		return err
	}
	var broken []Link
	for i, link := range links {
		if !listed[i].Val() {
			broken = append(broken, link)
		}
	}
	c.found("", message.New("users no longer list their anonymous ids, so erasing would miss those"), true, len(broken))
	// The queue is read first, since a user leaves it only after the set of all users.
	if links, err = c.unqueued(ctx, links); err != nil {
		return err
	}
	stored, err := c.InAll(ctx, aliasesOf(links))
	if err != nil {
		return err
	}
	unlisted := len(broken)
	for i, link := range links {
		if stored[i] {
			broken = append(broken, link)
		}
	}
	if c.found("", message.New("merges of anonymous ids are lost from their queue"), true, len(broken)-unlisted); !c.mend || broken == nil {
		return nil
	}
	_, err = c.Link(ctx, broken)
	return err
}
