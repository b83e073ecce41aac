package conn

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Tracker knows which keys have changed, from the messages that Redis sends for client-side caching. Redis sends one for
// every write, expiry and eviction, and before it answers a later PING on the same connection. So one PING tells whether
// all that was read earlier still holds, however much that is.
type Tracker struct {
	conn    *Conn
	options TrackOptions
	feed    atomic.Pointer[feed]
}

// TrackOptions says what to track.
type TrackOptions struct {
	Prefix string
	// GroupOf gives keys that are read together the same number, or reports that a key is of no interest.
	GroupOf func(key string) (Group, bool)
	// Probe is a key under the prefix that may be written, to see that the messages arrive.
	Probe string
}

// Group is a hash of what some keys have in common. Groups that collide only seem to change more often.
type Group uint64

const (
	groupSlots = 1 << 19
	// mostLag is how long after a change a read may still be behind it, where a proxy sends reads to replicas.
	mostLag = 5 * time.Second
	// mostAge bounds the harm of a change that Redis does not announce, as it does not a SWAPDB.
	mostAge = 15 * time.Minute
	// pongPatience is how long a question waits for the PING before it reads everything itself.
	pongPatience = time.Second
	// The feed is pinged this often, and given up if a PING has waited that long.
	keepAlive = 30 * time.Second
	// A feed that has broken is opened again after retryBroken, and one that was refused after retryRefused.
	retryBroken, retryRefused = time.Second, time.Minute
)

var processStart = time.Now()

// tick is a monotonic clock.
func tick() time.Duration { return time.Since(processStart) }

// Track follows changes until ctx ends. It returns once the first attempt has settled. Where the messages cannot be had, as on a
// Cluster, behind most proxies or for a user who may only read, the tracker vouches for nothing.
func (c *Conn) Track(ctx context.Context, options TrackOptions) *Tracker {
	t := &Tracker{conn: c, options: options}
	client, single := c.UniversalClient.(*redis.Client)
	if !single {
		return t
	}
	settled := make(chan struct{})
	go func() {
		for settle := sync.OnceFunc(func() { close(settled) }); ; {
			err := t.follow(ctx, client, settle)
			pause := retryBroken
			if _, refused := errors.AsType[redis.Error](err); refused || errors.Is(err, errSilent) {
				pause = retryRefused
			}
			settle()
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
		}
	}()
	<-settled
	return t
}

var errSilent = errors.New("no message came of a write")

// follow opens a feed, calls opened once it can be relied on, and returns when it has ended.
func (t *Tracker) follow(ctx context.Context, client *redis.Client, opened func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	opening, done := context.WithTimeout(ctx, openTimeout)
	defer done()
	f, err := openFeed(opening, client, t.options, t.options.Prefix+"watch:"+rand.Text())
	if err != nil {
		return err
	}
	defer f.close()
	defer t.feed.Store(nil)
	if err := client.Set(opening, t.options.Probe, "", time.Millisecond).Err(); err != nil {
		return err
	}
	if !f.sync(opening, t.conn) || !f.probed.Load() {
		return errSilent
	}
	t.feed.Store(f)
	opened()
	for tick := time.Tick(keepAlive); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-f.ended:
			return nil
		case <-tick:
		}
		if _, waited := f.ping(ctx); waited >= keepAlive {
			return nil
		}
	}
}

// Active reports whether changes are being followed. A nil Tracker follows none.
func (t *Tracker) Active() bool { return t != nil && t.feed.Load() != nil }

// Reading is when something was read from Redis. The zero Reading holds at no moment.
type Reading struct {
	// feed is when the feed was opened, which tells it from others and does not keep it in memory.
	feed, began, ended time.Duration
}

// Begin is called before a read is sent, and End of its result once the reply is in.
func (t *Tracker) Begin() Reading {
	if t == nil {
		return Reading{}
	}
	f := t.feed.Load()
	if f == nil {
		return Reading{}
	}
	return Reading{feed: f.openedAt, began: tick()}
}

// End completes a Reading.
func (r Reading) End() Reading {
	r.ended = tick()
	return r
}

// Through is a reading of what was read partly in this one and partly in a later one.
func (r Reading) Through(later Reading) Reading {
	if r.feed != later.feed {
		return Reading{}
	}
	r.ended = later.ended
	return r
}

// Tracked reports whether the reading may hold at some later moment, and so is worth keeping.
func (r Reading) Tracked() bool { return r.feed != 0 }

// Moment is a time up to which every change is known. The zero Moment vouches for nothing.
type Moment struct {
	feed *feed
	at   time.Duration
}

// Now returns a moment after every write that has been acknowledged, for one round trip.
func (t *Tracker) Now(ctx context.Context) Moment {
	if t == nil {
		return Moment{}
	}
	if m := (Moment{t.feed.Load(), tick()}); m.feed != nil && m.feed.sync(ctx, t.conn) {
		return m
	}
	return Moment{}
}

// Known reports whether the moment can vouch for anything.
func (m Moment) Known() bool { return m.feed != nil }

// Holds reports whether a group of keys was at the moment as an earlier reading found it.
func (m Moment) Holds(r Reading, group Group) bool {
	if m.feed == nil || r.feed != m.feed.openedAt || r.ended >= m.at || m.at-r.began > mostAge {
		return false
	}
	changed := time.Duration(m.feed.changed[group%groupSlots].Load())
	return changed == 0 || changed < r.began && (r.began > changed+mostLag || m.at < changed+mostLag)
}
