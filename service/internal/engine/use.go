package engine

import "sync/atomic"

// lookups counts the segments that the cache had, and those that had to be fetched.
type lookups struct{ hits, misses atomic.Uint64 }

func (l *lookups) add(hits, misses int) {
	l.hits.Add(uint64(hits))
	l.misses.Add(uint64(misses))
}

// CacheUse is the size of the cache, and how it has served.
type CacheUse struct {
	Bytes, Limit, Hits, Misses uint64
}

// CacheUse counts an answer that was kept for a whole segment as one hit.
func (e *Engine) CacheUse() CacheUse {
	return CacheUse{e.cache.WeightedSize(), e.cache.GetMaximum(), e.lookups.hits.Load(), e.lookups.misses.Load()}
}
