// Package backend holds what all the work on one open store shares: its connections, its cache and its clock.
package backend

import (
	"context"
	"sync"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Backend is one open store, and the source of its attached keys.
type Backend struct {
	Conn   *conn.Conn
	Store  *store.Store
	Engine *engine.Engine
	Source *source.Source
	Now    func() time.Time

	options Options
	// open ends with Close.
	open  context.Context
	close context.CancelFunc
	// sourceConn is nil until a source that is not the store has been reached. A mutex guards it, since with an
	// atomic.Pointer every package that imports this one would compile the client's 800 methods again.
	sourceConn *conn.Conn
	sourceMu   sync.Mutex
}

// Options says where the store and the source are. Every default has been applied.
type Options struct {
	StoreURL string
	// SourceURL is empty where the attached keys are in the store's Redis.
	SourceURL string
	// SourceRate is in bytes a second, and 0 for no limit.
	SourceRate int64
	CacheSize  int64
	// Diagnose, which may be nil, explains a connection to the store that has broken.
	Diagnose func() message.Message
	Store    store.Options
}

// Open connects to the store. The source is not reached until it is needed.
func Open(ctx context.Context, options Options) (*Backend, error) {
	if options.SourceURL != "" {
		if err := conn.CheckURL(options.SourceURL); err != nil {
			return nil, fault.Invalid("source", "--source: %w", err)
		}
	}
	redis, err := conn.OpenStore(ctx, options.StoreURL, options.Diagnose)
	if err != nil {
		return nil, err
	}
	sets, err := store.New(redis, options.Store)
	if err == nil {
		err = sets.CheckServer(ctx)
	}
	if err != nil {
		_ = redis.Close()
		return nil, err
	}
	b := &Backend{Conn: redis, Store: sets, Engine: engine.New(sets, options.CacheSize), Now: options.Store.Now, options: options}
	b.open, b.close = context.WithCancel(context.Background())
	b.Source = source.New(sets, source.Options{Dial: b.dialSource, Rate: options.SourceRate})
	return b, nil
}

// Close releases the connections and the cache.
func (b *Backend) Close() error {
	b.close()
	b.Engine.Close()
	if redis := b.reachedSource(); redis != nil {
		_ = redis.Close()
	}
	return b.Conn.Close()
}

// Watch lets the store keep what questions read of its catalog and indexes, in a tenth of the cache's size.
func (b *Backend) Watch(ctx context.Context) bool {
	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(b.open, stop)
	return b.Store.TrackChanges(ctx, b.options.CacheSize/10)
}

// SeparateSource reports whether the source has a URL of its own.
func (b *Backend) SeparateSource() bool { return b.options.SourceURL != "" }

func (b *Backend) dialSource(ctx context.Context) (source.Redis, error) {
	if !b.SeparateSource() {
		return b.Conn, nil
	}
	redis, err := conn.Open(ctx, b.options.SourceURL)
	if err != nil {
		return nil, err
	}
	b.sourceMu.Lock()
	defer b.sourceMu.Unlock()
	b.sourceConn = redis
	return redis, nil
}

func (b *Backend) reachedSource() *conn.Conn {
	b.sourceMu.Lock()
	defer b.sourceMu.Unlock()
	return b.sourceConn
}

// LocateStore says how another program, such as redis-cli, reaches the store.
func (b *Backend) LocateStore(ctx context.Context) (conn.Location, error) {
	return b.Conn.Locate(ctx, b.options.StoreURL)
}

// LocateSource is LocateStore for the source. Call it after the source has been read, and so is connected.
func (b *Backend) LocateSource(ctx context.Context) (conn.Location, error) {
	if redis := b.reachedSource(); redis != nil {
		return redis.Locate(ctx, b.options.SourceURL)
	}
	return b.LocateStore(ctx)
}

// Today is the current day in the store's time zone.
func (b *Backend) Today(settings store.Settings) period.Day {
	return period.DayOf(b.Now().In(settings.Zone))
}
