package conn

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// feed is one connection on which Redis announces changes. It is a subscription, so that Redis
// cuts it off, and does not buffer without end, if this process stalls. Once it has ended it stays so.
type feed struct {
	client *redis.Client
	pubsub *redis.PubSub
	// channel has no other subscriber, and nothing is sent to it.
	channel  string
	openedAt time.Duration
	ended    chan struct{}
	probed   atomic.Bool
	// changed has, for each group, the tick at which its last change was heard of.
	changed [groupSlots]atomic.Int64

	mu sync.Mutex
	// sent is closed by the answer to the PING that is under way, and next by that to the one after it.
	sent, next chan struct{}
	sentAt     time.Duration
}

const invalidations = "__redis__:invalidate"

func openFeed(ctx context.Context, like *redis.Client, track TrackOptions, channel string) (*feed, error) {
	options := *like.Options()
	options.Protocol, options.MinIdleConns = 2, 0 // in version 3 go-redis takes the messages for itself
	options.OnConnect = func(ctx context.Context, c *redis.Conn) error {
		id, err := c.ClientID(ctx).Result()
		if err != nil {
			return err
		}
		return c.Do(ctx, "client", "tracking", "on", "redirect", id, "bcast", "prefix", track.Prefix).Err()
	}
	f := &feed{channel: channel, openedAt: tick(), ended: make(chan struct{})}
	// go-redis would connect again after a failure, and hold up every PING meanwhile.
	var dialled atomic.Bool
	dial := options.Dialer
	options.DialerRetries, options.Dialer = 1, func(ctx context.Context, network, addr string) (net.Conn, error) {
		if dialled.Swap(true) {
			return nil, net.ErrClosed
		}
		return dial(ctx, network, addr)
	}
	f.client = redis.NewClient(&options)
	f.pubsub = f.client.Subscribe(ctx)
	channels := []string{invalidations, channel}
	err := f.pubsub.Subscribe(ctx, channels...)
	for i := 0; i < len(channels) && err == nil; i++ {
		_, err = f.pubsub.Receive(ctx)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	go f.listen(track)
	return f, nil
}

func (f *feed) close() {
	_ = f.pubsub.Close()
	_ = f.client.Close()
}

// listen ends the feed at anything unexpected. That includes a FLUSHALL, which is announced without keys: go-redis
// takes that for an error.
func (f *feed) listen(track TrackOptions) {
	defer close(f.ended)
	for {
		received, _ := f.pubsub.Receive(context.Background())
		switch m := received.(type) {
		case *redis.Pong:
			f.pong()
		case *redis.Message:
			now := int64(tick())
			for _, key := range m.PayloadSlice {
				if key == track.Probe {
					f.probed.Store(true)
				} else if group, wanted := track.GroupOf(key); wanted {
					f.changed[group%groupSlots].Store(now)
				}
			}
		default:
			return
		}
	}
}

// ping returns what is closed once a PING that was sent after this call has been answered, and for how long an earlier one has
// been waiting. Only one is under way at a time: Redis announces changes at the end of a round of its event loop, and
// might read a second PING in the very round of the write.
func (f *feed) ping(ctx context.Context) (answered <-chan struct{}, waited time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sent == nil {
		f.send(ctx, make(chan struct{}))
		return f.sent, 0
	}
	if f.next == nil {
		f.next = make(chan struct{})
	}
	return f.next, tick() - f.sentAt
}

func (f *feed) send(ctx context.Context, answered chan struct{}) {
	f.sent, f.next, f.sentAt = answered, nil, tick()
	if f.pubsub.Ping(context.WithoutCancel(ctx)) != nil {
		_ = f.pubsub.Close()
	}
}

func (f *feed) pong() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sent != nil {
		close(f.sent)
	}
	if f.sent = nil; f.next != nil {
		f.send(context.Background(), f.next)
	}
}

// sync waits until every change before the call has been heard of, and reports whether that is sure. Meanwhile it asks the
// server that pipelines reach for the feed's subscription, since after a failover the feed may be left with the old master.
func (f *feed) sync(ctx context.Context, c *Conn) bool {
	answered, waited := f.ping(ctx)
	if waited > pongPatience {
		return false
	}
	var subscribers *redis.MapStringIntCmd
	if c.Pipe(ctx, func(p redis.Pipeliner) { subscribers = p.PubSubNumSub(ctx, f.channel) }) != nil {
		return false
	}
	if subscribers.Val()[f.channel] == 0 {
		_ = f.pubsub.Close()
		return false
	}
	select {
	case <-answered:
		return true
	case <-f.ended:
	case <-ctx.Done():
	case <-time.After(pongPatience):
	}
	return false
}
