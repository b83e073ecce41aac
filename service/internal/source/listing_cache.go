package source

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// CacheTime is how long what was read of closed days and undated keys is believed.
const CacheTime = 5 * time.Minute

// cachedListing keeps an attachment's listing, and lets one question at a time renew it.
type cachedListing struct {
	turn    *semaphore.Weighted
	listing *listing
}

// Refresh forgets what has been read of the source.
func (s *Source) Refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.listings)
	s.failedAt = time.Time{}
}

// forget drops a listing that has proved wrong.
func (s *Source) forget(l *listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.listings, l.Attachment)
}

// listing returns a recent listing of one of the current attachments.
func (s *Source) listing(ctx context.Context, a store.Attachment, current store.Attachments, now time.Time) (*listing, error) {
	s.mu.Lock()
	kept := s.listings[a]
	if kept == nil {
		maps.DeleteFunc(s.listings, func(old store.Attachment, _ *cachedListing) bool { return !slices.Contains(current, old) })
		kept = &cachedListing{turn: semaphore.NewWeighted(1)}
		s.listings[a] = kept
	}
	s.mu.Unlock()
	if err := kept.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer kept.turn.Release(1)
	// A listing from before midnight has yesterday's key as it was, unfinished.
	if l := kept.listing; l != nil && now.Sub(l.at).Abs() < CacheTime && l.today == period.DayOf(now) {
		return l, nil
	}
	shape, err := layoutOf(a, period.DayOf(now))
	if err == nil {
		kept.listing, err = s.list(ctx, shape, now)
	}
	return kept.listing, err
}
