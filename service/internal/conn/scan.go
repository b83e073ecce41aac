package conn

import (
	"context"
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
		err = nodes.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
			return scanNode(ctx, node, match, deliver)
		})
	} else {
		err = scanNode(ctx, c, match, deliver)
	}
	if eachErr != nil {
		return eachErr
	}
	return c.explainIn(ctx, err)
}

func scanNode(ctx context.Context, node redis.Cmdable, match string, each func([]string) error) error {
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
