package conn

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

const scanCount = 1000

// ScanKeys calls each with batches of the keys that match a glob, from every
// master, one call at a time. As with SCAN, a key may come more than once, and
// one made or deleted meanwhile may not come at all. The first error of each
// ends the scan and is returned as it is.
func (c *Conn) ScanKeys(ctx context.Context, match string, each func(keys []string) error) error {
	var (
		turn    sync.Mutex
		eachErr error
	)
	deliver := func(keys []string) error {
		turn.Lock()
		defer turn.Unlock()
		if eachErr == nil && len(keys) > 0 {
			eachErr = each(keys)
		}
		return eachErr
	}

	var err error
	if nodes, ok := c.UniversalClient.(*redis.ClusterClient); ok {
		err = scanCluster(ctx, nodes, match, deliver)
	} else if c.kvrocks {
		err = scanKvrocks(ctx, c, match, deliver)
	} else {
		err = scanNode(ctx, c, match, deliver)
	}
	if eachErr != nil {
		return eachErr
	}
	return c.explainIn(ctx, err)
}

// scanCluster scans every master, and then again for the slots that one has gained meanwhile:
// their keys may have left a master before its scan came to them, for one whose scan had passed.
func scanCluster(ctx context.Context, nodes *redis.ClusterClient, match string, each func([]string) error) error {
	var (
		turn   sync.Mutex
		before = map[string]*holding{}
	)
	err := nodes.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		held, err := readHolding(ctx, node)
		if err != nil {
			return err
		}
		turn.Lock()
		before[node.Options().Addr] = held
		turn.Unlock()
		return scanNode(ctx, node, match, each)
	})
	if err != nil {
		return err
	}
	return nodes.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		held, err := readHolding(ctx, node)
		gained := held.gainedSince(before[node.Options().Addr])
		if err != nil || len(gained) == 0 {
			return err
		}
		return scanNode(ctx, node, match, func(keys []string) error {
			return each(slices.DeleteFunc(keys, func(key string) bool { return !gained[slotOf(key)] }))
		})
	})
}

// scanNode starts again after a restart or a failover, since a cursor means nothing to another process.
func scanNode(ctx context.Context, node redis.Cmdable, match string, each func([]string) error) error {
	runID := func() string { return infoField(node.Info(ctx, "server").Val(), "run_id") } // empty where INFO is forbidden
	first := runID()
	if err := scanOnce(ctx, node, match, each); err != nil || runID() == first {
		return err
	}
	return scanOnce(ctx, node, match, each)
}

func scanOnce(ctx context.Context, node redis.Cmdable, match string, each func([]string) error) error {
	var cursor uint64
	for {
		keys, next, err := node.Scan(ctx, cursor, match, scanCount).Result()
		if err != nil {
			return err
		}
		if err := each(keys); err != nil || next == 0 {
			return err
		}
		cursor = next
	}
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// GlobEscape returns the glob that matches text and nothing else.
func GlobEscape(text string) string {
	return globEscaper.Replace(text)
}
