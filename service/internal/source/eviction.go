package source

import (
	"context"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// eviction is what the source says of dropping keys that have no TTL. The zero value is a source that never does.
type eviction struct {
	// policy is the maxmemory-policy of a master that may evict any key.
	policy string
	// begun says that it has evicted some.
	begun bool
}

func (s *Source) eviction(ctx context.Context) (e eviction, err error) {
	err = s.use(ctx, func(redis Redis) error {
		servers, err := redis.Servers(ctx)
		for _, server := range servers {
			if strings.HasPrefix(server.Policy, "allkeys-") {
				e.policy, e.begun = server.Policy, e.begun || server.Evicted == nil || *server.Evicted > 0
			}
		}
		return err
	})
	return e, err
}

// EvictionNote says what a source with such a maxmemory-policy does to the numbers.
func EvictionNote(policy string) message.Message {
	return message.New("The source has maxmemory-policy %s, so a key that is absent may have been evicted, and is not counted as zero.", policy)
}

// allowForEviction lowers the standing of one name's keys of a day, or of undated keys, if the source may have evicted some.
func (c *coverage) allowForEviction(standing store.Standing, keys run, day, today period.Day, clock int) store.Standing {
	if c.policy == "" || standing != store.Whole {
		return standing
	}
	hours, found := int64(1), int64(len(keys))
	dated, ongoing := c.shape.Kind == store.Event, c.shape.Kind == store.Event && day == today
	switch {
	case ongoing && !c.shape.form.Hourly():
		return standing // it is partial as it is
	case ongoing:
		hours, found = int64(clock), 0
		for _, p := range keys {
			if p.Clock < clock {
				found++
			}
		}
	case found == 0:
		return store.Keyless
	case c.shape.form.Hourly():
		hours = 24
	}
	// Nothing shows that a value of a dimension is gone, or the last segment of undated keys.
	unseen := !dated && (c.shape.Kind == store.Dimension || c.shape.form.Segmented())
	if found/max(1, hours) < c.segmentsExpected() && hours > 0 || unseen && c.begun {
		return store.Doubtful
	}
	return standing
}

// segmentsExpected is how many segments or shards a set has if none is absent.
func (c *coverage) segmentsExpected() int64 {
	if c.shape.Shards > 0 {
		return c.shape.Shards
	}
	return max(1, c.highestSegment-c.lowestSegment+1)
}
