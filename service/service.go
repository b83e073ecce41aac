// Package service is Rollcall without its pages: it records users in bitmaps on
// Redis and answers questions about them, exactly. The dashboard, the JSON API
// and the command line are thin layers over it, and a Go program can use it
// directly.
//
// Each analysis has a request, which holds what was typed, and a result. The
// service alone applies defaults and validates. Its errors are *fault.Error.
//
// This package only opens a store and names what is public. The work is done in the
// packages under service/internal, where the fields of each type are described.
package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"rollcall/service/internal/admin"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/attach"
	"rollcall/service/internal/audit"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/document"
	"rollcall/service/internal/jobs"
	"rollcall/service/internal/ready"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

// Config says where a store is and how to use it. Only Redis is required.
type Config struct {
	// Redis is the URL of the store.
	Redis string
	// Source is the URL of the Redis that holds attached keys, which is only ever read. The default is the store.
	Source string
	// SourceRate is the most bytes a second that are read from it. The default is no limit.
	SourceRate int64
	// Prefix begins every key that Rollcall owns. The default is "rollcall".
	Prefix string
	// Timezone is an IANA name, and must be the store's once it holds a day.
	// The default is the store's, else the machine's. Where the machine's has no certain name,
	// questions use UTC, and a write of days is refused until a zone is given.
	Timezone string
	// IDs is "auto", or "text" to keep numeric ids in the dictionary too. It is
	// fixed by the first write. The default is the store's, else "auto".
	IDs string
	// CacheSize bounds the bitmaps kept in this process, in bytes. The default is 1 GB.
	CacheSize int64
	// MaxNames bounds the events, tags, dimensions and audiences of the store. The default is 20,000.
	MaxNames int
	// MaxValues bounds the values of one dimension. The default is 65,000.
	MaxValues int
	// Now is the clock. The default is time.Now.
	Now func() time.Time
	// Diagnose is for a program that runs the store's server itself. It is asked when a connection breaks
	// or cannot be made, and returns the cause for the error, such as "the disk is full", or the zero Message.
	Diagnose func() message.Message
	// DataDir is for such a program too: the folder of its server, whose URL lasts only while it runs, or ""
	// for the default folder. The commands that memory findings advise then name it in place of the URL.
	DataDir *string
}

const (
	defaultCacheSize = 1_000_000_000
	defaultMaxNames  = 20_000
	defaultMaxValues = 65_000
)

func (c Config) options() backend.Options {
	if c.Now == nil {
		c.Now = time.Now
	}
	return backend.Options{
		StoreURL: c.Redis, SourceURL: c.Source, SourceRate: c.SourceRate, Diagnose: c.Diagnose,
		CacheSize: cmp.Or(c.CacheSize, defaultCacheSize),
		Store: store.Options{
			Prefix:   cmp.Or(c.Prefix, "rollcall"),
			Timezone: c.Timezone,
			IDs:      store.IDKind(c.IDs),
			Now:      c.Now,
			Limits:   store.Limits{Names: cmp.Or(c.MaxNames, defaultMaxNames), Values: cmp.Or(c.MaxValues, defaultMaxValues)},
		},
	}
}

// Service is an open store. It is safe for concurrent use, and any number of
// processes may open the same store.
type Service struct {
	backend     *backend.Backend
	analyses    *analysis.Service
	writes      *write.Service
	admin       *admin.Service
	attachments *attach.Service
	audits      *audit.Service
	jobs        *jobs.Runner
	ready       *ready.Keeper
}

// Open connects to a store and checks that it can be used as configured. It writes nothing.
func Open(ctx context.Context, config Config) (*Service, error) {
	b, err := backend.Open(ctx, config.options())
	if err != nil {
		return nil, err
	}
	if _, err := b.Store.Settings(ctx); err != nil {
		_ = b.Close()
		return nil, err
	}
	s := &Service{backend: b, analyses: &analysis.Service{Backend: b}}
	s.writes = &write.Service{Backend: b, Analyses: s.analyses, Linked: make(chan struct{}, 1)}
	s.admin = &admin.Service{Backend: b, Analyses: s.analyses, Writes: s.writes}
	s.attachments = &attach.Service{Backend: b, Writes: s.writes}
	s.audits = audit.New(s.analyses, audit.CommandSettings{Prefix: config.Prefix, Timezone: config.Timezone, DataDir: config.DataDir})
	s.jobs = jobs.ForStore(s.writes, s.attachments, s.audits)
	s.ready = ready.New(b, s.Run)
	return s, nil
}

// Close releases the connections and the cache.
func (s *Service) Close() error { return s.backend.Close() }

// Timezone returns the store's time zone, and whether it is settled: by a stored day, by Config or by SetTimezone.
func (s *Service) Timezone(ctx context.Context) (zone *time.Location, settled bool, err error) {
	settings, err := s.backend.Store.Settings(ctx)
	return settings.Zone, s.backend.Store.ZoneChosen(settings), err
}

// TimezoneGuessed reports whether the zone of Timezone is UTC only because nobody has chosen one, and the
// machine's has no certain name. No day can be stored until one is chosen.
func (s *Service) TimezoneGuessed(ctx context.Context) (bool, error) {
	settings, err := s.backend.Store.Settings(ctx)
	return settings.ZoneGuessed, err
}

// OnTimezoneFixed returns a context under which a write that makes a time zone the store's for good calls tell.
func OnTimezoneFixed(ctx context.Context, tell func(name string)) context.Context {
	return store.OnZoneFixed(ctx, tell)
}

// SetTimezone settles the store's time zone, by its IANA name.
func (s *Service) SetTimezone(ctx context.Context, name string) error {
	return s.backend.Store.FixZone(ctx, strings.TrimSpace(name))
}

// Home is where the packages account and report keep their keys. It is of no use to others.
func (s *Service) Home() document.Home {
	return document.Home{Redis: s.backend.Conn, Store: s.backend.Store, Now: s.backend.Now}
}

// Pages is what Rollcall's own pages ask of a store. It is of no use to others.
func (s *Service) Pages() analysis.Pages { return analysis.PagesOf(s.analyses) }

// Arrivals is how the packages intake and importer write what SDKs and feeds send. It is of no use to others.
func (s *Service) Arrivals() write.Arrivals { return write.ArrivalsOf(s.writes) }

// Now returns the time in the store's zone.
func (s *Service) Now(ctx context.Context) (time.Time, error) {
	settings, err := s.backend.Store.Settings(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return s.backend.Now().In(settings.Zone), nil
}
