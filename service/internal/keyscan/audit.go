// Package keyscan measures every key of the store and of the source, in memory
// that follows the families and the large keys, not the number of keys. It says
// what deserves attention and how to mend it, and never writes.
package keyscan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// Role says which Redis is meant. One that is both store and source is the store.
type Role string

// The roles.
const (
	InStore  Role = "store"
	InSource Role = "source"
)

// Words is the Redis within a sentence.
func (r Role) Words() message.Message {
	if r == InSource {
		return message.Sense("server", "source")
	}
	return message.Sense("server", "store")
}

// Auditor is the servers to audit.
type Auditor struct {
	Sets  *store.Store
	Store source.Redis
	// Source is nil unless it has a URL of its own.
	Source source.Redis
}

// Server is one master.
type Server struct {
	conn.Server
	Role Role
}

// Report is what one audit found.
type Report struct {
	// At is when it began, in the store's zone.
	At      time.Time
	Match   string
	Servers []Server
	// Families and Largest, the largest keys that are not Rollcall's, are largest first.
	Families []*Family
	Largest  []Key
	Notes    []message.Message
	// Partial says that some keys could not be measured, and SourceDown that the source's could not.
	Partial, SourceDown bool
}

// Progress is told how many keys have been measured, and how many the servers hold, or 0 if they do not say.
type Progress func(done, total int64)

// Run measures the keys that match a glob, or all of them if it is empty.
func (a Auditor) Run(ctx context.Context, match string, now time.Time, tiny TinySets, progress Progress) (*Report, error) {
	r := &Report{At: now, Match: match}
	passes, total, err := a.plan(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, server := range r.Servers {
		if server.OnDisk {
			r.Notes = append(r.Notes, message.New("The server at %s is Kvrocks, so its bytes are on disk, not in memory. "+
				"A string counts by its length before compression. For other keys Kvrocks gives a rough estimate, which is often 0 for a small one.", server.Addr))
		} else if server.Used == nil || server.Policy == "" {
			r.Notes = append(r.Notes, message.New("The server at %s does not give its memory use or policy through INFO.", server.Addr))
		}
	}
	var done int64
	progress(done, total)
	for _, p := range passes {
		t := newTally(a.Sets, p, now, tiny)
		err := t.scan(ctx, cmp.Or(match, p.glob), func(keys int) {
			done += int64(keys)
			progress(done, total)
		})
		if err == nil {
			err = t.report(ctx, r)
		}
		if err != nil && (!p.optional || !r.lostSource(err)) {
			return nil, err
		}
	}
	slices.SortFunc(r.Families, func(a, b *Family) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Pattern, b.Pattern))
	})
	slices.SortFunc(r.Largest, largerFirst)
	return r, nil
}

// pass is one scan of one keyspace.
type pass struct {
	redis source.Redis
	role  Role
	glob  string
	// own and foreign say whether it measures Rollcall's keys, and the others.
	own, foreign bool
	// optional is a scan of the source, whose failure leaves the rest standing.
	optional bool
	// apart is a scan of the store while the source has a URL of its own.
	apart bool
}

// plan lists the servers in the report, and returns the scans that meet each key once.
func (a Auditor) plan(ctx context.Context, r *Report) (passes []pass, keys int64, err error) {
	ours, err := a.Store.Servers(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, server := range ours {
		r.Servers, keys = append(r.Servers, Server{server, InStore}), keys+*cmp.Or(server.Keys, new(int64))
	}
	passes = []pass{{redis: a.Store, role: InStore, glob: "*", own: true, foreign: true, apart: a.Source != nil}}
	if a.Source == nil {
		return passes, keys, nil
	}
	theirs, err := a.Source.Servers(ctx)
	if err != nil {
		if r.lostSource(err) {
			return passes, keys, nil
		}
		return nil, 0, err
	}
	second := pass{redis: a.Source, role: InSource, glob: "*", foreign: true, optional: true}
	for _, server := range theirs {
		same := slices.IndexFunc(ours, server.Is)
		if same < 0 {
			r.Servers = append(r.Servers, Server{server, InSource})
		} else if ours[same].DB == server.DB {
			// Each account measures its own keys, since it may be allowed no others.
			passes[0].foreign, passes[0].glob = false, conn.GlobEscape(a.Sets.Prefix())+"*"
			second.role = InStore
			continue
		}
		keys += *cmp.Or(server.Keys, new(int64))
	}
	return append(passes, second), keys, nil
}

// lostSource notes an error, if it means that the source cannot serve.
func (r *Report) lostSource(err error) bool {
	if fault.From(err).Code != fault.Unavailable {
		return false
	}
	r.Partial, r.SourceDown = true, true
	r.Notes = append(r.Notes, message.New("The keys of the source are left out, because %v.", err))
	return true
}
